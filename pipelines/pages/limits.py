"""Refuses pages that would cost far more than any real one."""

from dataclasses import dataclass

from pipelines.errors import PageRefusedError
from pipelines.records import RawPage

MAX_BYTES = 5 * 2**20
MAX_HEADER_BYTES = 2**16
MAX_TAGS = 200_000
MAX_DEPTH = 20_000


@dataclass(frozen=True, slots=True)
class UnreadablePage(RawPage):
    """Stands in an archive for a reply that could not be decoded, to be refused in its turn."""

    reason: str = ""


def check_body(raw: RawPage) -> None:
    if isinstance(raw, UnreadablePage):
        raise PageRefusedError(f"a damaged reply ({raw.reason})")
    if len(raw.body) > MAX_BYTES:
        raise PageRefusedError(f"larger than {MAX_BYTES >> 20} MiB")


def check_markup(tag_count: int, depth: int) -> None:
    if tag_count > MAX_TAGS:
        raise PageRefusedError(f"more than {MAX_TAGS:,} tags")
    if depth > MAX_DEPTH:
        raise PageRefusedError(f"nested more than {MAX_DEPTH:,} deep")
