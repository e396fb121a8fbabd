import pytest

from pipelines.events.classifier import CueClassifier, Reading, any_of
from pipelines.events.fitting import Bag, Design


def reading(word, family="opening"):
    return Reading(family, "opened, undated", ["bias", word])


def bag(number, is_event, *words):
    return Bag([reading(word) for word in words], "opened", is_event, 1.0, str(number))


BAGS = [bag(number, True, "lately", "festival") for number in range(40)]
BAGS += [bag(number, False, "festival") for number in range(40, 80)]


def test_the_classifier_learns_which_cue_earned_a_label_and_survives_saving(tmp_path):
    tables = Design([*BAGS, bag(80, True, "one page's own words")]).tables()
    CueClassifier(tables, {"opened": 0.5}).save(tmp_path)
    classifier = CueClassifier.load(tmp_path)

    assert classifier.probability(reading("lately")) > 0.8
    assert classifier.probability(reading("festival")) < 0.2
    assert classifier.probability(reading("lately", family="trial")) > 0.7
    assert not any("one page's own words" in table for table in classifier.weights.values())


def test_cross_validation_does_not_learn_a_page_from_its_own_copies():
    chances = Design([*BAGS, *[bag(80, True, "festival")] * 200]).cross_validate()

    assert chances[-1] < 0.3


def test_weak_cues_add_up():
    assert any_of([0.5, 0.5]) == pytest.approx(0.75)
