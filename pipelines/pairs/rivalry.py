"""The verifier's view of a shortlist: each name beside its rivals, its address and the other entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
    """Stored by column. `options` is not empty."""
    doors, scores, rows = map(np.array, islice(zip(*options, strict=True), 3))
    names = table.candidate_rows[rows]
    elsewhere = _best_of_others(scores, names)
    spread = np.bincount(names, scores)[names] - scores
    first, end = doors.searchsorted(doors), doors.searchsorted(doors, "right")
    rivals = _columns(_rivals(options, (scores - elsewhere).tolist()), len(options))
    leftward, _, rightward, _, head, tail, rival = rivals[:7]
    columns = [
        *(scores, scores - scores[first], end - first),
        *rivals,
        *(scores - np.maximum(leftward, rightward), scores - np.maximum(head, tail), scores - rival),
        *_columns(_localities(options, table.statements.localities), len(options)),
        *(elsewhere, scores - elsewhere, spread),
        *_repeated_layouts(table, doors, scores, rows),
    ]
    return np.concatenate([np.array(columns, np.float32), table.features.T.take(rows, axis=1)]).T


def _columns(rows: Iterable[tuple[float, ...]], count: int) -> NDArray[np.float64]:
    return np.fromiter(chain.from_iterable(rows), np.float64).reshape(count, -1).T


def _rivals(options: Sequence[Option], unclaimed: list[float]) -> Iterator[tuple[float, ...]]:
    """For each option, the best score at its door among names that stand to it in each way.

    `unclaimed` is by how much each option outscores the same name at its best other door.
    """
    weakest_first = defaultdict(list)
    for option, margin in zip(reversed(options), reversed(unclaimed), strict=True):
        weakest_first[option.door].append((option.key, option.score, option.statement, margin))
    for option in options:
        leftward = rightward = head = tail = rival = translation = free = venue = tenant = 0.0
        key, left_by, right_by = option.key, 0, 0
        for other, score, statement, margin in weakest_first[option.door]:
            if other == key:
                continue
            if key in other:
                if other.startswith(key):
                    rightward, right_by = score, len(other) - len(key)
                else:
                    leftward, left_by = score, len(other) - len(key)
            elif other in key:
                head, tail = (score, tail) if key.startswith(other) else (head, score)
            elif other.isascii() != key.isascii():
                translation = score
            elif statement == option.statement:
                rival, free = score, max(free, margin)
                venue, tenant = (score, tenant) if other.endswith(VENUE_ENDINGS) else (venue, score)
        yield leftward, left_by, rightward, right_by, head, tail, rival, translation, free, venue, tenant


def _localities(options: Sequence[Option], localities: list[str]) -> Iterator[tuple[bool, bool, bool]]:
    """Whether each name opens with, closes with, or has a branch called after a place in its address."""
    for option in options:
        key, locality = option.key, localities[option.door]
        branch = key.endswith(BRANCH_ENDINGS) and (key[-3:-1] in locality or key[-4:-2] in locality)
        yield key[:2] in locality, key[-2:] in locality, branch


def _repeated_layouts(
    table: PairTable, doors: NDArray[Any], scores: NDArray[Any], rows: NDArray[Any]
) -> Iterator[NDArray[Any]]:
    """For each trait, how surely the page's other doors have a name that is set out as this one is."""
    pages = table.statements.pages[table.statement_rows[rows]]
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
