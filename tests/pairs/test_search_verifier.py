import random
from datetime import date
from math import log1p, log2

import pytest

from pipelines.pairs.search_verifier import (
    Answer,
    Claim,
    Result,
    fit_search_verifier,
    make_negatives,
    search_features,
)

TODAY = date(2026, 1, 11)
CLAIMS = [
    Claim(f"甲路{number}號", name) for number, name in enumerate(["霧鹿", "星砂", "雲石", "鯨泡"] * 5, 10)
]


def searching(snippets):
    def search(*terms):
        found = [Result(text, date(2026, 1, 1)) for text in snippets if all(term in text for term in terms)]
        return Answer(len(found), found[:10])

    return search


def test_the_twelve_features():
    search = searching(["霧鹿好吃", "霧鹿在甲路1號", "甲路1號出租", "霧鹿公休"])
    *features, cosine, age = search_features(Claim("甲路1號", "霧鹿"), search, TODAY)
    counts, conditionals, shares = [log1p(2), log1p(3), log1p(1)], [1 / 2, 1 / 3], [1 / 2, 1 / 3, 1]
    assert features == pytest.approx([*counts, *conditionals, *shares, 1 / log2(3), 1])
    assert 0 < cosine < 1
    assert age == pytest.approx(log1p(10))


@pytest.mark.parametrize(
    ("kind", "neighbours"), [("random", {False}), ("found", {True}), ("mixed", {True, False})]
)
def test_the_three_ways_to_make_negatives(kind, neighbours):
    negatives = make_negatives(CLAIMS, lambda address: ["隔壁的店"], kind, random.Random(0))
    assert [claim.address for claim in negatives] == [claim.address for claim in CLAIMS]
    assert not set(negatives) & set(CLAIMS)
    assert {claim.name == "隔壁的店" for claim in negatives} == neighbours


def test_the_verifier_tells_true_pairs_from_false():
    search = searching([f"{name}在{address}" for address, name in CLAIMS])
    false = make_negatives(CLAIMS, lambda address: [], "random", random.Random(0))
    true_rows, false_rows = (
        [search_features(c, search, TODAY) for c in claims] for claims in (CLAIMS, false)
    )
    verifier = fit_search_verifier(true_rows[1:], false_rows[1:])
    assert verifier.predict([true_rows[0], false_rows[0]]).tolist() == [True, False]
