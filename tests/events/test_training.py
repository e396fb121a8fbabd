import pytest

from pipelines.events.classifier import CueClassifier, any_of
from pipelines.events.examples import Example
from pipelines.events.training import Bag, fit


def bag(number, is_event, *cues):
    return Bag(
        [("opening", ["bias", cue]) for cue in cues], "opened", is_event, 1.0, Example(None, [], str(number))
    )


def test_the_classifier_learns_which_cue_earned_a_label_and_survives_saving(tmp_path):
    bags = [bag(number, True, "lately", "festival") for number in range(40)]
    bags += [bag(number, False, "festival") for number in range(40, 80)]
    bags.append(bag(80, True, "one page's own words"))
    CueClassifier(fit(bags), {"opened": 0.5}).save(tmp_path)
    classifier = CueClassifier.load(tmp_path)

    assert classifier.probability("opening", ["bias", "lately"]) > 0.8
    assert classifier.probability("opening", ["bias", "festival"]) < 0.2
    assert classifier.probability("trial", ["bias", "lately"]) > 0.7
    assert "one page's own words" not in classifier.weights["opening"]


def test_weak_cues_add_up():
    assert any_of([0.5, 0.5]) == pytest.approx(0.75)
