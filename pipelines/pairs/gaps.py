"""A name's nearest occurrence on each side of an address, and what lies between the two."""

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Indices, Integers
from pipelines.names.sheet import Sheet, Zone
from pipelines.names.tagger import NameSpans
from pipelines.pairs.occurrences import Columns, Mass, Occurrences
from pipelines.pairs.statements import ABSENT, Statements


class Gaps:
    def __init__(self, sheet: Sheet, statements: Statements, seen: Occurrences, tagged: NameSpans) -> None:
        self._sheet, self._statements, self._seen = sheet, statements, seen
        zones = sheet.tokens.zones
        zone_starts = np.flatnonzero(zones[1:] != zones[:-1]) + 1
        entered, entered_at = zones[zone_starts], sheet.tokens.starts[zone_starts]
        self._names = Mass(tagged.starts, tagged)
        self._landmarks: Columns = {
            "lines": sheet.line_ends,
            "addresses": statements.starts,
            "headings": entered_at[(entered == Zone.HEADING) | (entered == Zone.MAIN_HEADING)],
            "labels": entered_at[entered == Zone.LABEL],
            "address_fields": entered_at[entered == Zone.ADDRESS_FIELD],
        }

    def describe(self, statements: Indices, candidates: Indices) -> Columns:
        """A row for each statement and the candidate beside it."""
        seen, size = self._seen, len(self._sheet.text)
        starts, ends = self._statements.starts, self._statements.ends
        after = (seen.owners * size + seen.starts).searchsorted(candidates * size + starts[statements])
        sides = {"before": (after - 1, starts, seen.ends, 1), "after": (after, ends, seen.starts, -1)}
        columns: Columns = {}
        for side, (nearest, address_edges, name_edges, sign) in sides.items():
            present = np.append(seen.owners, -1)[nearest] == candidates
            at_address = self._progress(address_edges)[:, statements[present]]
            between = np.full((len(at_address), len(present)), ABSENT)
            between[:, present] = sign * (at_address - self._progress(name_edges[nearest[present]]))
            for what, amount in zip(["gap", "prose", "names", *self._landmarks], between, strict=True):
                columns[f"{side}_{what}"] = amount
            for what, values in seen.columns.items():
                # In a column of codes, -1 becomes the highest code. The trees have learnt it so.
                absent = np.array(-1).astype(values.dtype)
                columns[f"{side}_{what}"] = np.where(present, values.take(nearest, mode="clip"), absent)
        return columns

    def _progress(self, offsets: Integers) -> NDArray[np.int64]:
        """How much text, prose, chance of names, and how many of each landmark lie before each offset."""
        prose = self._sheet.prose_before[self._sheet.token_at(offsets)]
        passed = [marks.searchsorted(offsets) for marks in self._landmarks.values()]
        return np.array([offsets, prose, self._names.below(offsets), *passed])
