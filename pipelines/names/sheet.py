"""Lays a batch of pages end to end as arrays, so that each later step runs once for the batch."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled
from pipelines.learning.chain import Indices, Integers, bounds_of
from pipelines.names.characters import Bytes, Codes, Kind, fold
from pipelines.names.lexicon import LONGEST_GRAM, gram_slots
from pipelines.pages.code_points import codes_of
from pipelines.records import Page, Span
from pipelines.taiwan.field_labels import DETAIL_WORDS

PAGE_GAP = "\n" * 4  # Features look three tokens away, and must not see the next page.
LINE_END, ADDRESS_TOKEN = ord("\n"), 1
DETAIL_SLOTS = 2**18


class Zone(IntEnum):
    """The part of a page that a character is in."""

    BODY = 0
    FURNITURE = 1
    LABEL = 2
    FIELD = 3
    ADDRESS_FIELD = 4
    ADDRESS = 5
    # From here on, the zones in which pages set out names.
    HEADING = 6
    MAIN_HEADING = 7
    NAME_FIELD = 8
    JSON_LD = 9
    TITLE = 10


VALUE_ZONES = {"name": Zone.NAME_FIELD, "address": Zone.ADDRESS_FIELD}


class Tokens(NamedTuple):
    """A token is one character, one Latin word, one number, or a whole address."""

    starts: Integers  # With one more entry, for the end of the text.
    words: Integers
    kinds: Bytes
    shapes: Bytes  # The kind, with a word's capitals or a number's length.
    zones: Bytes


class Sheet:
    """Offsets into `text` are page offsets plus `offsets[page]`."""

    def __init__(self, pages: Sequence[Page], addresses: Sequence[Iterable[Span]]) -> None:
        self.text = PAGE_GAP.join(["", *(page.text for page in pages), ""])
        bounds = bounds_of([len(page.text) + len(PAGE_GAP) for page in pages])
        self.offsets: list[int] = (bounds[:-1] + len(PAGE_GAP)).tolist()
        points = codes_of(self.text)
        self.codes, self.kinds = fold(points)
        self.zones = np.zeros(len(points), np.uint8)
        for page, offset, spans in zip(pages, self.offsets, addresses, strict=True):
            _paint(self.zones[offset:], page, spans)
        found = _tokenise(points, self.codes, self.kinds, self.zones)
        self._tokens_before, self.tokens = found[0], Tokens(*found[1:])
        self.page_tokens = self.token_at(bounds)

    @cached_property
    def line_ends(self) -> Indices:
        return np.flatnonzero(self.kinds == Kind.LINE_END.value)

    @cached_property
    def prose_before(self) -> Integers:
        """For each token, how many before it are words that no phone number, link or label explains."""
        return _count_prose(self.tokens.kinds, gram_slots(self.tokens.words), _detail_words())

    def token_at(self, offsets: Integers) -> Integers:
        """The first token that starts at or after each offset."""
        return self._tokens_before.take(offsets)

    def placed(self, spans: Sequence[Sequence[Span]]) -> Integers:
        """Each page's spans as rows of start and end in `text`."""
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(spans)), np.int32).reshape(-1, 2)
        return flat + np.array(self.offsets, np.int32).repeat(list(map(len, spans)))[:, None]

    def token_spans(self, spans: Sequence[Sequence[Span]]) -> Integers:
        """Each page's spans as rows of first token and end token."""
        return self.token_at(self.placed(spans))


def _paint(zones: Bytes, page: Page, addresses: Iterable[Span]) -> None:
    # NumPy takes several times as long over an enum as over an int.
    for start, end in page.furniture:
        zones[start:end] = int(Zone.FURNITURE)
    for start, end, level in page.headings:
        zones[start:end] = int(Zone.MAIN_HEADING if level == 1 else Zone.HEADING)
    for kind, label_start, (start, end) in page.fields:
        zones[label_start:start] = int(Zone.LABEL)
        zones[start:end] = int(VALUE_ZONES.get(kind, Zone.FIELD))
    for (start, end), _ in page.json_ld:
        zones[start:end] = int(Zone.JSON_LD)
    zones[: len(page.title)] = int(Zone.TITLE)
    for start, end in addresses:
        zones[start:end] = int(Zone.ADDRESS)


@compiled
def _tokenise(
    points: Integers, codes: Codes, kinds: Bytes, zones: Bytes
) -> tuple[Integers, Integers, Integers, Bytes, Bytes, Bytes]:
    """How many tokens start before each offset, then the parts of `Tokens`."""
    size = len(codes)
    before, starts = np.empty(size + 1, np.int32), np.empty(size + 1, np.int32)
    words, token_kinds = np.empty(size, np.int32), np.empty(size, np.uint8)
    shapes, token_zones = np.empty(size, np.uint8), np.empty(size, np.uint8)
    count = start = 0
    while start < size:
        kind, zone, word, end, detail = kinds[start], zones[start], np.int64(codes[start]), start + 1, 0
        if zone == Zone.ADDRESS:
            while zones[end] == zone:
                before[end] = count + 1
                end += 1
            kind, word, detail = np.uint8(Kind.SYMBOL.value), np.int64(ADDRESS_TOKEN), 1
        elif kind == Kind.LATIN or kind == Kind.DIGIT:
            while kinds[end] == kind and zones[end] == zone:
                word, before[end] = (word * 1_000_003 + codes[end]) & 0x7FFFFFFF, count + 1
                end += 1
            capitals = (points[start] != codes[start]) + 2 * (points[end - 1] != codes[end - 1])
            detail = capitals if kind == Kind.LATIN else min(end - start, 4)
        before[start], starts[count], words[count], token_kinds[count] = count, start, word, kind
        shapes[count], token_zones[count] = kind + 16 * detail, zone
        count, start = count + 1, end
    before[size], starts[count] = count, size
    return (
        before,
        starts[: count + 1],
        words[:count],
        token_kinds[:count],
        shapes[:count],
        token_zones[:count],
    )


@cache
def _detail_words() -> Bytes:
    sheet, table = sheet_of_lines(DETAIL_WORDS.split()), np.zeros(DETAIL_SLOTS, np.uint8)
    slots = gram_slots(sheet.tokens.words)
    for before, end in pairwise(np.flatnonzero(sheet.tokens.kinds == Kind.LINE_END).tolist()):
        if size := end - before - 1:
            table[slots[size - 1, before + 1] % DETAIL_SLOTS] = 1
    return table


@compiled
def _count_prose(kinds: Bytes, slots: Integers, detail_words: Bytes) -> Integers:
    counts, explained_until = np.zeros(len(kinds) + 1, np.int32), 0
    for token in range(len(kinds)):
        for extra in range(LONGEST_GRAM):
            if detail_words[slots[extra, token] & (DETAIL_SLOTS - 1)]:
                explained_until = max(explained_until, token + extra + 1)
        counts[token + 1] = counts[token] + (token >= explained_until and kinds[token] < Kind.DIGIT)
    return counts


def runs(firsts: NDArray[Any], sizes: NDArray[Any]) -> Indices:
    """For each first number, so many numbers counted up from it."""
    numbers: Indices = np.arange(sizes.sum())
    numbers += (firsts - (sizes.cumsum() - sizes)).repeat(sizes)
    return numbers


def sheet_of_lines(lines: Iterable[str]) -> Sheet:
    """One page with a line for each string, for counting words."""
    return Sheet([Page("", "\n".join(lines))], [()])
