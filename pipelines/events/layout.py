"""Where a page's places stand, and what parts it has: its title, its entries and its furniture."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from pipelines.events import asides
from pipelines.events.allusions import Allusions
from pipelines.events.cues import Cue
from pipelines.events.dates import latest_year
from pipelines.events.entries import entry_spans
from pipelines.records import Pair, PairedPage, Span
from pipelines.taiwan import event_words as words

#: A pair below this is most likely a footer, a car park or a wrong name, and gives way to any other.
LIKELY_PAIR = 0.5
LONGEST_NON_LIST = 2


class Marker(NamedTuple):
    """A place's name or address in the text."""

    start: int
    end: int
    pair: int
    is_address: bool


class Layout:
    def __init__(self, paired: PairedPage, cues: list[Cue]) -> None:
        self.first_cue, mentions_move = cues[0], any(cue.kind == "moved" for cue in cues)
        self.page, self.pairs = paired.page, paired.pairs
        self.title_end = len(self.page.title)
        markers = []
        for index, pair in enumerate(self.pairs):
            markers += [Marker(start, end, index, False) for start, end in pair.name_spans]
            markers += [Marker(stated.start, stated.end, index, True) for stated in pair.statements]
        self.markers = sorted(markers)
        #: The pairs at whose address the page says that a place used to be.
        self.former = {
            index for index, pair in enumerate(self.pairs) if mentions_move and self._is_former(pair)
        }
        current = [index for index in range(len(self.pairs)) if index not in self.former]
        self.likely = [index for index in current if self.pairs[index].confidence >= LIKELY_PAIR] or current
        self.is_list = len(current) > LONGEST_NON_LIST
        # Some sites give every page one title, and the post's own is then its first heading.
        headlines = [(0, self.title_end), *(heading[:2] for heading in self.page.headings[:1])]
        self.headline = next((span for span in headlines if self.within(*span)), headlines[0])
        self._title_heading = asides.title_heading(self.page)
        mastheads = [asides.masthead(self.page, self._title_heading)] if self._title_heading else []
        self._furniture = self._without_addresses(mastheads + self.page.furniture)
        self.in_title = {marker.pair for marker in self.within(*self.headline)}

    def within(self, start: int, end: int) -> list[Marker]:
        """The markers that start in a span."""
        return self.markers[bisect_left(self.markers, (start,)) : bisect_left(self.markers, (end,))]

    def is_headline(self, cue: Cue) -> bool:
        """In the page's title or, as each entry of a list is a small page, in an entry's heading or link."""
        if cue.start < self.title_end or holds(self.headline, cue):
            return True
        return self.is_list and bool(self.page.link_at(cue.start) or _any_holds(self.page.headings, cue))

    def is_in_title(self, cue: Cue) -> bool:
        return cue.start < self.title_end or (
            self._title_heading is not None and holds(self._title_heading, cue)
        )

    def is_furniture(self, cue: Cue) -> bool:
        """In a menu, a sidebar or a footer, unless that is where the place's address is."""
        return _any_holds(self._furniture, cue)

    @cached_property
    def entries(self) -> dict[int, Span]:
        return entry_spans(self.page, self._likely_pairs())

    @cached_property
    def page_year(self) -> int | None:
        return latest_year(self.page.text)

    @cached_property
    def allusions(self) -> Allusions:
        return Allusions(self._likely_pairs())

    def _likely_pairs(self) -> dict[int, Pair]:
        return {index: self.pairs[index] for index in self.likely}

    def _without_addresses(self, spans: list[Span]) -> list[Span]:
        """In order, less those that lie inside another."""
        addresses = [marker.start for marker in self.markers if marker.is_address] if spans else []
        kept: list[Span] = []
        for start, end in sorted(spans):
            holds_address = bisect_left(addresses, start) != bisect_left(addresses, end)
            if not holds_address and (not kept or end > kept[-1][1]):
                kept.append((start, end))
        return kept

    def _is_former(self, pair: Pair) -> bool:
        text = self.page.text
        return any(
            words.BEFORE_FORMER_ADDRESS.search(text, max(0, stated.start - 16), stated.start)
            or words.AFTER_FORMER_ADDRESS.match(text, stated.end)
            for stated in pair.statements
        )


def holds(span: Span, cue: Cue) -> bool:
    return span[0] <= cue.start < span[1]


def _any_holds(spans: Sequence[tuple[int, ...]], cue: Cue) -> bool:
    """`spans` are in order, each with its start and end first."""
    opened = bisect_left(spans, (cue.start + 1,))
    return opened > 0 and cue.start < spans[opened - 1][1]
