"""The names that the ranker finds plausible for each door, and how each compares with its competitors."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.pairs.table import PairTable

PLAUSIBLE = 0.015
LONGEST_SHORTLIST = 8
COMPETITION_COLUMNS = 14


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


class Shortlist:
    """`options` are in order of door, the best first; `features` has the verifier's row for each."""

    def __init__(self, table: PairTable, scores: NDArray[np.float32]) -> None:
        self.by_door = _plausible(table, scores)
        self.options = [option for options in self.by_door.values() for option in options]
        self._uses: dict[int, list[Option]] = defaultdict(list)
        for option in sorted(self.options, key=lambda option: -option.score):
            self._uses[option.candidate].append(option)
        self._spread = {name: sum(use.score for use in uses) for name, uses in self._uses.items()}
        competition = np.array(list(map(self._competition, self.options)), np.float32)
        rows = np.array([option.row for option in self.options], np.intp)
        self.features = np.hstack([competition.reshape(-1, COMPETITION_COLUMNS), table.features[rows]])

    def _competition(self, option: Option) -> tuple[float, ...]:
        longer = shorter = rival = translation = free_rival = 0.0
        options, key = self.by_door[option.door], option.key
        for other in reversed(options):
            if other is option:
                continue
            if key in other.key:
                longer = other.score
            elif other.key in key:
                shorter = other.score
            elif other.key.isascii() != key.isascii():
                translation = other.score
            elif other.statement == option.statement:
                rival = other.score
                free_rival = max(free_rival, other.score - self._best_elsewhere(other))
        elsewhere = self._best_elsewhere(option)
        return (
            option.score,
            option.score - options[0].score,
            longer,
            shorter,
            rival,
            translation,
            free_rival,
            option.score - longer,
            option.score - shorter,
            option.score - rival,
            elsewhere,
            option.score - elsewhere,
            self._spread[option.candidate] - option.score,
            len(options),
        )

    def _best_elsewhere(self, option: Option) -> float:
        uses = self._uses[option.candidate]
        return uses[0].score if uses[0] is not option else uses[1].score if len(uses) > 1 else 0.0


def _plausible(table: PairTable, scores: NDArray[np.float32]) -> dict[int, list[Option]]:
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
    return {door: list(options.values()) for door, options in found.items()}
