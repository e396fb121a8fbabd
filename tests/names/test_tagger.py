from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.names.characters import letters_of, tidy_name
from pipelines.names.sheet import Sheet
from pipelines.names.stretches import Stretches
from pipelines.names.tagger import FAINTEST, TAGS, NameTagger, spans_of_tags
from pipelines.records import Page


@pytest.fixture(scope="module")
def tagger():
    return NameTagger.load(None)


def whole(text):
    sheet = Sheet([Page("", text)], [()])
    return sheet, Stretches.covering(sheet.token_spans([[(0, len(text))]]))


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("這次要介紹的是位在巷子裡的「霧鹿麵舖」", ["霧鹿麵舖"]),
        ("今天來到Fogdeer Cafe吃早午餐", ["Fogdeer Cafe"]),
        ("牛肉麵的湯頭很濃，份量也很夠", []),
    ],
)
def test_the_shipped_tagger_reads_a_sentence(tagger, sentence, names):
    sheet, stretches = whole(sentence)
    assert [sheet.text[start:end] for start, end in tagger.best_names(sheet, stretches)] == names


def test_a_spans_chance_is_that_of_all_the_taggings_which_have_it(tagger):
    sheet, stretches = whole("來到霧鹿麵舖吃")
    scores, chances, total = tagger.scores(sheet, stretches).astype(float), {}, 0
    for tags in map(np.array, product(TAGS, repeat=len(scores))):
        steps = tagger.chain.transitions[tags[:-1], tags[1:]]
        weight = np.exp(scores[np.arange(len(tags)), tags].sum() + steps.sum())
        total += weight
        for span in map(tuple, spans_of_tags(sheet, stretches, tags).tolist()):
            chances[span] = chances.get(span, 0) + weight

    found = {
        (start, end): chance
        for start, end, chance in zip(*tagger.possible_names(sheet, stretches), strict=True)
    }
    likely = {span: weight / total for span, weight in chances.items() if weight / total > 2 * FAINTEST}
    assert likely
    assert {span: found.get(span) for span in likely} == pytest.approx(likely, abs=0.01)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters() | st.sampled_from("霧鹿麵舖店「」()\n\0 Cafe12"), max_size=60))
def test_any_text_gives_spans_within_it(tagger, text):
    sheet, stretches = whole(text)
    starts, ends, chances = tagger.possible_names(sheet, stretches)
    assert ((sheet.offsets[0] <= starts) & (starts < ends) & (ends <= sheet.offsets[0] + len(text))).all()
    assert ((chances > 0) & (chances < 1.001)).all()


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("【霧鹿麵舖】", "霧鹿麵舖"),
        ("霧鹿(中央店", "霧鹿(中央店)"),
        ("霧鹿\n麵舖", "霧鹿麵舖"),
        ("霧鹿】Fog  Deer", "霧鹿 Fog Deer"),
        ("★Go Fog!", "Go Fog!"),
    ],
)
def test_a_name_loses_its_ornaments(written, name):
    assert tidy_name(written) == name


def test_spellings_compare_by_their_letters():
    assert letters_of("ＦＯＧ Deer（臺北店）") == letters_of("fog-deer 台北店") == "fogdeer台北店"
