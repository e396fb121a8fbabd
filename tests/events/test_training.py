import pytest

from pipelines.events.classifier import CueClassifier, Reading, any_of
from pipelines.events.design import Bag
from pipelines.events.fitting import Fitting


def reading(feature, words="", family="opening"):
    return Reading(family, "undated", ["bias", feature], (words,))


def bag(number, target, *cues):
    return Bag(list(cues), target, 1.0, str(number))


BAGS = [bag(number, 1, reading("lately"), reading("festival")) for number in range(40)]
BAGS += [bag(number, 0, reading("festival")) for number in range(40, 80)]


@pytest.fixture
def fitted(tmp_path):
    def classifier(bags):
        Fitting(bags).classifier({"opened": 0.5}).save(tmp_path)
        return CueClassifier.load(tmp_path)

    return classifier


def test_the_classifier_learns_which_cue_earned_a_label_and_survives_saving(fitted):
    cues = [reading("lately"), reading("festival"), reading("lately", family="trial")]
    lately, festival, of_another_family = fitted(BAGS).probabilities(cues)

    assert lately > 0.8
    assert festival < 0.2
    assert of_another_family > 0.7


def test_the_words_around_a_cue_are_learned(fitted):
    bags = [bag(n, n % 2, reading("plain", "花籃還在" if n % 2 else "已經十年")) for n in range(80)]
    fresh, old = fitted(bags).probabilities(
        [reading("plain", "門口花籃還在"), reading("plain", "已經十年了")]
    )

    assert fresh > 0.7
    assert old < 0.3


def test_one_pages_own_words_stay_out_of_the_model(fitted):
    own = bag(80, 1, reading("a feature of one page", "只有這頁的話"))
    with_words, without = fitted([*BAGS, *[own] * 5]).probabilities(
        [own.cues[0], reading("unseen", "別的六個字詞")]
    )

    assert with_words == pytest.approx(without)


def test_a_doubtful_label_teaches_doubt(fitted):
    (chance,) = fitted([bag(number, 0.65, reading("vague")) for number in range(200)]).probabilities(
        [reading("vague")]
    )

    assert chance == pytest.approx(0.65, abs=0.02)


def test_cross_validation_does_not_learn_a_page_from_its_own_copies():
    chances = Fitting([*BAGS, *[bag(80, 1, reading("festival"))] * 200]).cross_validate()

    assert chances[-1] < 0.3


def test_weak_cues_add_up():
    assert any_of([0.5, 0.5]) == pytest.approx(0.75)
