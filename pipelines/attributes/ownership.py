"""Decides which place on a page a phone number, opening hours or website belongs to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import chain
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


#: A detail's offset, and the addresses on either side that it may belong to.
_Detail = tuple[int, _Statement | None, _Statement | None]


class Ownership:
    def __init__(self, paired: PairedPage) -> None:
        page = self._page = paired.page
        self._pairs = paired.pairs
        body_end = page.body_end
        claimants: dict[Span, list[int]] = {}
        for index, pair in enumerate(self._pairs):
            for statement in pair.statements:
                if statement.start < body_end:
                    # Shops share addresses, so a statement is for the one whose section or name leads to it.
                    claiming = claimants.setdefault((statement.start, statement.end), [])
                    if _claims(pair, statement.start):
                        claiming.append(index)
        #: Every address in the visible text.
        self.statements = [
            _Statement(start, end, claiming[0] if len(claiming) == 1 else _NOBODY)
            for (start, end), claiming in sorted(claimants.items())
        ]
        if doorless := self._doorless_addresses():
            self.statements = sorted(self.statements + doorless)
        self._furniture_edges = sorted(chain.from_iterable(page.furniture))

    def nearest(self, offsets: Iterable[int]) -> dict[int, int]:
        """For each pair, the nearest of these details of one kind that is its own."""
        owned = []
        for run in self._runs(offsets):
            # Entries that open with no name are laid out alike: if the first has its detail above, all have.
            _, befores, afters = zip(*run, strict=True)
            leads, trails = None in befores, None in afters
            for offset, before, after in run:
                if before and after and before.pair != after.pair:
                    owner = None if leads and trails else after if leads else before
                else:
                    owner = before or after
                if owner and owner.pair != _NOBODY:
                    owned.append((max(owner.start - offset, offset - owner.end), offset, owner.pair))
        owned.sort(reverse=True)
        return {pair: offset for _, offset, pair in owned}

    def _runs(self, offsets: Iterable[int]) -> list[list[_Detail]]:
        """The details that are near an address, in runs that follow one another down a list."""
        runs: list[list[_Detail]] = []
        for offset in sorted(offsets):
            before, after = self._neighbours(offset)
            if before or after:
                if not runs or offset - runs[-1][-1][0] > REACH:
                    runs.append([])
                runs[-1].append((offset, before, after))
        return runs

    def _doorless_addresses(self) -> list[_Statement]:
        """A stall at a junction is no pair, yet the details beside its address are its own."""
        doors, doorless = self.statements, []
        for kind, label, (start, end) in self._page.fields:
            if kind == "address":
                following = bisect_left(doors, (label,))
                has_door = following < len(doors) and doors[following].start < end
                if not has_door and _ON_A_ROAD.match(self._page.text, start, end):
                    doorless.append(_Statement(start, start, _NOBODY))
        return doorless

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
    if start <= offset < end:
        return True
    earlier_names = bisect_left(pair.name_spans, (offset,))
    return earlier_names > 0 and offset - pair.name_spans[earlier_names - 1][1] < _NAME_REACH
