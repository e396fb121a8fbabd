"""The names that the ranker finds plausible for each door."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.pairs.table import PairTable

PLAUSIBLE = 0.015
LONGEST_SHORTLIST = 8


class Option(NamedTuple):
    """A name for a door, at the statement of the address that suits it best."""

    door: int
    score: float
    row: int
    statement: int
    candidate: int
    key: str

    def overlaps(self, other: "Option") -> bool:
        return self.key in other.key or other.key in self.key


def shortlist(table: PairTable, scores: NDArray[np.float32]) -> list[Option]:
    """In order of door, the best first."""
    rows = np.flatnonzero(scores >= PLAUSIBLE)
    doors = table.statements.doors[table.statement_rows[rows]]
    order = np.lexsort((-scores[rows], doors))
    rows, doors = rows[order], doors[order]
    columns = (doors, scores[rows], rows, table.statement_rows[rows], table.candidate_rows[rows])
    found: dict[int, dict[int, Option]] = defaultdict(dict)
    keys = table.candidates.keys
    for door, score, row, statement, candidate in zip(*(column.tolist() for column in columns), strict=True):
        if candidate not in (options := found[door]) and len(options) < LONGEST_SHORTLIST:
            options[candidate] = Option(door, score, row, statement, candidate, keys[candidate])
    return [option for options in found.values() for option in options.values()]
