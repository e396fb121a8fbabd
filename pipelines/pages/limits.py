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
MAX_ATTRIBUTES = 1_000
#: A parser copies every unclosed style tag into each later block.
MAX_STYLE_COPIES = 1_000_000
#: However it nests, a page within both of these is parsed in about a second.
FEW_TAGS, FEW_CHARACTERS = 20_000, 2**17

# What looks like a tag inside a comment, a script or another tag opens and closes nothing.
TAG = re.compile(r"(?s)<(?:!--.*?(?:-->|$)|script.*?(?:</script|$)|(/?)([a-z][^\s/>]*)([^>]*))")
LONG_TAG = re.compile(f"<[a-zA-Z][^>]{{{2 * MAX_ATTRIBUTES}}}")
QUOTED = re.compile(r"""=\s*(?:"[^"]*"?|'[^']*'?)""")
NEVER_NESTED = frozenset(
    {"area", "br", "circle", "col", "hr", "img", "input", "link", "meta", "option", "p", "path", "rect"}
    | {"source", "td", "th", "tr", "use", "wbr"}
)
STYLES = "b|i|s|u|big|code|em|font|nobr|small|strike|strong|tt"
STYLE_START = re.compile(rf"<(?:{STYLES}|{STYLES.upper()})(?:>|\s[^<>]*)")
STYLE_END = re.compile(rf"</(?:{STYLES}|{STYLES.upper()})>")
#: The HTML standard keeps no more than this many identical style tags open.
ALIKE_KEPT = 3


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
    """Parsing costs tags times depth, and the square of a tag's attributes, so these are bounded first."""
    tag_count = source.count("<")
    if tag_count > MAX_TAGS:
        raise PageRefusedError(f"more than {MAX_TAGS:,} tags")
    # At worst, half of the tags are styles and the other half blocks.
    if (tag_count // 2) ** 2 > MAX_STYLE_COPIES:
        _check_styles(source, MAX_STYLE_COPIES // tag_count)
    if tag_count > FEW_TAGS or (len(source) > FEW_CHARACTERS and LONG_TAG.search(source)):
        _check_tags(source)


def _check_styles(source: str, most_open: int) -> None:
    started = STYLE_START.findall(source)
    kept = min(len(started), ALIKE_KEPT * len(set(started)))
    if kept > most_open and len(started) - len(STYLE_END.findall(source)) > most_open:
        raise PageRefusedError(f"more than {most_open} style tags left open, on a page this long")


def _check_tags(source: str) -> None:
    depth, unclosed = 0, Counter[str]()
    for closing, name, attributes in TAG.findall(source.lower()):
        if len(attributes) > MAX_ATTRIBUTES and len(QUOTED.sub(" ", attributes).split()) > MAX_ATTRIBUTES:
            raise PageRefusedError(f"a tag with more than {MAX_ATTRIBUTES:,} attributes")
        if name and name not in NEVER_NESTED and (not closing or unclosed[name]):
            step = -1 if closing else 1
            unclosed[name] += step
            depth += step
            if depth > MAX_DEPTH:
                raise PageRefusedError(f"nested more than {MAX_DEPTH:,} deep")
