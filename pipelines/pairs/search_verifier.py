"""The paper's verifier: twelve features from three searches, and its three ways to make negatives."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from math import hypot, log1p, log2
from statistics import median
from typing import Literal, NamedTuple

from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

Negatives = Literal["random", "found", "mixed"]
UNDATED_DAYS = 3650


class Result(NamedTuple):
    snippet: str
    published: date | None = None


class Answer(NamedTuple):
    """Search engines no longer give hit counts, so `hits` is the number of our own pages that match."""

    hits: int
    top: list[Result]


class Claim(NamedTuple):
    address: str
    name: str


Search = Callable[..., Answer]


def search_features(claim: Claim, search: Search, today: date) -> list[float]:
    """`search` takes the terms that must all match."""
    answers = for_address, for_name, for_both = search(claim.address), search(claim.name), search(*claim)
    ages = [
        (today - result.published).days for answer in answers for result in answer.top if result.published
    ]
    return [
        *(log1p(answer.hits) for answer in answers),
        for_both.hits / max(for_address.hits, 1),
        for_both.hits / max(for_name.hits, 1),
        *(_share_with_both(answer.top, claim) for answer in answers),
        _ndcg(for_name.top, claim.address),
        _ndcg(for_address.top, claim.name),
        _cosine(for_address.top, for_name.top),
        log1p(max(median(ages or [UNDATED_DAYS]), 0)),
    ]


def make_negatives(
    true: Sequence[Claim], names_found: Callable[[str], list[str]], kind: Negatives, chance: random.Random
) -> list[Claim]:
    """One for each true pair: a random name, another name found in the address's results, or either."""
    negatives, names = [], [claim.name for claim in true]
    for address, name in true:
        pool = [other for other in names_found(address) if other != name]
        if not pool or kind == "random" or (kind == "mixed" and chance.random() < 0.5):
            pool = [other for other in names if other != name]
        negatives.append(Claim(address, chance.choice(pool)))
    return negatives


def fit_search_verifier(true: Sequence[list[float]], false: Sequence[list[float]]) -> Pipeline:
    return make_pipeline(StandardScaler(), SVC()).fit(
        [*true, *false], [True] * len(true) + [False] * len(false)
    )


def _share_with_both(results: list[Result], claim: Claim) -> float:
    return sum(all(term in result.snippet for term in claim) for result in results) / max(len(results), 1)


def _ndcg(results: list[Result], term: str) -> float:
    ranks = [rank for rank, result in enumerate(results) if term in result.snippet]
    ideal = sum(1 / log2(rank + 2) for rank in range(len(ranks)))
    return sum(1 / log2(rank + 2) for rank in ranks) / (ideal or 1)


def _cosine(some: list[Result], others: list[Result]) -> float:
    first, second = (
        Counter(result.snippet[at : at + 2] for result in results for at in range(len(result.snippet) - 1))
        for results in (some, others)
    )
    shared = sum(count * second[pair] for pair, count in first.items())
    return shared / (hypot(*first.values()) * hypot(*second.values()) or 1)
