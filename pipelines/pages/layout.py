"""Settles white space, and turns the marks in a page's text into spans, in one pass."""

from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled

#: Unicode reserves these for a program's own use: a line break, the edges of an element and those of a link.
MARKS = BREAK, OPEN, CLOSE, LINK, UNLINK = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
INVISIBLE = "\x00\u200b\ufeff"
LAST_SPACE = 0x3000
SPACES = "".join(filter(str.isspace, map(chr, range(LAST_SPACE + 1))))

VISIBLE, IS_INVISIBLE, IS_SPACE, IS_BREAK, IS_OPEN, IS_CLOSE, IS_LINK, IS_UNLINK = range(8)
SPACE, NEWLINE = b" \n"
LAST_KIND = 0xFFFF

Kinds = NDArray[np.uint8]
Codes = NDArray[np.uint32]
Offsets = NDArray[np.int32]


class Layout(NamedTuple):
    text: str
    #: The start and end of what each OPEN and its CLOSE enclosed, in the order they opened.
    elements: Offsets
    #: The start and end of each link's text, in turn.
    link_edges: Offsets


def kinds_with(line_breaks: str) -> Kinds:
    """What each character is to `lay_out`."""
    kinds = np.zeros(LAST_KIND + 1, np.uint8)
    for kind, characters in enumerate((INVISIBLE, SPACES, BREAK + line_breaks, *MARKS[1:]), IS_INVISIBLE):
        kinds[list(map(ord, characters))] = kind
    return kinds


def lay_out(marked: str, kinds: Kinds, offset: int = 0) -> Layout:
    """One space between words, one line break between blocks. The text is to stand at `offset`."""
    # Composing also mends the look-alike ideographs in text that was copied from a PDF.
    codes = np.frombuffer(normalize("NFC", marked).encode("utf-32-le"), np.uint32)
    text = np.empty_like(codes)
    elements, link_edges = np.empty((len(codes), 3), np.int32), np.empty(len(codes), np.int32)
    length, element_count, edge_count = _lay_out(codes, kinds, text, elements, link_edges)
    return Layout(
        str(text[:length].data, "utf-32-le"),
        elements[:element_count, :2] + offset,
        link_edges[:edge_count] + offset,
    )


@compiled
def _lay_out(
    codes: Codes, kinds: Kinds, text: Codes, elements: Offsets, link_edges: Offsets
) -> tuple[int, int, int]:
    """Returns how much of each array it has filled. An element's third column is the one around it."""
    length = element_count = edge_count = gap = words_end = 0
    innermost = link_start = link_line_end = -1
    for code in codes:
        kind = kinds[min(code, LAST_KIND)]
        if kind == IS_SPACE:
            gap = gap or SPACE
        elif kind == IS_BREAK:
            gap = NEWLINE
            if link_line_end < 0 <= link_start < words_end:
                link_line_end = words_end
        elif kind >= IS_LINK:
            # A link that is left unclosed ends with its first line.
            end = link_line_end if kind == IS_LINK and link_line_end >= 0 else words_end
            if 0 <= link_start < end:
                while text[link_start] <= SPACE and link_start < end - 1:
                    link_start += 1
                link_edges[edge_count], link_edges[edge_count + 1] = link_start, end
                edge_count += 2
            link_start, link_line_end = length if kind == IS_LINK else -1, -1
        elif kind != IS_INVISIBLE:
            if gap and length and text[length - 1] != NEWLINE:
                text[length], length = gap, length + 1
            gap = 0
            if kind == VISIBLE:
                text[length] = code
                words_end = length = length + 1
            elif kind == IS_OPEN:
                elements[element_count, 0] = elements[element_count, 1] = length
                elements[element_count, 2], innermost = innermost, element_count
                element_count += 1
            elif innermost >= 0:
                elements[innermost, 1] = max(elements[innermost, 0], length - (length > words_end))
                innermost = elements[innermost, 2]
    return length, element_count, edge_count
