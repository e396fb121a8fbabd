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
#: However it nests, a page with no more tags than this is parsed in about a second.
FEW_TAGS = 20_000

TAG = re.compile(rb"<(/?)([a-z][a-z0-9]*)")
NEVER_NESTED = frozenset([b"br", b"hr", b"link", b"meta", b"option", b"p", b"td", b"th", b"tr"])


@dataclass(frozen=True, slots=True)
class UnreadablePage(RawPage):
    """Stands in an archive for a reply that could not be decoded, to be refused in its turn."""

    reason: str = ""


def check_body(raw: RawPage) -> None:
    if isinstance(raw, UnreadablePage):
        raise PageRefusedError(f"a damaged reply ({raw.reason})")
    if len(raw.body) > MAX_BYTES:
        raise PageRefusedError(f"larger than {MAX_BYTES >> 20} MiB")


def check_markup(pruned: bytes) -> None:
    """Parsing takes time in proportion to tags times depth, so both are bounded beforehand."""
    tag_count = pruned.count(b"<")
    if tag_count > MAX_TAGS:
        raise PageRefusedError(f"more than {MAX_TAGS:,} tags")
    if tag_count > FEW_TAGS:
        _check_depth(pruned)


def _check_depth(pruned: bytes) -> None:
    depth, unclosed = 0, Counter[bytes]()
    for closing, name in TAG.findall(pruned.lower()):
        if name not in NEVER_NESTED and (not closing or unclosed[name]):
            step = -1 if closing else 1
            unclosed[name] += step
            depth += step
            if depth > MAX_DEPTH:
                raise PageRefusedError(f"nested more than {MAX_DEPTH:,} deep")
