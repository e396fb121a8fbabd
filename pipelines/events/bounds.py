"""The sentence or paragraph around a cue, or as much as is near: some pages have no stops or breaks."""

import re

from pipelines.records import Span

SENTENCE_REACH, PARAGRAPH_REACH = 70, 250
SENTENCE_END = re.compile(r"[。！？!?；;\n]|[囉啦喔][~～]")


def sentence_around(text: str, start: int, end: int) -> Span:
    first = max(0, start - SENTENCE_REACH)
    for found in SENTENCE_END.finditer(text, first, start):
        first = found.end()
    last = SENTENCE_END.search(text, end, end + SENTENCE_REACH)
    return first, last.end() if last else min(len(text), end + SENTENCE_REACH)


def paragraph_around(text: str, start: int) -> Span:
    """Empty if it is too long to be about one place."""
    first = text.rfind("\n", max(0, start - PARAGRAPH_REACH), start)
    last = text.find("\n", start, first + PARAGRAPH_REACH) if first >= 0 else -1
    return (first + 1, last) if last >= 0 else (start, start)
