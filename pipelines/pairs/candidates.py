"""Gathers each page's possible names, and everywhere that each one stands."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pipelines.addresses.grouping import AddressGroup
from pipelines.compiling import compiled
from pipelines.learning.chain import Integers
from pipelines.names.characters import Codes, Kind, as_text
from pipelines.names.sheet import Sheet, Zone
from pipelines.names.tagger import NameSpans, Stretches
from pipelines.records import Page, Span

BEFORE_ADDRESS, AFTER_ADDRESS = 130, 45
OPENING_HEADINGS = 4
LONGEST_SET_OUT = 40
MOST_OCCURRENCES, MOST_TRIES = 60, 2_000
NUMBERED_LINE = re.compile(r"\n[(（]?\d{1,2}[.．、)）] ?(.{2,40})(?=\n)")
LAST_PHRASE = re.compile(r"(?:[^\w ]|^)[ \d]*+([^\W\d](?:[\w ]*\w)?)\W{0,4}$")


class AddressedPage(NamedTuple):
    page: Page
    groups: list[AddressGroup]

    def address_spans(self) -> list[Span]:
        return [(match.start, match.end) for group in self.groups for match in group.statements]


class Letters:
    """The sheet without spaces and punctuation, in which differently typed copies of a name match."""

    def __init__(self, sheet: Sheet) -> None:
        self.offsets = np.flatnonzero(sheet.kinds < Kind.SPACE).astype(np.int32)
        self.codes = sheet.codes[self.offsets]
        self.text = as_text(self.codes)

    def at(self, offsets: ArrayLike) -> Integers:
        """The first letter at or after each offset of the sheet."""
        return self.offsets.searchsorted(np.asarray(offsets, np.int32)).astype(np.int32)


class Candidates(NamedTuple):
    """Candidates in page order, and their occurrences in order of candidate, then of offset."""

    keys: list[str]
    pages: Integers
    #: Where each is best written, as a row of sheet offsets.
    written: Integers
    owners: Integers
    first_letters: Integers
    end_letters: Integers


def sheet_of(batch: Sequence[AddressedPage]) -> Sheet:
    return Sheet([item.page for item in batch], [item.address_spans() for item in batch])


def stretches_to_tag(sheet: Sheet, batch: Sequence[AddressedPage]) -> Stretches:
    return Stretches.covering(sheet, sheet.token_spans([where_names_stand(item) for item in batch]))


def where_names_stand(item: AddressedPage) -> list[Span]:
    """A page's name for an address is nearly always beside it, or in a title, heading or name field."""
    page, size = item.page, len(item.page.text)
    spans = [(0, len(page.title)), *(heading[:2] for heading in page.headings[:OPENING_HEADINGS])]
    spans += _set_out(item)
    spans = [(start, min(end, start + BEFORE_ADDRESS)) for start, end in spans]
    for start, end in item.address_spans():
        spans.append((max(start - BEFORE_ADDRESS, 0), min(end + AFTER_ADDRESS, size)))
    return spans


def _set_out(item: AddressedPage) -> Iterator[Span]:
    """Name fields, JSON-LD names, and the last heading or numbered line above each address."""
    page = item.page
    yield from (field.value for field in page.fields if field.kind == "name")
    yield from ((start, page.text.index("\t", start)) for (start, _), _ in page.json_ld)
    starts = [start for start, _ in item.address_spans()]
    numbered = [line.span(1) for line in NUMBERED_LINE.finditer(page.text)] if len(item.groups) > 1 else []
    for lines in filter(None, ([heading[:2] for heading in page.headings], numbered)):
        above = {bisect_left(lines, (start + 1,)) for start in starts} - {0}
        yield from (lines[at - 1] for at in sorted(above))


