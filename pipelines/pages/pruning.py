"""Cuts from HTML what the reader never looks at, so that the parser builds a far smaller tree.

Comments, code, inline tags and most attributes go. With them go the costliest things to parse: an open style
tag, which is copied into every later block, and attributes in their thousands, which are compared in pairs.
"""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled, inlined
from pipelines.pages.layout import LINK, UNLINK

Bytes = NDArray[np.uint8]

# What becomes of a tag. One with no role is dropped, and its content stays.
KEPT = 1
#: It keeps its attributes.
WHOLE = 2
#: It has a form feed before it, which is white space to the parser and a block's edge to the reader.
BLOCK = 4
#: Its content is text, whatever tags that seems to hold.
RAW = 8
#: It is kept only with a `HINTS` word among its attributes. If not, a raw element's content goes with it.
IF_HINTED = 16
#: Its text stands between marks if it leads to a page.
ANCHOR = 32
ROLES = {
    KEPT | BLOCK: "address article aside blockquote br button caption center dd details div dl dt figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table "
    "td th tr ul",
    KEPT: "body head html noscript select svg tbody template tfoot thead",
    KEPT | WHOLE: "link meta time",
    KEPT | WHOLE | IF_HINTED | ANCHOR: "a",
    KEPT | WHOLE | RAW: "iframe title",
    KEPT | WHOLE | RAW | IF_HINTED: "script",
    RAW: "style textarea",
}
#: Map links, tel: links and JSON-LD.
HINTS = tuple(int.from_bytes(word) for word in (b"map", b"tel", b"ld+"))
HREF = int.from_bytes(b" href=")
#: The first four bytes of a link that leads to no page: javascript:, mailto: and tel:.
NO_PAGE = tuple(int.from_bytes(word) for word in (b"java", b"mail", b"tel:"))
LINK_MARK, UNLINK_MARK = tuple(LINK.encode()), tuple(UNLINK.encode())
#: A tag with more quoted values and spaces than this is dropped.
MOST_ATTRIBUTE_PARTS = 200

LESS, GREATER, SLASH, BANG, QUERY, DASH, COLON, EQUALS, QUOTE, APOSTROPHE, HASH = b"<>/!?-:=\"'#"
SPACE, FORM_FEED, A, Z = b" \faz"
ESCAPED_LESS = tuple(b"&lt;")
LOWER_CASE, KEY_BASE, KEY_BITS = 0x20, 131, 2**48 - 1


def _key(name: str) -> int:
    return sum(byte * KEY_BASE**place for place, byte in enumerate(reversed(name.encode()))) & KEY_BITS


def _role_table() -> NDArray[np.int64]:
    """A name's key and its roles, in the row that its key alone falls on."""
    roles = {_key(name): role for role, names in ROLES.items() for name in names.split()}
    size = next(size for size in count(len(roles)) if len({key % size for key in roles}) == len(roles))
    table = np.zeros((size, 2), np.int64)
    table[[key % size for key in roles]] = list(roles.items())
    return table


ROLE_TABLE = _role_table()


def prune(source: bytes) -> bytes:
    pruned = np.empty(len(ESCAPED_LESS) * len(source) + 2, np.uint8)
    return pruned[: _prune(np.frombuffer(source, np.uint8), ROLE_TABLE, pruned)].tobytes()


@inlined
def _name_at(source: Bytes, at: int) -> tuple[int, int]:
    """A tag name's key, and its end."""
    key = 0
    while at < len(source) and (
        source[at] > GREATER or (DASH <= source[at] <= COLON and source[at] != SLASH)
    ):
        key, at = (key * KEY_BASE + (source[at] | LOWER_CASE)) & KEY_BITS, at + 1
    return key, at


