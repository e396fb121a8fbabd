"""Where a page's layout offers a name for its addresses, whatever the words there."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from pipelines.records import Page, Span

LONGEST_OFFER = 40
NUMBERED_LINE = re.compile(r"\n[(（]?\d{1,2}[.．、)）] ?(.{2,40})(?=\n)")
#: Read backwards from a label or an address: a few marks, a phrase, any number before it, and another mark.
LAST_PHRASE_REVERSED = re.compile(r"\n?+\W{0,4}+(?=\w)([\w ]*[^\W\d])[ \d]*+[^\w ]")


def set_out(page: Page, addresses: Sequence[Span], is_list: bool) -> list[Span]:
    """Name fields, JSON-LD names, and the last heading or, in a list, numbered line above each address."""
    spans = [field.value for field in page.fields if field.kind == "name"]
    for (start, _), _ in page.json_ld:
        spans.append((start, page.text.index("\t", start)))
    if page.headings:
        spans += _last_above(page.headings, addresses)
    if is_list:
        spans += _last_above([line.span(1) for line in NUMBERED_LINE.finditer(page.text)], addresses)
    return spans


def _last_above(lines: Sequence[tuple[int, ...]], addresses: Sequence[Span]) -> list[Span]:
    above = {bisect_left(lines, (start + 1,)) - 1 for start, _ in addresses}
    return [(lines[at][0], lines[at][1]) for at in sorted(above) if at >= 0]


def leading_in(page: Page, addresses: Sequence[Span]) -> list[Span]:
    """The phrase before each address or, where the address is one of a run of fields, before each field."""
    text, fields, phrases = page.text, page.fields, []
    for start, _ in addresses:
        at, ends = bisect_left(fields, start, key=attrgetter("start")) - 1, []
        while at >= 0 and fields[at].kind != "name" and start - fields[at].value[1] <= 1:
            start, at = fields[at].start, at - 1
            ends.append(start)
            if start - fields[at].start > LONGEST_OFFER:
                break
        for end in ends or [start]:
            before = text[end - LONGEST_OFFER : end] if end > LONGEST_OFFER else "\n" + text[:end]
            if phrase := LAST_PHRASE_REVERSED.match(before[::-1]):
                phrases.append((end - phrase.end(1), end - phrase.start(1)))
    return phrases
