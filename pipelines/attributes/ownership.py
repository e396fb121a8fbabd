"""Decides which place on a page a phone number, opening hours or website belongs to."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pipelines.records import PairedPage, Span

#: How many characters may lie between a labelled detail and its address.
REACH = 250
_MOST_COMMAS = 3
_NOBODY = -1


class _Statement(NamedTuple):
    start: int
    end: int
    pair: int


class Ownership:
    def __init__(self, paired: PairedPage) -> None:
        self._page, self._pairs = paired.page, paired.pairs
        json_ld = self._page.json_ld[0][0][0] if self._page.json_ld else len(self._page.text)
        stated: dict[Span, list[int]] = defaultdict(list)
        for index, pair in enumerate(self._pairs):
            for statement in pair.statements:
                if statement.start < json_ld:
                    stated[statement.start, statement.end].append(index)
        #: Every address in the visible text.
        self.statements = sorted(
            _Statement(*span, self._stated_for(span, pairs)) for span, pairs in stated.items()
        )
        self._furniture_edges = sorted(edge for span in self._page.furniture for edge in span)

    def share_out(self, offsets: Sequence[int]) -> dict[int, list[int]]:
        """For each pair, those of these details of one kind that are its own, the nearest first."""
        owned: dict[int, list[tuple[int, int]]] = {}
        neighbours = [self._neighbours(offset) for offset in offsets]
        # Entries that open with no name are laid out alike: if the first has its detail above, all have.
        leads = any(after and not before for before, after in neighbours)
        trails = any(before and not after for before, after in neighbours)
        for offset, (before, after) in zip(offsets, neighbours, strict=True):
            if before and after and before.pair != after.pair:
                # The heading of the next entry would have put one of the two out of the running.
                owner = None if leads and trails else after if leads else before
            else:
                owner = before or after
            if owner and owner.pair != _NOBODY:
                owned.setdefault(owner.pair, []).append(
                    (max(owner.start - offset, offset - owner.end), offset)
                )
        return {pair: [offset for _, offset in sorted(found)] for pair, found in owned.items()}

    def _stated_for(self, span: Span, pairs: list[int]) -> int:
        """Where shops share an address, a statement of it is for the one in whose section it stands."""
        if len(pairs) > 1:
            pairs = [
                index
                for index in pairs
                if self._pairs[index].section[0] <= span[0] < self._pairs[index].section[1]
            ]
        return pairs[0] if len(pairs) == 1 else _NOBODY

    def _neighbours(self, offset: int) -> tuple[_Statement | None, _Statement | None]:
        """The address on each side, unless it is too far or the detail is plainly in another entry."""
        index = bisect_left(self.statements, (offset,))
        before = self.statements[index - 1] if index else None
        after = self.statements[index] if index < len(self.statements) else None
        if after and (heading := self._heading(before, after)) is not None:
            before, after = (None, after) if offset >= heading else (before, None)
        if before and not (self._are_close(before.end, offset)):
            before = None
        if after and not (self._are_close(offset, after.start)):
            after = None
        return before, after

    def _are_close(self, first: int, second: int) -> bool:
        """No running text lies between them, and no edge of a footer or sidebar."""
        if second - first > REACH or self._page.text.count("，", first, second) > _MOST_COMMAS:
            return False
        edges = self._furniture_edges
        return not edges or bisect_right(edges, first - 1) == bisect_right(edges, second)

    def _heading(self, before: _Statement | None, after: _Statement) -> int | None:
        """Where the entry of `after` opens with its name, if it does so between the two addresses."""
        pair = self._pairs[after.pair]
        opening = pair.section[0]
        if after.pair == _NOBODY or (before and (before.pair == after.pair or opening < before.end)):
            return None
        first_name = bisect_left(pair.name_spans, (opening,))
        return (
            opening
            if any(start < after.start for start, _ in pair.name_spans[first_name : first_name + 1])
            else None
        )
