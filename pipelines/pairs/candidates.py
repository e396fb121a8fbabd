"""Gathers each page's possible names, and everywhere that each one stands."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pipelines.addresses.grouping import AddressGroup
from pipelines.compiling import compiled
from pipelines.learning.chain import Indices, Integers
from pipelines.names.characters import Bytes, Codes, Kind, as_text
from pipelines.names.sheet import LINE_END, Sheet, Zone, runs
from pipelines.names.stretches import Stretches
from pipelines.names.tagger import NameSpans
from pipelines.pairs.offers import LONGEST_OFFER, leading_in, set_out
from pipelines.records import Page, Span

BEFORE_ADDRESS, AFTER_ADDRESS = 130, 45
OPENING_HEADINGS = 4
MOST_OCCURRENCES, MOST_TRIES = 60, 2_000


@dataclass(slots=True)
class AddressedPage:
    page: Page
    groups: list[AddressGroup]
    #: Every statement of an address, group by group.
    address_spans: list[Span] = field(init=False)
    #: What the layout sets out as a name.
    set_out: list[Span] = field(init=False)

    def __post_init__(self) -> None:
        self.address_spans = [(match.start, match.end) for group in self.groups for match in group.statements]
        self.set_out = set_out(self.page, self.address_spans, is_list=len(self.groups) > 1)


class Letters:
    """The sheet without spaces and punctuation, in which differently typed copies of a name match."""

    def __init__(self, sheet: Sheet) -> None:
        self.codes, self.offsets, self._before = _letters(sheet.codes, sheet.kinds)

    def at(self, offsets: ArrayLike) -> Integers:
        """The first letter at or after each offset of the sheet."""
        return self._before.take(np.asarray(offsets))

    def spelled(self, firsts: Integers, ends: Integers) -> list[str]:
        sizes = ends - firsts + 1
        lines = self.codes.take(runs(firsts, sizes), mode="clip")
        lines[sizes.cumsum() - 1] = LINE_END
        return as_text(lines).splitlines()


@compiled
def _letters(codes: Codes, kinds: Bytes) -> tuple[Codes, Integers, Integers]:
    letters, offsets = np.empty(len(codes), np.uint16), np.empty(len(codes), np.int32)
    before, count = np.empty(len(codes) + 1, np.int32), np.uint64(0)
    for offset in range(len(codes)):
        letters[count], offsets[count], before[offset] = codes[offset], offset, count
        count += np.uint64(kinds[offset] < Kind.SPACE)
    before[-1] = count
    return letters[:count], offsets[:count], before


class Candidates(NamedTuple):
    """Candidates in page order, and their occurrences in order of candidate, then of offset."""

    keys: list[str]
    pages: Integers
    #: Where each is best written, as a row of sheet offsets.
    written: Integers
    owners: Indices
    first_letters: Integers
    end_letters: Integers


def sheet_of(batch: Sequence[AddressedPage]) -> Sheet:
    return Sheet([item.page for item in batch], [item.address_spans for item in batch])


def stretches_to_tag(sheet: Sheet, batch: Sequence[AddressedPage]) -> Stretches:
    return Stretches.covering(sheet.token_spans([where_names_stand(item) for item in batch]))


def where_names_stand(item: AddressedPage) -> list[Span]:
    """A page's name for an address is nearly always beside it, or in a title, heading or name field."""
    page, size = item.page, len(item.page.text)
    lines = [(0, len(page.title)), *page.headings[:OPENING_HEADINGS], *item.set_out]
    spans = [(line[0], min(line[1], line[0] + BEFORE_ADDRESS)) for line in lines]
    for start, end in item.address_spans:
        spans.append((max(start - BEFORE_ADDRESS, 0), min(end + AFTER_ADDRESS, size)))
    return spans


def gather(sheet: Sheet, letters: Letters, batch: Sequence[AddressedPage], tagged: NameSpans) -> Candidates:
    spans = _proposals(sheet, batch, tagged)
    pages = (np.searchsorted(sheet.offsets, spans[:, 0], "right") - 1).astype(np.int32)
    firsts, ends = letters.at(spans.T)
    rows = np.argsort(pages, kind="stable")
    rows = rows[firsts[rows] < ends[rows]]
    proposed = zip(pages[rows].tolist(), letters.spelled(firsts[rows], ends[rows]), strict=True)
    chosen: dict[tuple[int, str], int] = {}
    for row, page_and_key in zip(rows.tolist(), proposed, strict=True):
        chosen.setdefault(page_and_key, row)
    rows = np.fromiter(chosen.values(), np.intp)
    firsts, sizes = firsts[rows], (ends - firsts)[rows]
    page_letters = letters.at([*sheet.offsets, len(sheet.text)])
    owners, found = _occurrences(letters.codes, page_letters, pages[rows], firsts, sizes)
    keys = [key for _, key in chosen]
    return Candidates(keys, pages[rows], spans[rows], owners, found, found + sizes[owners])


@compiled
def _occurrences(
    codes: Codes, page_letters: Integers, pages: Integers, firsts: Integers, sizes: Integers
) -> tuple[Indices, Integers]:
    """Follows a chain through the page's copies of each candidate's first letter."""
    room = len(pages) * (MOST_OCCURRENCES + 1)
    owners, found = np.empty(room, np.intp), np.empty(room, np.int32)
    heads, following = np.zeros(2**16, np.int32), np.empty(len(codes), np.int32)
    count = 0
    for owner in range(len(pages)):
        page_first, page_end = page_letters[pages[owner]], page_letters[pages[owner] + 1]
        if owner == 0 or pages[owner] != pages[owner - 1]:
            for at in range(page_end - 1, page_first - 1, -1):
                code = codes[np.uint32(at)]
                following[np.uint32(at)], heads[code] = heads[code], at
        first, size = firsts[owner], sizes[owner]
        at, free, most = heads[codes[first]], page_first, count + MOST_OCCURRENCES
        for _ in range(MOST_TRIES):
            if at + size > page_end or count == most:
                break
            same = 1
            while same < size and codes[at + same] == codes[first + same]:
                same += 1
            if same == size and at >= free:
                owners[count], found[count], free = owner, at, at + size
                count += 1
            # The last copy on a page leads back to an earlier page.
            at = following[at] if following[at] > at else page_end
        if first >= free:  # The search gave up before it came to the span itself.
            owners[count], found[count] = owner, first
            count += 1
    return owners[:count], found[:count]


def _proposals(sheet: Sheet, batch: Sequence[AddressedPage], tagged: NameSpans) -> Integers:
    """The tagger's spans, likeliest first, then what the layout offers whether or not the tagger saw it."""
    offered = sheet.placed([item.set_out + leading_in(item.page, item.address_spans) for item in batch])
    likeliest = np.stack([tagged.starts, tagged.ends], axis=1)[np.argsort(-tagged.chances, kind="stable")]
    spans = np.concatenate([likeliest, offered[offered[:, 1] - offered[:, 0] <= LONGEST_OFFER]])
    addresses = np.flatnonzero(sheet.tokens.zones == Zone.ADDRESS.value)
    first, end = sheet.token_at(spans.T)
    holds_address = addresses.searchsorted(first) < addresses.searchsorted(end)
    return np.compress(~holds_address & (first < end), spans, axis=0)
