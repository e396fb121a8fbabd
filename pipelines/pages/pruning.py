"""Cuts HTML down to marked text and the few tags whose attributes the reader needs.

Blocks become line breaks, and headings, furniture and links become the marks of `layout`. The parser is left
with character references and a flat list of elements, which no nesting or misnesting can make slow.
"""

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled, inlined
from pipelines.pages.code_points import Codes, codes_of, text_of
from pipelines.pages.layout import BREAK, LINK, UNLINK
from pipelines.pages.limits import MAX_DEPTH, check_markup
from pipelines.pages.scanning import (
    BANG,
    ENDS_SCHEME,
    ENDS_TAG_NAME,
    GREATER,
    LESS,
    LOWER_CASE,
    SLASH,
    attributes_at,
    comment_end,
    find,
    key_of,
    name_at,
    raw_end,
    skip_spaces,
)
from pipelines.pages.tags import (
    ANCHOR,
    BLOCK,
    COLUMNS,
    CUTS_IN,
    END_MARK,
    FAMILY,
    HINT,
    HINT_LENGTH,
    INLINE,
    KEY,
    MARKED,
    NESTS,
    PARSED,
    RAW,
    ROLE,
    START_MARK,
    TAG_TABLE,
    TAKES_TURNS,
    UNSEEN,
    WALL,
)

Table = NDArray[np.int64]

#: The parser compares a tag's attributes in pairs, so one with more than this is dropped.
MOST_ATTRIBUTES = 100
JAVASCRIPT, MAILTO, TEL = map(key_of, ("javascript", "mailto", "tel"))
QUERY, HASH, A, Z, LINE_BREAK = map(ord, f"?#az{BREAK}")
ESCAPED_LESS = tuple(b"&lt;")
# The stack's columns: an open element's row of the tag table, its start in the pruned text, the depth of the
# next of its family outwards, and the depth of the nearest wall.
ROW, START, OUTER, WALL_DEPTH, STACK_COLUMNS = range(5)


def prune(source: str) -> str:
    pruned = np.empty(len(ESCAPED_LESS) * len(source) + 1, np.int32)
    stack, innermost = np.empty((MAX_DEPTH + 2, STACK_COLUMNS), np.int64), np.zeros(len(TAG_TABLE), np.int64)
    length, tag_count, depth = _prune(codes_of(source), TAG_TABLE, stack, innermost, pruned)
    check_markup(tag_count, depth)
    return text_of(pruned, length)


@inlined
def _copy(source: Codes, start: int, end: int, pruned: Codes, length: int) -> int:
    for offset in range(end - start):
        pruned[np.uint64(length + offset)] = source[np.uint64(start + offset)]
    return length + end - start


@inlined
def _is_hinted(source: Codes, start: int, end: int, table: Table, row: int) -> bool:
    # No step needs the one before, so many are taken at once.
    is_hinted: bool = table[row, HINT] == 0
    for offset in range(end - start - HINT_LENGTH + 1):
        word = 0
        for place in range(HINT_LENGTH):
            word = word << 8 | source[np.uint64(start + offset + place)] & 0xFF | LOWER_CASE
        for column in range(HINT, COLUMNS):
            is_hinted |= np.int32(word) == np.int32(table[row, column])
    return is_hinted


@inlined
def _leads_to_page(source: Codes, href: int, end: int) -> bool:
    if not href or source[href] == HASH:
        return False
    scheme, _ = name_at(source, href, end, ENDS_SCHEME)
    return (scheme != JAVASCRIPT) & (scheme != MAILTO) & (scheme != TEL)


@inlined
def _end_elements(
    family: int, table: Table, stack: Table, depth: int, innermost: Table, pruned: Codes, length: int
) -> tuple[int, int]:
    """Ends the open elements, as far out as one of `family` (0 for all). Returns the new depth and length."""
    ended = -1
    while depth and ended != family:
        row = stack[depth, ROW]
        if table[row, ROLE] & UNSEEN:
            length = stack[depth, START]
        elif table[row, END_MARK]:
            pruned[length], pruned[length + 1], length = LINE_BREAK, table[row, END_MARK], length + 2
        ended = table[row, FAMILY]
        innermost[ended], depth = stack[depth, OUTER], depth - 1
    return depth, length