def _leading_in(item: AddressedPage) -> Iterator[Span]:
    """The phrase before each address or, where the address is one of a run of fields, before that run."""
    text, fields = item.page.text, item.page.fields
    label_starts = [field.start for field in fields]
    for start, _ in item.address_spans():
        at = bisect_left(label_starts, start) - 1
        while at >= 0 and fields[at].kind != "name" and start - fields[at].value[1] <= 1:
            start, at = fields[at].start, at - 1
            if phrase := LAST_PHRASE.search(text, max(start - LONGEST_SET_OUT, 0), start):
                yield phrase.span(1)
            if start - label_starts[at] > LONGEST_SET_OUT:
                break
        else:
            if phrase := LAST_PHRASE.search(text, max(start - LONGEST_SET_OUT, 0), start):
                yield phrase.span(1)


def gather(sheet: Sheet, letters: Letters, batch: Sequence[AddressedPage], tagged: NameSpans) -> Candidates:
    spans = _proposals(sheet, batch, tagged)
    pages = (np.searchsorted(sheet.offsets, spans[:, 0], "right") - 1).astype(np.int32)
    in_order = np.argsort(pages, kind="stable")
    spans, pages = spans[in_order], pages[in_order]
    lettered, text = letters.at(spans), letters.text
    chosen: dict[tuple[int, str], int] = {}
    for row, (page, (first, end)) in enumerate(zip(pages.tolist(), lettered.tolist(), strict=True)):
        if first < end:
            chosen.setdefault((page, text[first:end]), row)
    rows = np.array(list(chosen.values()), np.intp)
    page_letters = letters.at([*sheet.offsets, len(sheet.text)])
    owners, firsts = _occurrences(letters.codes, page_letters, pages[rows], lettered[rows])
    ends = firsts + (lettered[rows, 1] - lettered[rows, 0])[owners]
    return Candidates([key for _, key in chosen], pages[rows], spans[rows], owners, firsts, ends)


@compiled
def _occurrences(
    codes: Codes, page_letters: Integers, pages: Integers, spans: Integers
) -> tuple[Integers, Integers]:
    """Follows a chain through the page's copies of each candidate's first letter."""
    room = len(spans) * (MOST_OCCURRENCES + 1)
    owners, firsts = np.empty(room, np.int32), np.empty(room, np.int32)
    heads, following = np.zeros(2**16, np.int32), np.empty(len(codes), np.int32)
    count = 0
    for owner in range(len(spans)):
        page_first, page_end = page_letters[pages[owner]], page_letters[pages[owner] + 1]
        if owner == 0 or pages[owner] != pages[owner - 1]:
            for at in range(page_end - 1, page_first - 1, -1):
                following[at] = heads[codes[at]] if heads[codes[at]] > at else page_end
                heads[codes[at]] = at
        first, size = spans[owner, 0], spans[owner, 1] - spans[owner, 0]
        at, free, most = heads[codes[first]], page_first, count + MOST_OCCURRENCES
        for _ in range(MOST_TRIES):
            if at + size > page_end or count == most:
                break
            same = 1
            while same < size and codes[at + same] == codes[first + same]:
                same += 1
            if same == size and at >= free:
                owners[count], firsts[count], free = owner, at, at + size
                count += 1
            at = following[at]
        if first >= free:  # The search gave up before it came to the span itself.
            owners[count], firsts[count] = owner, first
            count += 1
    return owners[:count], firsts[:count]


def _proposals(sheet: Sheet, batch: Sequence[AddressedPage], tagged: NameSpans) -> Integers:
    """The tagger's spans, likeliest first, then what the layout offers whether or not the tagger saw it."""
    offered = [
        (offset + start, offset + end)
        for item, offset in zip(batch, sheet.offsets, strict=True)
        for start, end in (*_set_out(item), *_leading_in(item))
        if end - start <= LONGEST_SET_OUT
    ]
    likeliest = np.argsort(-tagged.chances, kind="stable")
    spans = np.concatenate(
        [
            np.stack([tagged.starts, tagged.ends], axis=1)[likeliest],
            np.array(offered, np.int32).reshape(-1, 2),
        ]
    )
    addresses = sheet.tokens.starts[:-1][sheet.tokens.zones == Zone.ADDRESS]
    holds_address = addresses.searchsorted(spans[:, 0]) < addresses.searchsorted(spans[:, 1])
    first, end = sheet.token_at(spans).T
    return np.compress(~holds_address & (first < end), spans, axis=0)
