"""Finds where tags, attributes, comments and raw text end, as the HTML standard's tokenizer does."""

import numpy as np

from pipelines.compiling import inlined
from pipelines.pages.code_points import Codes

LESS, GREATER, SLASH, BANG, DASH, EQUALS, QUOTE, APOSTROPHE = b"<>/!-=\"'"
LOWER_CASE, LAST_ASCII = 0x20, 0x7F
#: Sets of characters, a bit for each.
SPACES, ENDS_VALUE, ENDS_TAG_NAME, ENDS_NAME, ENDS_SCHEME = (
    sum(1 << code for code in b" \t\n\f\r" + others) for others in (b"", b">", b">/", b">/=", b":/")
)
#: A name's key holds its last nine characters.
KEY_SHIFT, KEY_BITS = 7, 2**63 - 1
LONGEST_RAW_NAME = len("textarea")


def key_of(name: str) -> int:
    return sum(ord(letter) << KEY_SHIFT * place for place, letter in enumerate(reversed(name))) & KEY_BITS


HREF, SCRIPT = key_of("href"), key_of("script")


@inlined
def _is_in(code: int, characters: int) -> bool:
    return (code <= GREATER) & (characters >> (code & 63) & 1 == 1)


@inlined
def find(source: Codes, at: int, code: int) -> int:
    # Unsigned offsets spare a test for negative ones.
    while at < len(source) and source[np.uint64(at)] != code:
        at += 1
    return at


@inlined
def skip_spaces(source: Codes, at: int) -> int:
    while at < len(source) and _is_in(source[np.uint64(at)], SPACES):
        at += 1
    return at


@inlined
def name_at(source: Codes, at: int, limit: int, endings: int) -> tuple[int, int]:
    """A name's key, whatever its case, and its end."""
    key = 0
    while at < limit and not _is_in(source[np.uint64(at)], endings):
        key, at = key << KEY_SHIFT | min(source[np.uint64(at)] | LOWER_CASE, LAST_ASCII), at + 1
    return key & KEY_BITS, at


@inlined
def attributes_at(source: Codes, at: int) -> tuple[int, int, int]:
    """Where the tag's `>` stands, how many attributes it has, and where its href's value starts, if any."""
    count = key = href = 0
    size = len(source)
    while at < size and source[np.uint64(at)] != GREATER:
        code = source[np.uint64(at)]
        if code == EQUALS and key:
            start = skip_spaces(source, at + 1)
            if start < size and (source[start] == QUOTE or source[start] == APOSTROPHE):
                end = find(source, start + 1, source[start])
                start, at = start + 1, end + 1
            else:
                at = end = name_at(source, start, size, ENDS_VALUE)[1]
            href, key = start if key == HREF and end > start and not href else href, 0
        elif _is_in(code, ENDS_TAG_NAME):
            key, at = key * (code != SLASH), at + 1
        else:
            key, at = name_at(source, at + (code == EQUALS), size, ENDS_NAME)
            key, count = max(key, 1), count + 1
    return at, count, href


@inlined
def _opens_comment(source: Codes, at: int) -> bool:
    return at + 3 < len(source) and (source[at + 1] == BANG) & (source[at + 2] == DASH) & (
        source[at + 3] == DASH
    )


@inlined
def _follows_dashes(source: Codes, at: int) -> bool:
    return int(source[at - 1]) == int(source[at - 2]) == DASH


@inlined
def raw_end(source: Codes, at: int, key: int, has_slash: bool) -> int:
    """Where the end tag with this key starts.

    HTML ignores the slash of `<script/>` and XHTML obeys it, so it counts only if no end tag answers the tag.
    """
    start, size = at, len(source)
    # Between `<!--` and `-->`, a script may write out another, end tag and all.
    is_escaped = is_in_written_script = False
    while at < size:
        if is_escaped and source[at] == GREATER and _follows_dashes(source, at):
            is_escaped = is_in_written_script = False
        elif source[at] == LESS and at + 2 < size:
            closes = source[at + 1] == SLASH
            is_escaped |= key == SCRIPT and _opens_comment(source, at)
            if (
                name_at(source, at + 1 + closes, min(at + 3 + LONGEST_RAW_NAME, size), ENDS_TAG_NAME)[0]
                == key
            ):
                if closes and not is_in_written_script:
                    return at
                if has_slash:
                    break
                is_in_written_script = is_escaped and not closes
        at = at + 1 if is_escaped else find(source, at + 1, LESS)
    return start if has_slash else size


@inlined
def comment_end(source: Codes, at: int) -> int:
    """Where the `>` of a comment, a doctype or the like stands."""
    is_comment = _opens_comment(source, at)
    while at < len(source) and (
        source[at] != GREATER or (is_comment and not _follows_dashes(source, at - (source[at - 1] == BANG)))
    ):
        at += 1
    return at
