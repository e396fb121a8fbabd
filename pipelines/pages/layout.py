"""Settles white space, and turns the marks in a page's text into spans, in one pass."""

from array import array
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled
from pipelines.pages.code_points import NO_WIDTH, Codes, codes_of, text_of
from pipelines.pages.limits import check_markup

#: A line break. To the HTML parser it is white space.
BREAK = "\f"
# Marks are the code points that Unicode reserves for a program's own use. Each mark after CLOSE opens a span,
# which the next CLOSE ends.
MARKS = range(0xFDD0, 0xFDDD)
LINK, UNLINK, PRE, END_PRE, CLOSE, FURNITURE, PLACE, *HEADINGS = MARKS
#: Around struck text. These two leave no trace here.
STRIKE, UNSTRIKE = MARKS.stop, MARKS.stop + 1
# The kinds of character. A line feed breaks the line only in <pre>. The last two are the gaps they leave.
VISIBLE, INVISIBLE, MARK, LINE_FEED, NEWLINE, SPACE = 0, 1, 2, 3, ord("\n"), ord(" ")
LAST_SPACE, LAST_KIND = 0x3000, 0xFFFF

Offsets = NDArray[np.int32]


def _kinds() -> NDArray[np.uint8]:
    kinds = np.full(LAST_KIND + 1, VISIBLE, np.uint8)
    kinds[[code for code in range(LAST_SPACE + 1) if chr(code).isspace()]] = SPACE
    kinds[[*NO_WIDTH, STRIKE, UNSTRIKE]], kinds[MARKS] = INVISIBLE, MARK
    kinds[ord("\n")], kinds[ord(BREAK)] = LINE_FEED, NEWLINE
    return kinds


KINDS = _kinds()


class Layout(NamedTuple):
    text: str
    #: Each span's mark, start and end, in the order they opened.
    spans: list[list[int]]
    #: The start and end, in turn, of each link's text.
    link_edges: "array[int]"


def lay_out(marked: str) -> Layout:
    """One space between words, one line break between blocks. Only the first line may be empty."""
    # Composing also mends the look-alike ideographs in text that was copied from a PDF.
    # The last mark ends a link that was left unclosed.
    codes = codes_of(normalize("NFC", marked + chr(LINK)))
    spans, link_edges = np.empty((len(codes), 4), np.int32), np.empty(len(codes), np.int32)
    length, span_count, edge_count, deepest = _lay_out(codes, KINDS, spans, link_edges)
    # A page may write marks of its own, which are held to the limits on tags.
    check_markup(span_count, deepest)
    return Layout(
        text_of(codes, length), spans[:span_count, :3].tolist(), array("i", link_edges[:edge_count].tobytes())
    )


@compiled
def _lay_out(
    codes: Codes, kinds: NDArray[np.uint8], spans: Offsets, link_edges: Offsets
) -> tuple[int, int, int, int]:
    """Rewrites `codes`. Returns how much of each array is filled, and how deep the spans nest.

    A span's fourth column is the row of the one around it.
    """
    length = span_count = edge_count = gap = open_pres = depth = deepest = 0
    innermost = link_start = link_line_end = -1
    for at in range(len(codes)):
        code = codes[at]
        kind = kinds[np.uint64(min(code, LAST_KIND))]
        if kind == VISIBLE:
            if gap:
                codes[length], length, gap = gap, length + 1, 0
            codes[np.uint64(length)], length = code, length + 1
        elif kind == NEWLINE or (kind == LINE_FEED and open_pres > 0):
            gap = NEWLINE
            if link_line_end < 0 <= link_start < length:
                link_line_end = length
        elif kind > MARK:
            gap = gap or SPACE * (length > 0)
        elif kind == INVISIBLE:
            continue
        elif code > CLOSE:
            spans[span_count, 0], spans[span_count, 3] = code, innermost
            spans[span_count, 1] = spans[span_count, 2] = length + (gap > 0)
            innermost, span_count = span_count, span_count + 1
            depth, deepest = depth + 1, max(deepest, depth + 1)
        elif code == CLOSE:
            if depth:
                spans[innermost, 2] = max(spans[innermost, 1], length)
                innermost, depth = spans[innermost, 3], depth - 1
        elif code >= PRE:
            open_pres += 1 if code == PRE else -1
        else:
            # A link that is left unclosed ends with its first line.
            end = link_line_end if code == LINK and link_line_end >= 0 else length
            if 0 <= link_start < end:
                link_edges[edge_count] = link_start + (kinds[min(codes[link_start], LAST_KIND)] != VISIBLE)
                link_edges[edge_count + 1], edge_count = end, edge_count + 2
            link_start, link_line_end = length if code == LINK else -1, -1
    # Empty spans at the end were placed after a gap that never came.
    for span in range(span_count):
        spans[span, 1], spans[span, 2] = min(spans[span, 1], length), min(spans[span, 2], length)
    return length, span_count, edge_count, deepest
