"""Decides which place on a page a phone number, opening hours or website belongs to."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipelines.records import Pair, PairedPage, Span

#: How many characters may lie between a labelled detail and its address.
REACH = 250
_NAME_REACH = 60
_MOST_COMMAS = 3
_NOBODY = -1
_ON_A_ROAD = re.compile(".{2,14}[路街巷市]")


class _Statement(NamedTuple):
    start: int
    end: int
    pair: int


class _Detail(NamedTuple):
    offset: int
    before: _Statement | None
    after: _Statement | None


class Ownership:
    def __init__(self, paired: PairedPage) -> None:
        self._page, self._pairs = paired.page, paired.pairs
        json_ld = self._page.json_ld[0][0][0] if self._page.json_ld else len(self._page.text)
        stated: dict[Span, list[int]] = defaultdict(list)
        for index, pair in enumerate(self._pairs):
            for statement in pair.statements:
                if statement.start < json_ld:
                    stated[statement.start, statement.end].append(index)
        doors = sorted(_Statement(*span, self._stated_for(span, pairs)) for span, pairs in stated.items())
        #: Every address in the visible text.
        self.statements = sorted([*doors, *self._doorless_addresses(doors)])
        self._furniture_edges = sorted(edge for span in self._page.furniture for edge in span)

    def share_out(self, offsets: Sequence[int]) -> dict[int, list[int]]:
        """For each pair, those of these details of one kind that are its own, the nearest first."""
        owned: dict[int, list[tuple[int, int]]] = {}
        for run in self._runs(offsets):
            # Entries that open with no name are laid out alike: if the first has its detail above, all have.
            leads, trails = any(not detail.before for detail in run), any(not detail.after for detail in run)
            for offset, before, after in run:
                if before and after and before.pair != after.pair:
                    owner = None if leads and trails else after if leads else before
                else:
                    owner = before or after
                if owner and owner.pair != _NOBODY:
                    distance = max(owner.start - offset, offset - owner.end)
                    owned.setdefault(owner.pair, []).append((distance, offset))
        return {pair: [offset for _, offset in sorted(found)] for pair, found in owned.items()}

    def _runs(self, offsets: Sequence[int]) -> list[list[_Detail]]:
        """The details that are near an address, in runs that follow one another down a list."""
        runs: list[list[_Detail]] = []
        for detail in (_Detail(offset, *self._neighbours(offset)) for offset in sorted(offsets)):
            if not (detail.before or detail.after):
                continue
            if runs and detail.offset - runs[-1][-1].offset <= REACH:
                runs[-1].append(detail)
            else:
                runs.append([detail])
        return runs

    def _doorless_addresses(self, doors: list[_Statement]) -> Iterator[_Statement]:
        """A stall at a junction is no pair, yet the details beside its address are its own."""
        for field in self._page.fields:
            if field.kind == "address" and _ON_A_ROAD.match(self._page.text, *field.value):
                following = bisect_left(doors, (field.start,))
                if following == len(doors) or doors[following].start >= field.value[1]:
                    yield _Statement(field.value[0], field.value[0], _NOBODY)

    def _stated_for(self, span: Span, pairs: list[int]) -> int:
        """Shops share addresses, so a statement is for the one whose section or name leads up to it."""
        claiming = [index for index in pairs if _claims(self._pairs[index], span[0])]
        return claiming[0] if len(claiming) == 1 else _NOBODY

    def _neighbours(self, offset: int) -> tuple[_Statement | None, _Statement | None]:
        """The address on each side, unless it is too far or the detail is plainly in another entry."""
        index = bisect_left(self.statements, (offset,))
        before = self.statements[index - 1] if index else None
        after = self.statements[index] if index < len(self.statements) else None
        if after and (heading := self._heading(before, after)) is not None:
            before, after = (None, after) if offset >= heading else (before, None)
        if before and not self._are_close(before.end, offset):
            before = None
        if after and not self._are_close(offset, after.start):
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
        is_named = bisect_left(pair.name_spans, (opening,)) < bisect_left(pair.name_spans, (after.start,))
        return opening if is_named else None


def _claims(pair: Pair, offset: int) -> bool:
    start, end = pair.section
    earlier_names = bisect_left(pair.name_spans, (offset,))
    return start <= offset < end or bool(
        earlier_names and offset - pair.name_spans[earlier_names - 1][1] < _NAME_REACH
    )
