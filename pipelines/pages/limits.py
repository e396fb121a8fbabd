"""Refuses pages that would cost far more than any real one."""

import re
from collections import Counter

from pipelines.errors import PageRefusedError

MAX_BYTES = 5 * 2**20
MAX_TAGS = 200_000
MAX_DEPTH = 5_000
MAX_OPEN_STYLES = 200
TAG = re.compile(r"<(/?)([a-z][a-z0-9-]{0,30})")
NEVER_NESTED = frozenset(
    {"area", "br", "circle", "col", "hr", "img", "input", "link", "meta", "option", "p", "path", "rect"}
    | {"source", "td", "th", "tr", "use", "wbr"}
)
# A parser copies every unclosed one of these into each later block.
STYLE_TAG = re.compile(r"(?i)</?(?:[bisu]|big|code|em|font|nobr|small|strike|strong|tt)(?:>|\s[^<>]*>)")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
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
        if name not in NEVER_NESTED and (not closing or unclosed[name]):
            step = -1 if closing else 1
            unclosed[name] += step
            depth += step
            if depth > MAX_DEPTH:
                raise PageRefusedError(f"nested more than {MAX_DEPTH:,} deep")
