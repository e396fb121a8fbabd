"""One row of features for each statement of an address and each name that might be its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Integers
from pipelines.names.lexicon import Lexicon
from pipelines.names.sheet import Sheet, Zone
from pipelines.names.tagger import NameSpans
from pipelines.pairs.candidates import AddressedPage, Letters, gather
from pipelines.pairs.occurrences import Columns, Occurrences, describe_candidates, permille
from pipelines.pairs.statements import ABSENT, Statements, describe_statements

NEARBY = np.arange(-14, 5)  # Occurrences, counted from the first one after the address.
LEADING = 6  # So many of a page's strongest candidates are tried with all of its addresses.

Indices = NDArray[np.intp]


class PairTable:
    """Rows are in order of statement. `features` has a column for each of `column_names`."""

    def __init__(self, sheet: Sheet, batch: Sequence[AddressedPage], tagged: NameSpans, lexicon: Lexicon):
        self.sheet, self.batch, self.letters = sheet, batch, Letters(sheet)
        self.statements = Statements(sheet, batch)
        self.candidates = gather(sheet, self.letters, batch, tagged)
        self.occurrences = Occurrences(sheet, self.letters, self.candidates, tagged)
        of_name = describe_candidates(sheet, self.letters, batch, self.candidates, self.occurrences, lexicon)
        of_name |= self._standing(of_name)
        self.statement_rows, self.candidate_rows = self._choose_rows(of_name["strength_rank"])
        of_address = describe_statements(sheet, batch, self.statements)
        columns = {name: values[self.candidate_rows] for name, values in of_name.items()}
        columns |= {name: values[self.statement_rows] for name, values in of_address.items()}
        columns |= self._describe_gaps(tagged)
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

    def _describe_gaps(self, tagged: NameSpans) -> Columns:
        """The name's nearest occurrence on each side of the address, and what lies between the two."""
        seen, statements, zones = self.occurrences, self.statements, self.sheet.tokens.zones
        rows, candidates = self.statement_rows, self.candidate_rows
        zone_starts = np.flatnonzero(zones[1:] != zones[:-1]) + 1
        entered, entered_at = zones[zone_starts], self.sheet.tokens.starts[zone_starts]
        name_mass = np.append(0, np.cumsum(permille(tagged.chances)))
        landmarks = {
            "lines": self.sheet.line_ends,
            "addresses": statements.starts,
            "headings": entered_at[(entered == Zone.HEADING) | (entered == Zone.MAIN_HEADING)],
            "labels": entered_at[entered == Zone.LABEL],
            "address_fields": entered_at[entered == Zone.ADDRESS_FIELD],
            "names": tagged.starts,
        }

        def progress(offsets: Integers) -> NDArray[np.int64]:
            passed = [marks.searchsorted(offsets) for marks in landmarks.values()]
            prose = self.sheet.prose_before[self.sheet.token_at(offsets)]
            return np.array([offsets, prose, *passed[:-1], name_mass[passed[-1]]])

        size = np.int64(len(self.sheet.text))
        after = (seen.owners * size + seen.starts).searchsorted(candidates * size + statements.starts[rows])
        sides = {
            "before": (after - 1, statements.starts, seen.ends, 1),
            "after": (after, statements.ends, seen.starts, -1),
        }
        columns: Columns = {}
        for side, (nearest, address_edges, name_edges, sign) in sides.items():
            present = np.append(seen.owners, -1)[nearest] == candidates
            found = np.flatnonzero(present)
            at_address, at_name = (
                progress(address_edges)[:, rows[found]],
                progress(name_edges[nearest[found]]),
            )
            between = np.full((len(at_name), len(rows)), ABSENT)
            between[:, found] = sign * (at_address - at_name)
            for what, amount in zip(["gap", "prose", *landmarks], between, strict=True):
                columns[f"{side}_{what}"] = amount
            for what, values in seen.columns.items():
                # In a column of codes, -1 becomes the highest code. The trees have learnt it so.
                absent = np.array(-1).astype(values.dtype)
                columns[f"{side}_{what}"] = np.where(present, values.take(nearest, mode="clip"), absent)
        closest = -columns["before_gap"]
        door_and_name = np.unique(statements.doors[rows] * size + candidates, return_inverse=True)[1]
        columns["closest_to_this_door"] = -best_of_group(closest, door_and_name)
        columns["closer_to_another"] = best_of_group(closest, candidates) - closest
        near = columns["before_exact"] * (columns["before_addresses"] == 0)
        columns["prose_after_last_name"] = columns["before_prose"] + best_of_group(
            np.where(near > 200, -columns["before_prose"], -ABSENT), rows
        )
        columns["best_since_last_address"] = best_of_group(near, rows)
        return columns


def best_of_group(values: NDArray[Any], groups: NDArray[Any]) -> NDArray[Any]:
    best = np.full(groups.max(initial=0) + 1, values.min(initial=0))
    np.maximum.at(best, groups, values)
    return best.take(groups)
