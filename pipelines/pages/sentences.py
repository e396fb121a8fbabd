"""Cuts a page into the short sentences that name labels refer to."""

import re
from zlib import crc32

from pipelines.records import Page, Span

CLAUSE = re.compile(r"[^\n，。！？；]+")


def clauses(page: Page) -> list[Span]:
    """The whole title, then the text split at commas, full stops and line ends."""
    body = (found.span() for found in CLAUSE.finditer(page.text, len(page.title)))
    return [(0, len(page.title)), *body] if page.title else list(body)


def digest(sentence: str) -> str:
    """Lets a label name its sentence without quoting it."""
    return f"{crc32(''.join(sentence.split()).encode()):08x}"
