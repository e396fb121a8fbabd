"""The verifier's view of a shortlist: each name beside its rivals, its address and the other entries."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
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
    doors, scores, rows = map(np.array, islice(zip(*options, strict=True), 3))
    names = table.candidate_rows[rows]
    elsewhere = _best_of_others(scores, names)
    spread = np.bincount(names, scores)[names] - scores
    across_page = [elsewhere, scores - elsewhere, spread, *_repeated_layouts(table, doors, scores, rows)]
    first, end = doors.searchsorted(doors), doors.searchsorted(doors, "right")
    related = np.fromiter(
        chain.from_iterable(_at_door(table, options, scores - elsewhere, first, end)), float
    )
    related = related.reshape(len(options), -1).T
    leftward, _, rightward, _, head, tail, rival = related[:7]
    margins = scores - [np.maximum(leftward, rightward), np.maximum(head, tail), rival]
    own, ranked = [scores, scores - scores[first], end - first], table.features.T.take(rows, axis=1)
    return np.vstack([*own, related[:-3], margins, related[-3:], *across_page, ranked], dtype=np.float32).T


def _at_door(
    table: PairTable,
    options: Sequence[Option],
    unclaimed: NDArray[Any],
    firsts: NDArray[Any],
    ends: NDArray[Any],
) -> Iterator[tuple[float, ...]]:
    """`unclaimed` is by how much each score beats the same name's at its best other door."""
    entries = [
        (option.key, option.score, option.statement, free)
        for option, free in zip(options, unclaimed.tolist(), strict=True)
    ]
    for (door, _, _, statement, _, key), first, end in zip(
        options, firsts.tolist(), ends.tolist(), strict=True
    ):
        leftward = rightward = head = tail = rival = translation = free_rival = venue = tenant = 0.0
        left_letters = right_letters = 0
        for other, score, its_statement, free in reversed(entries[first:end]):
            if key in other:
                if not other.startswith(key):
                    leftward, left_letters = score, len(other) - len(key)
                elif other != key:
                    rightward, right_letters = score, len(other) - len(key)
            elif other in key:
                head, tail = (score, tail) if key.startswith(other) else (head, score)
            elif other.isascii() != key.isascii():
                translation = score
            elif its_statement == statement:
                rival, free_rival = score, max(free_rival, free)
                venue, tenant = (score, tenant) if other.endswith(VENUE_ENDINGS) else (venue, score)
        locality = table.statements.localities[door]
        branch_is_here = key.endswith(BRANCH_ENDINGS) and (key[-3:-1] in locality or key[-4:-2] in locality)
        yield (
            leftward,
            left_letters,
            rightward,
            right_letters,
            head,
            tail,
            rival,
            translation,
            free_rival,
            venue,
            tenant,
            key[:2] in locality,
            key[-2:] in locality,
            branch_is_here,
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
