"""Refuses pages that would cost far more than any real one."""

import re
from collections import Counter
from dataclasses import dataclass

from pipelines.errors import PageRefusedError
from pipelines.records import RawPage

MAX_BYTES = 5 * 2**20
MAX_HEADER_BYTES = 2**16
MAX_TAGS = 200_000
MAX_DEPTH = 5_000
MAX_OPEN_STYLES = 200
# What looks like a tag inside a comment, a script or another tag opens and closes nothing.
TAG = re.compile(r"(?s)<(?:!--.*?(?:-->|$)|script.*?(?:</script|$)|(/?)([a-z][^\s/>]*)[^>]*)")
NEVER_NESTED = frozenset(
    {"area", "br", "circle", "col", "hr", "img", "input", "link", "meta", "option", "p", "path", "rect"}
    | {"source", "td", "th", "tr", "use", "wbr"}
)
# A parser copies every unclosed one of these into each later block.
STYLE_TAG = re.compile(r"(?i)</?(?:[bisu]|big|code|em|font|nobr|small|strike|strong|tt)(?:>|\s[^<>]*>)")


@dataclass(frozen=True, slots=True)
class UnreadablePage(RawPage):
    """Stands in an archive for a reply that could not be decoded, to be refused in its turn."""

    reason: str = ""


def check_body(raw: RawPage) -> None:
    if isinstance(raw, UnreadablePage):
        raise PageRefusedError(f"a damaged reply ({raw.reason})")
    if len(raw.body) > MAX_BYTES:
        raise PageRefusedError(f"larger than {MAX_BYTES >> 20} MiB")


def check_markup(source: str) -> None:
    """HTML parsing takes time in proportion to tags times depth, so both are bounded beforehand."""
    tag_count = source.count("<")
    if tag_count > MAX_TAGS:
        raise PageRefusedError(f"more than {MAX_TAGS:,} tags")
    if tag_count > 8 * MAX_OPEN_STYLES:
        _check_styles(source)
    if tag_count > MAX_DEPTH:
        _check_depth(source)


def _check_styles(source: str) -> None:
    tags = STYLE_TAG.findall(source)
    unclosed = len(tags) - 2 * sum(tag[1] == "/" for tag in tags)
    if min(unclosed, len(set(tags))) > MAX_OPEN_STYLES:
        raise PageRefusedError(f"more than {MAX_OPEN_STYLES} different style tags left open")


def _check_depth(source: str) -> None:
    depth, unclosed = 0, Counter[str]()
    for closing, name in TAG.findall(source.lower()):
        if name and name not in NEVER_NESTED and (not closing or unclosed[name]):
            step = -1 if closing else 1
            unclosed[name] += step
            depth += step
            if depth > MAX_DEPTH:
                raise PageRefusedError(f"nested more than {MAX_DEPTH:,} deep")
