"""Decides which of a page's places a cue could be about."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from pipelines.events import asides
from pipelines.events.allusions import Allusions
from pipelines.events.bounds import paragraph_around, sentence_around
from pipelines.events.cues import Cue
from pipelines.events.dates import latest_year
from pipelines.events.entries import entry_spans
from pipelines.records import Pair, PairedPage, Span
from pipelines.taiwan import event_words as words
from pipelines.taiwan.cue_words import PLAIN_FAMILIES, ROUNDUP_FAMILIES

#: A name this soon after a cue is what the cue describes, as in 新開幕的日式食堂….
NAME_REACH = 24
#: A pair below this is most likely a footer, a car park or a wrong name, and gives way to any other.
LIKELY_PAIR = 0.5
LONGEST_TEASED_ENTRY = 400
LONGEST_NON_LIST, MOST_ROUNDUP_ENTRIES = 2, 100


class Marker(NamedTuple):
    """A place's name or address in the text."""

    start: int
    end: int
    pair: int
    is_address: bool


class Owners:
    def __init__(self, paired: PairedPage, cues: list[Cue]) -> None:
        self._first_cue, mentions_move = cues[0], any(cue.kind == "moved" for cue in cues)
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
        self._furniture = mastheads + self.page.furniture
        self.in_title = {marker.pair for marker in self.within(*self.headline)}

    def within(self, start: int, end: int) -> list[Marker]:
        """The markers that start in a span."""
        return self.markers[bisect_left(self.markers, (start,)) : bisect_left(self.markers, (end,))]

    def of(self, cue: Cue) -> list[int]:
        """One owner at most, unless the cue heads a roundup."""
        if self._heads_roundup(cue):
            return self.likely[:MOST_ROUNDUP_ENTRIES]
        if self._is_furniture(cue):
            return []
        start, end = sentence_around(self.page.text, cue.start, cue.end)
        link = None if self._is_in_title(cue) else self.page.link_at(cue.start)
        markers = self.within(max(start, link[0]), min(end, link[1])) if link else self.within(start, end)
        named = [marker for marker in markers if marker.pair not in self.former]
        if cue.family not in PLAIN_FAMILIES and any(_holds(marker[:2], cue) for marker in markers):
            return []  # 日新旅店 is no 新旅店.
        alluded = [] if named else self._alluded(cue, link)
        if link and not (self.within(*link) or alluded or self._is_teaser(cue)):
            return []
        is_unnamed = not alluded and all(marker.start > cue.end + NAME_REACH for marker in named)
        if is_unnamed and self._is_other_post(cue):
            return []
        candidates = self._nearest(cue, named) if named else alluded or self._enclosing(cue)
        if cue.kind == "closed" and self._is_in_title(cue):
            candidates = self._with_branches(candidates)
        if len(candidates) < 2:
            return candidates
        claims = {index: self._claim(cue, index) for index in sorted(candidates)}
        strongest = max(claims.values())
        tied = [index for index, claim in claims.items() if claim == strongest]
        # A guess among a chain's branches could close a live one.
        return [] if cue.kind == "closed" and len(tied) > 1 else tied[:1]

    def is_headline(self, cue: Cue) -> bool:
        """In the page's title or, as each entry of a list is a small page, in an entry's heading or link."""
        if cue.start < self.title_end or _holds(self.headline, cue):
            return True
        return self.is_list and bool(
            self.page.link_at(cue.start) or any(_holds(heading[:2], cue) for heading in self.page.headings)
        )

    @cached_property
    def entries(self) -> dict[int, Span]:
        return entry_spans(self.page, {index: self.pairs[index] for index in self.likely})

    @cached_property
    def page_year(self) -> int | None:
        return latest_year(self.page.text)

    @cached_property
    def _allusions(self) -> Allusions:
        return Allusions({index: self.pairs[index] for index in self.likely})

    def _alluded(self, cue: Cue, link: Span | None) -> list[int]:
        """The place of a list that the cue's link or paragraph names in part."""
        if not self.is_list:
            return []
        # Part of a name may be a common word, so it moves a cue no further than to the next entry.
        order = list(self.entries)
        inside = next((at for at, span in enumerate(self.entries.values()) if _holds(span, cue)), None)
        among = self.entries if inside is None else order[inside : inside + 2]
        span = link or paragraph_around(self.page.text, cue.start)
        return self._allusions.nearest(self.page.text, span, cue, among)

    def _heads_roundup(self, cue: Cue) -> bool:
        """A title such as 台北10間新開幕咖啡廳 says that every entry is new."""
        return (
            cue == self._first_cue
            and cue.start < self.title_end
            and cue.family in ROUNDUP_FAMILIES
            and len(self.likely) > LONGEST_NON_LIST
            and len(self.in_title) != 1
            and words.ROUNDUP.search(self.page.title) is not None
            and len({self.pairs[index].name for index in self.likely}) > 1
            and not words.MIXED_ROUNDUP.search(self.page.title)
        )

    def _nearest(self, cue: Cue, markers: list[Marker]) -> list[int]:
        """Several pairs tie where the branches of a chain share a name."""

        def distance(marker: Marker) -> tuple[bool, int]:
            gap = cue.start - marker.end if marker.start < cue.start else 2 * (marker.start - cue.end)
            return self.pairs[marker.pair].confidence < LIKELY_PAIR, gap

        least = min(map(distance, markers))
        return [marker.pair for marker in markers if distance(marker) == least]

    def _with_branches(self, candidates: list[int]) -> list[int]:
        """A title that names a chain could mean any branch, however the page names each."""
        chains = tuple(name.partition(" ")[0] for index in candidates for name in _names(self.pairs[index]))
        return [*candidates, *(i for i in self.likely if (self.pairs[i].name or "").startswith(chains))]

    def _is_in_title(self, cue: Cue) -> bool:
        return cue.start < self.title_end or (
            self._title_heading is not None and _holds(self._title_heading, cue)
        )

    def _enclosing(self, cue: Cue) -> list[int]:
        if len(self.likely) == 1:
            return self.likely
        inside = [index for index, span in self.entries.items() if _holds(span, cue)]
        return inside or [index for index in self.likely if index in self.in_title]

    def _claim(self, cue: Cue, index: int) -> tuple[int, bool, bool]:
        pair = self.pairs[index]
        nearby = self.page.text[slice(*sentence_around(self.page.text, cue.start, cue.end))]
        address = pair.address.address
        county = (address.county or "")[:2].replace("臺", "台")
        # A chain's bare name tells no branch from another.
        branch = next(filter(words.BRANCH.search, _names(pair)), None)
        in_body = not self._is_in_title(cue)
        parts = (pair.address.text, address.road, (address.district or "")[:-1], county, branch)
        echoes = sum(part in nearby for part in parts if part)
        is_inside = in_body and _holds(self.entries.get(index, pair.section), cue)
        return echoes, is_inside, index in self.in_title and (in_body or cue.kind != "closed")

    def _is_furniture(self, cue: Cue) -> bool:
        """In a menu, a sidebar or a footer, unless that is where the place's address is."""
        return any(
            _holds(span, cue) and not any(marker.is_address for marker in self.within(*span))
            for span in self._furniture
        )

    def _is_other_post(self, cue: Cue) -> bool:
        """Nothing that stands before a place's last mention makes a later cue another post's."""
        if self._is_in_title(cue):
            return False
        passed = bisect_left(self.markers, (cue.start,))
        floor = max(self.title_end, self.markers[passed - 1].end if passed else 0)
        return asides.is_related_post(self.page.text, floor, cue) or (
            asides.is_post_title(self.page.text, floor, cue) and not self._is_teaser(cue)
        )

    def _is_teaser(self, cue: Cue) -> bool:
        """In a directory, each entry quotes a post about its own place."""
        return self.is_list and any(
            _holds(span, cue) and span[1] - span[0] < LONGEST_TEASED_ENTRY for span in self.entries.values()
        )

    def _is_former(self, pair: Pair) -> bool:
        text = self.page.text
        return any(
            words.BEFORE_FORMER_ADDRESS.search(text, max(0, stated.start - 16), stated.start)
            or words.AFTER_FORMER_ADDRESS.match(text, stated.end)
            for stated in pair.statements
        )


def _names(pair: Pair) -> list[str]:
    return [pair.name, *pair.aliases] if pair.name else []


def _holds(span: Span, cue: Cue) -> bool:
    return span[0] <= cue.start < span[1]
