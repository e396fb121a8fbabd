"""A post as the classifiers see it: its sentences in order, and when it was written."""

import re
from dataclasses import dataclass
from datetime import time

from pipelines.records import Page, Span

LONGEST_SENTENCE = 160
# Bloggers end sentences with a tilde, but 11:00~14:00 is one phrase. A line that ends in a comma runs on.
SENTENCE = re.compile(
    rf"[^\s。！？!?~～](?:[^\n。！？!?~～]|[~～](?= ?\d)|(?<=[，,、])\n){{0,{LONGEST_SENTENCE - 1}}}"
    r"(?:[。！？!?~～]{1,20}[」』）)]?)?"
)
HAN_OR_KANA = re.compile(r"[ぁ-ヺ一-鿿]")


@dataclass(frozen=True, slots=True)
class Post:
    sentences: list[str]
    posted: time | None = None


def sentence_spans(text: str, start: int, end: int) -> list[Span]:
    found = SENTENCE.finditer(text, start, end)
    return [sentence.span() for sentence in found if HAN_OR_KANA.search(sentence[0])]


def body_spans(page: Page) -> list[Span]:
    """The page's sentences, less its menus, sidebars and footers."""
    spans, position = [], 0
    for start, end in [*sorted(page.furniture), (len(page.text), len(page.text))]:
        spans += sentence_spans(page.text, position, start)
        position = max(position, end)
    return spans


def post_of(page: Page) -> Post:
    return Post([page.text[start:end] for start, end in body_spans(page)], page.published_time)
