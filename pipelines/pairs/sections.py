"""Divides a page among the places on it."""

from bisect import bisect_left
from collections.abc import Sequence

from pipelines.records import Page, Pair, Span

#: From this confidence a pair is an entry of the page, rather than an address in passing.
ENTRY = 0.3


def assign_sections(page: Page, pairs: Sequence[Pair], stated_at: Sequence[Span]) -> None:
    """`stated_at` holds, for each pair, the statement of its address that it was named from."""
    text = page.text
    for pair, (start, end) in zip(pairs, stated_at, strict=True):
        line_end = text.find("\n", end)
        pair.section = (text.rfind("\n", 0, start) + 1, len(text) if line_end < 0 else line_end)
    entries = [(span, pair) for span, pair in zip(stated_at, pairs, strict=True) if pair.confidence >= ENTRY]
    entries = sorted(entries, key=lambda entry: entry[0]) or [
        max(zip(stated_at, pairs, strict=True), key=lambda entry: entry[1].confidence)
    ]
    if len(entries) == 1:
        entries[0][1].section = (0, len(text))
        return
    every_name = sorted({span for _, pair in entries for span in pair.name_spans})
    openings, floor = [], 0
    for (start, end), pair in entries:
        openings.append(_opening(text, pair, every_name, floor, start))
        floor = end
    body_end = page.body_end
    for (_, pair), opening, closing in zip(entries, openings, [*openings[1:], len(text)], strict=True):
        pair.section = (opening, min(closing, body_end) if opening < body_end else closing)


def _opening(text: str, pair: Pair, every_name: list[Span], floor: int, address_start: int) -> int:
    """An entry opens with the run of its own name that leads up to its address."""
    opening = address_start
    for start, end in reversed(
        every_name[bisect_left(every_name, (floor,)) : bisect_left(every_name, (opening,))]
    ):
        if any(start < own_end and own_start < end for own_start, own_end in pair.name_spans):
            opening = start
        elif opening < address_start:
            floor = end
            break
    line_start = text.rfind("\n", 0, opening) + 1
    return line_start if line_start >= floor and opening - line_start < 40 else opening