@compiled
def _prune(
    source: Codes, table: Table, stack: Table, innermost: Table, pruned: Codes
) -> tuple[int, int, int]:
    """Returns how much of `pruned` it has filled, the tags that count, and the depth at which it stopped.

    `innermost` holds the depth of each family's innermost open element, or 0.
    """
    at = length = depth = tag_count = stack[0, ROW] = stack[0, WALL_DEPTH] = 0
    size, is_in_link = len(source), False
    while at < size and depth <= MAX_DEPTH:
        start, at = at, find(source, at, LESS)
        at = at if at + 2 < size else size
        length = _copy(source, start, at, pruned, length)
        if at == size:
            break
        closes = source[at + 1] == SLASH
        first = source[at + 1 + closes]
        if not A <= first | LOWER_CASE <= Z:
            if closes or first == BANG or first == QUERY:  # noqa: SIM109
                at = comment_end(source, at)
            else:
                # Left bare, it could make a tag with whatever follows a dropped one.
                for code in ESCAPED_LESS:
                    pruned[length], length = code, length + 1
            at += 1
            continue

        key, name_end = name_at(source, at + 1 + closes, size, ENDS_TAG_NAME)
        end, attribute_count, href = attributes_at(source, name_end)
        if end >= size:
            break
        row = key % len(table)
        role = table[row, ROLE] * (table[row, KEY] == key)
        has_slash = source[end - 1] == SLASH
        opens = not closes and not (role & UNSEEN and has_slash)
        start, at = at, raw_end(source, end + 1, key, has_slash) if opens and role & RAW else end + 1

        if role & MARKED:
            pruned[length], length = table[row, END_MARK if closes else START_MARK], length + 1
        if role & ANCHOR:
            opens_link = opens and _leads_to_page(source, href, end)
            pruned[length] = LINK if opens_link else UNLINK
            length, is_in_link = length + (opens_link or (closes and is_in_link)), opens_link
        may_be_parsed = role & PARSED and not closes and attribute_count <= MOST_ATTRIBUTES
        if may_be_parsed and _is_hinted(source, name_end, end, table, row):
            # An end tag of our own leaves nothing else inside it.
            length = _copy(source, start, at, pruned, length)
            pruned[length], pruned[length + 1] = LESS, SLASH
            length = _copy(source, start + 1, name_end, pruned, length + 2)
            pruned[length], length, tag_count = GREATER, length + 1, tag_count + 1
        if not role & (BLOCK | NESTS | CUTS_IN):
            continue

        family, top, wall_depth = table[row, FAMILY], stack[depth, ROW], stack[depth, WALL_DEPTH]
        is_in_reach = innermost[family] >= max(1, 0 if role & UNSEEN else wall_depth)
        takes_turn = role & CUTS_IN or (role & TAKES_TURNS and innermost[family] == depth)
        ends_family = is_in_reach and (closes or takes_turn)
        if ends_family or (opens and role & BLOCK and table[top, ROLE] & INLINE):
            last = family if ends_family else table[top, FAMILY]
            depth, length = _end_elements(last, table, stack, depth, innermost, pruned, length)
        if role & BLOCK:
            pruned[length], length, at = LINE_BREAK, length + 1, skip_spaces(source, at)
        if opens and role & NESTS:
            depth += 1
            stack[depth, ROW], stack[depth, START], stack[depth, OUTER] = row, length, innermost[family]
            stack[depth, WALL_DEPTH] = depth if role & WALL else stack[depth - 1, WALL_DEPTH]
            innermost[family], pruned[length] = depth, table[row, START_MARK]
            length += table[row, START_MARK] > 0
        tag_count += 1
    return _end_elements(0, table, stack, depth, innermost, pruned, length)[1], tag_count, depth
