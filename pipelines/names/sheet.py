"""Lays a batch of pages end to end as arrays, so that each later step runs once for the batch."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled
from pipelines.learning.chain import Integers, bounds_of
from pipelines.names.characters import KINDS, Codes, Kind, code_points, fold
from pipelines.names.lexicon import LONGEST_GRAM, gram_slots
from pipelines.records import Page, Span
from pipelines.taiwan.field_labels import DETAIL_WORDS

Bytes = NDArray[np.uint8]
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
        points = code_points(self.text)
        self.codes = fold(points)
        self.kinds = KINDS.take(self.codes)
        self.zones = np.zeros(len(points), np.uint8)
        for page, offset, spans in zip(pages, self.offsets, addresses, strict=True):
            _paint(self.zones[offset:], page, spans)
        self.tokens = Tokens(*_tokenise(points, self.codes, self.kinds, self.zones))
        self.page_tokens = self.token_at(bounds)

    @cached_property
    def slots(self) -> Integers:
        return gram_slots(self.tokens.words)

    @cached_property
    def prose_before(self) -> Integers:
        """For each token, how many before it are words that no phone number, link or label explains."""
        return _count_prose(self.tokens.kinds, self.slots, _detail_words())

    def token_at(self, offsets: Integers) -> Integers:
        """The first token that starts at or after each offset."""
        return self.tokens.starts.searchsorted(offsets).astype(np.int32)

    def token_spans(self, spans: Sequence[Iterable[Span]]) -> Integers:
        """Each page's spans as rows of first token and end token."""
        placed = [
            (offset + start, offset + end)
            for offset, on_page in zip(self.offsets, spans, strict=True)
            for start, end in on_page
        ]
        return self.token_at(np.array(placed, np.int32).reshape(-1, 2))


def _paint(zones: Bytes, page: Page, addresses: Iterable[Span]) -> None:
    for start, end in page.furniture:
        zones[start:end] = Zone.FURNITURE
    for start, end, level in page.headings:
        zones[start:end] = Zone.MAIN_HEADING if level == 1 else Zone.HEADING
    for kind, label_start, (start, end) in page.fields:
        zones[label_start:start] = Zone.LABEL
        zones[start:end] = VALUE_ZONES.get(kind, Zone.FIELD)
    for (start, end), _ in page.json_ld:
        zones[start:end] = Zone.JSON_LD
    zones[: len(page.title)] = Zone.TITLE
    for start, end in addresses:
        zones[start:end] = Zone.ADDRESS


@compiled
def _tokenise(
    points: NDArray[np.uint32], codes: Codes, kinds: Bytes, zones: Bytes
) -> tuple[Integers, Integers, Bytes, Bytes, Bytes]:
    size = len(codes)
    starts, words = np.empty(size + 1, np.int32), np.empty(size, np.int32)
    token_kinds, shapes = np.empty(size, np.uint8), np.empty(size, np.uint8)
    token_zones = np.empty(size, np.uint8)
    count = start = 0
    while start < size:
        kind, zone, word, end, detail = kinds[start], zones[start], np.int64(codes[start]), start + 1, 0
        if zone == Zone.ADDRESS:
            while zones[end] == zone:
                end += 1
            kind, word, detail = np.uint8(Kind.SYMBOL.value), np.int64(ADDRESS_TOKEN), 1
        elif kind == Kind.LATIN or kind == Kind.DIGIT:
            while kinds[end] == kind and zones[end] == zone:
                word = (word * 1_000_003 + codes[end]) & 0x7FFFFFFF
                end += 1
            capitals = (points[start] != codes[start]) + 2 * (points[end - 1] != codes[end - 1])
            detail = capitals if kind == Kind.LATIN else min(end - start, 4)
        starts[count], words[count], token_kinds[count] = start, word, kind
        shapes[count], token_zones[count] = kind + 16 * detail, zone
        count, start = count + 1, end
    starts[count] = size
    return starts[: count + 1], words[:count], token_kinds[:count], shapes[:count], token_zones[:count]


@cache
def _detail_words() -> Bytes:
    sheet, table = sheet_of_lines(DETAIL_WORDS.split()), np.zeros(DETAIL_SLOTS, np.uint8)
    for before, end in pairwise(np.flatnonzero(sheet.tokens.kinds == Kind.LINE_END).tolist()):
        if size := end - before - 1:
            table[sheet.slots[size - 1, before + 1] % DETAIL_SLOTS] = 1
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


def sheet_of_lines(lines: Iterable[str]) -> Sheet:
    """One page with a line for each string, for counting words."""
    return Sheet([Page("", "\n".join(lines))], [()])
