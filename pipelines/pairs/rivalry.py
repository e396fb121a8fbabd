"""The verifier's view of a shortlist: each name beside its rivals, its address and the other entries."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.pairs.shortlist import Option
from pipelines.pairs.table import PairTable, best_of_group
from pipelines.taiwan.address_roles import BRANCH_ENDINGS, VENUE_ENDINGS

#: Entries of one list tend to agree in each of these groups of the ranker's columns.
LAYOUT_TRAITS = (
    ("before_code_before", "before_lines"),
    ("before_code_after", "before_lines"),
    ("before_prose", "before_lines", "before_zone"),
)


def verifier_features(table: PairTable, options: Sequence[Option]) -> NDArray[np.float32]:
    """`options` is not empty."""
    doors, scores, rows = (np.array(column) for column in list(zip(*options, strict=True))[:3])
    names = table.candidate_rows[rows]
    elsewhere = _best_of_others(scores, names)
    spread = np.bincount(names, scores)[names] - scores
    across_page = [elsewhere, scores - elsewhere, spread, *_repeated_layouts(table, doors, scores, rows)]
    claims = dict(zip(rows.tolist(), elsewhere.tolist(), strict=True))
    at_door = [
        columns
        for _, of_door in groupby(options, key=attrgetter("door"))
        for columns in _at_door(table, list(of_door), claims)
    ]
    return np.hstack([np.array(at_door), np.array(across_page).T, table.features[rows]], dtype=np.float32)


def _at_door(table: PairTable, options: list[Option], claims: dict[int, float]) -> Iterator[tuple[Any, ...]]:
    """`claims` has, by row, the score that the same name has at its best other door."""
    locality = table.statements.localities[options[0].door]
    for option in options:
        key, score = option.key, option.score
        leftward = rightward = head = tail = rival = translation = free_rival = venue = tenant = 0.0
        left_letters = right_letters = 0
        for other in reversed(options):
            if other is option:
                continue
            if other.key.startswith(key):
                rightward, right_letters = other.score, len(other.key) - len(key)
            elif key in other.key:
                leftward, left_letters = other.score, len(other.key) - len(key)
            elif key.startswith(other.key):
                head = other.score
            elif other.key in key:
                tail = other.score
            elif other.key.isascii() != key.isascii():
                translation = other.score
            elif other.statement == option.statement:
                rival, free_rival = other.score, max(free_rival, other.score - claims[other.row])
                venue, tenant = (other.score, tenant) if other.key.endswith(VENUE_ENDINGS) else (venue, rival)
        yield (
            *(score, score - options[0].score, len(options)),
            *(leftward, left_letters, rightward, right_letters, head, tail),
            *(rival, translation, free_rival, venue, tenant),
            *(score - max(leftward, rightward), score - max(head, tail), score - rival),
            key[:2] in locality,
            key[-2:] in locality,
            key.endswith(BRANCH_ENDINGS) and (key[-3:-1] in locality or key[-4:-2] in locality),
        )


def _repeated_layouts(
    table: PairTable, doors: NDArray[Any], scores: NDArray[Any], rows: NDArray[Any]
) -> Iterator[NDArray[Any]]:
    """For each trait, how surely the page's other doors have a name that is set out as this one is."""
    pages = table.statements.pages[table.statement_rows[rows]].astype(np.int64)
    other_doors = (table.column("address_doors")[rows] - 1).clip(min=1)
    support = scores * (table.column("before_addresses")[rows] == 0)
    for trait in LAYOUT_TRAITS:
        layout = np.zeros(len(rows), np.int64)
        for name in trait:
            layout = layout * 127 + table.column(name)[rows].astype(np.int64)
        _, first, of_door = np.unique(doors << 32 | layout % 2**32, return_index=True, return_inverse=True)
        of_page = np.unique(pages << 32 | layout % 2**32, return_inverse=True)[1]
        best = best_of_group(support, of_door)
        yield (np.bincount(of_page[first], best[first])[of_page] - best) / other_doors


def _best_of_others(scores: NDArray[Any], groups: NDArray[Any]) -> NDArray[Any]:
    best = best_of_group(scores, groups)
    leads = scores == best
    tied = np.bincount(groups, leads)[groups] > 1
    return np.where(leads & ~tied, best_of_group(scores * ~leads, groups), best)
