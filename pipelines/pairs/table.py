"""One row of features for each statement of an address and each name that might be its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Indices
from pipelines.names.lexicon import Lexicon
from pipelines.names.sheet import Sheet
from pipelines.names.tagger import NameSpans
from pipelines.pairs.candidates import AddressedPage, Letters, gather
from pipelines.pairs.gaps import Gaps
from pipelines.pairs.occurrences import Columns, Occurrences, describe_candidates
from pipelines.pairs.statements import ABSENT, Statements, describe_statements

NEARBY = np.arange(-14, 5)  # Occurrences, counted from the first one after the address.
LEADING = 6  # So many of a page's strongest candidates are tried with all of its addresses.


class PairTable:
    """Rows are in order of statement. `features` is stored by column, with one for each of `column_names`."""

    def __init__(self, sheet: Sheet, batch: Sequence[AddressedPage], tagged: NameSpans, lexicon: Lexicon):
        self.sheet, self.batch, letters = sheet, batch, Letters(sheet)
        self.statements = Statements(sheet, batch)
        self.candidates = gather(sheet, letters, batch, tagged)
        self.occurrences = Occurrences(sheet, letters, self.candidates, tagged)
        of_name = describe_candidates(sheet, letters, batch, self.candidates, self.occurrences, lexicon)
        of_name |= self._standing(of_name)
        self.statement_rows, self.candidate_rows = self._choose_rows(of_name["strength_rank"])
        of_address = describe_statements(sheet, batch, self.statements)
        columns = {name: values[self.candidate_rows] for name, values in of_name.items()}
        columns |= {name: values[self.statement_rows] for name, values in of_address.items()}
        gaps = Gaps(sheet, self.statements, self.occurrences, tagged)
        columns |= gaps.describe(self.statement_rows, self.candidate_rows)
        columns |= self._claims(columns)
        self.column_names = sorted(columns)
        self.features = np.array([columns[name] for name in self.column_names], np.float32).T

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, self.column_names.index(name)]

    def _standing(self, of_name: Columns) -> Columns:
        """How each candidate compares with the others on its page."""
        pages = self.candidates.pages
        page_first = pages.searchsorted(pages)
        strength = of_name["total_exact"] + of_name["most_exact"] * of_name["in_title"].clip(max=1)
        rank = np.empty(len(pages), np.int32)
        rank[np.lexsort((-strength, pages))] = np.arange(len(pages)) - page_first
        columns: Columns = {"strength_rank": rank}
        for name, values in {
            "strength": strength,
            "repeats": of_name["count"] * of_name["most_exact"],
            "title": of_name["title_chance"].clip(min=0),
        }.items():
            best = best_of_group(values, pages)
            columns[f"share_of_best_{name}"], columns[f"best_{name}"] = values / best.clip(min=1), best
        return columns

    def _choose_rows(self, rank: NDArray[Any]) -> tuple[Indices, Indices]:
        pages, statements, seen = self.candidates.pages, self.statements, self.occurrences
        if not len(pages):
            return seen.owners, seen.owners
        in_order = np.argsort(seen.starts, kind="stable")
        around = seen.starts[in_order].searchsorted(statements.starts)[:, None] + NEARBY
        leaders = np.full((len(self.batch), LEADING), -1)
        leading = np.flatnonzero(rank < LEADING)
        leaders[pages[leading], rank[leading]] = leading
        tried = np.hstack([seen.owners[in_order].take(around, mode="clip"), leaders[statements.pages]])
        tried.sort(axis=1)
        distinct = np.diff(tried, prepend=-1) > 0
        statement_rows, slots = np.nonzero(distinct & (pages[tried] == statements.pages[:, None]))
        return statement_rows, tried[statement_rows, slots]

    def _claims(self, gaps: Columns) -> Columns:
        """How each row compares with those of the same name, and of the same statement."""
        rows, candidates = self.statement_rows, self.candidate_rows
        closest = -gaps["before_gap"]
        doors = self.statements.doors[rows]
        _, door_and_name = np.unique(doors * len(self.candidates.keys) + candidates, return_inverse=True)
        near, prose = gaps["before_exact"] * (gaps["before_addresses"] == 0), gaps["before_prose"]
        return {
            "closest_to_this_door": -best_of_group(closest, door_and_name),
            "closer_to_another": best_of_group(closest, candidates) - closest,
            "prose_after_last_name": prose + best_of_group(np.where(near > 200, -prose, -ABSENT), rows),
            "best_since_last_address": best_of_group(near, rows),
        }


def best_of_group(values: NDArray[Any], groups: NDArray[Any]) -> NDArray[Any]:
    best = np.full(groups.max(initial=0) + 1, values.min(initial=0))
    np.maximum.at(best, groups, values)
    return best.take(groups)