@inlined
def _attributes_at(source: Bytes, at: int, role: int) -> tuple[int, int]:
    """Where the tag's `>` stands, and its roles in the light of its attributes."""
    quote = last = recent = parts = 0
    while at < len(source) and (quote or source[at] != GREATER):
        byte, at = source[at], at + 1
        if role & IF_HINTED:
            recent = (recent << 8 | byte | LOWER_CASE) & 0xFFFFFF
            role -= IF_HINTED * (recent == HINTS[0] or recent == HINTS[1] or recent == HINTS[2])
        if quote:
            quote, last = quote * (byte != quote), 0
        elif last == EQUALS and (byte == QUOTE or byte == APOSTROPHE):  # noqa: SIM109
            quote, parts = byte, parts + 1
        elif byte <= SPACE or byte == SLASH:
            parts += source[at - 2] > SPACE
        else:
            last = byte
    is_dropped = role & IF_HINTED or (role & WHOLE and parts > MOST_ATTRIBUTE_PARTS)
    return at, role & RAW if is_dropped else role


@inlined
def _leads_to_page(source: Bytes, at: int, end: int) -> bool:
    recent = 0
    while at < end and recent != HREF:
        recent, at = (recent << 8 | max(source[at], SPACE) | LOWER_CASE) & KEY_BITS, at + 1
    at += at < end and (source[at] == QUOTE or source[at] == APOSTROPHE)
    if at >= end or source[at] == HASH or source[at] == QUOTE or source[at] == APOSTROPHE:
        return False
    opening = 0
    for offset in range(at, min(at + 4, end)):
        opening = opening << 8 | source[offset] | LOWER_CASE
    return opening != NO_PAGE[0] and opening != NO_PAGE[1] and opening != NO_PAGE[2]


@inlined
def _copy(source: Bytes, start: int, end: int, pruned: Bytes, length: int) -> int:
    # Unsigned offsets spare a test for negative ones, so that many bytes are copied at once.
    for offset in range(end - start):
        pruned[np.uint32(length + offset)] = source[np.uint32(start + offset)]
    return length + end - start


@inlined
def _comment_end(source: Bytes, at: int) -> int:
    """Where the `>` of a comment, a doctype or the like stands."""
    has_dashes = at + 3 < len(source) and source[at + 2] == DASH and source[at + 3] == DASH
    while at < len(source) and (
        source[at] != GREATER or (has_dashes and (source[at - 1] != DASH or source[at - 2] != DASH))
    ):
        at += 1
    return at


@compiled
def _prune(source: Bytes, table: NDArray[np.int64], pruned: Bytes) -> int:
    """Returns how much of `pruned` it has filled."""
    at = length = raw_key = 0
    keeps_text, is_in_link, size = True, False, len(source)
    while True:
        start = at
        while at < size and (source[np.uint32(at)] != LESS or at + 2 >= size):
            at += 1
        length = _copy(source, start, at if keeps_text else start, pruned, length)
        if at >= size:
            return length
        closes = source[at + 1] == SLASH
        first = source[at + 1 + closes]
        key, name_end = _name_at(source, at + 1 + closes)
        if raw_key and not (closes and key == raw_key):
            pruned[length] = LESS
            at, length = at + 1, length + keeps_text
        elif A <= first | LOWER_CASE <= Z:
            row = key % len(table)
            role = table[row, 1] * (table[row, 0] == key)
            is_anchor = role & ANCHOR
            end, role = _attributes_at(source, name_end, role & ~(WHOLE | IF_HINTED) if closes else role)
            is_empty = source[end - 1] == SLASH
            if is_anchor:
                opens_link = not closes and _leads_to_page(source, name_end, end)
                if opens_link or (closes and is_in_link):
                    for byte in UNLINK_MARK if closes else LINK_MARK:
                        pruned[length], length = byte, length + 1
                is_in_link = opens_link
            if role & KEPT and end < size:
                pruned[length] = FORM_FEED
                length = _copy(
                    source, at, end if role & WHOLE else name_end, pruned, length + (role & BLOCK > 0)
                )
                pruned[length] = SLASH
                length += is_empty and not role & WHOLE
                pruned[length], length = GREATER, length + 1
            raw_key = key if role & RAW and not closes and not is_empty else 0
            at, keeps_text = end + 1, not raw_key or role & KEPT > 0
            while role & BLOCK and at < size and source[at] <= SPACE:
                at += 1
        elif closes or first == BANG or first == QUERY:  # noqa: SIM109
            at = _comment_end(source, at) + 1
        else:
            # Left bare, it could make a tag with whatever follows a dropped one.
            for byte in ESCAPED_LESS:
                pruned[length], length = byte, length + 1
            at += 1
