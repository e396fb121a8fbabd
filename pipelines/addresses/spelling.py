"""One spelling for the many ways in which an address is typed."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pipelines.taiwan.addresses import (
    CONFUSED_CHARACTERS,
    LOCALITY_ENDINGS,
    NOT_A_ROAD,
    PROSE,
    VARIANT_CHARACTERS,
)
from pipelines.taiwan.numerals import CHINESE_NUMERALS, read_numeral, write_numeral

# Typists put 0 or O for 〇, as in 一0三.
NUMERAL = f"(?:[0-9]{{1,5}}|[{CHINESE_NUMERALS}][{CHINESE_NUMERALS}0O]{{0,6}})"
ROAD_ENDINGS = ("路", "街", "道")
SEPARATORS = ",、/-.·|"
HAN = "\u3400-\u9fff〇\ue000-\uf8ff\U00020000-\U0003ffff"

# A space between digits parts two numbers, whereas a line may wrap anywhere.
_SPACE = re.compile(r"\n| (?:(?<![0-9 ] ) *| *(?![0-9 ]))")
_ORDINAL = re.compile(r"[0-9]{1,3}(?=[路街段巷弄村])")
# Government files print ? or a box for a character that their encoding lacks.
_NAME = re.compile(f"(?:[{HAN}?■□]|(?<=.)[0-9]{{1,3}}(?=[路街巷弄村])){{2,12}}")
_NOT_A_NAME = re.compile(f"{PROSE}|{NOT_A_ROAD}")
_NAME_CHARACTER = f"(?:(?![路街區鄉鎮里段])[{HAN}0-9])"
_OFF_ROAD = re.compile(
    f"(?<=[路街道])(?:(?:(?P<numbered>{NUMERAL})|(?P<named>{_NAME_CHARACTER}{{1,4}}))段)?"
    f"(?:(?P<lane>{NUMERAL})巷(?=.+弄))?(?P<locality>{_NAME_CHARACTER}{{1,7}}(?:{LOCALITY_ENDINGS}))?$"
)


class RoadEnd(NamedTuple):
    """A place where the road's name may end, with the named parts that follow it."""

    end: int
    section: str | None = None
    lane: str | None = None
    locality: str | None = None


def _folding_table() -> list[int]:
    # A list, because `str.translate` raises and catches an error for every character that a dict lacks.
    table = list(range(0x10000))
    for code in (
        *range(0x2F00, 0x2FD6),
        *range(0xF900, 0xFB00),
        *range(0xFE50, 0xFE6C),
        *range(0xFF01, 0xFF5F),
    ):
        table[code] = ord(unicodedata.normalize("NFKC", chr(code))[0])
    table[0xD800:0xE000] = [ord("?")] * 0x800
    for variants, usual in (
        *VARIANT_CHARACTERS.split(),
        ("‐‑‒–—―−─━ー", "-"),
        ("〜∼", "~"),
        ("ㄧ", "一"),
        ("\r\u2028", "\n"),
        ("\xa0\u2002\u2003\u2009\u200b\u200e\u202a\u202c\u202f\u3000\ufeff", " "),
    ):
        for variant in variants:
            table[ord(variant)] = ord(usual[0])
    return table


_FOLDING = _folding_table()


def fold(text: str) -> str:
    """Fold widths, dashes and variant characters, one for one, so that offsets still hold."""
    return text.translate(_FOLDING)


def squeeze(folded: str) -> str:
    """Drop the spaces and line breaks inside an address."""
    return _SPACE.sub("", folded) if " " in folded or "\n" in folded else folded


def offset_before_squeezing(folded: str, squeezed: str, offset: int) -> int:
    """Where the character at `offset` of the squeezed text stands in the folded one."""
    if folded.endswith(squeezed[offset:]):
        return len(folded) - len(squeezed) + offset
    for space in _SPACE.finditer(folded):
        if space.start() > offset:
            break
        offset += len(space[0])
    return offset


def spell_ordinals(name: str) -> str:
    """Write 文化3路 as 文化三路."""
    return _ORDINAL.sub(lambda digits: write_numeral(int(digits[0])), name)


def respellings(name: str) -> Iterator[str]:
    """The name, then each with one character changed for one that it is often confused with."""
    yield name
    for alike in CONFUSED_CHARACTERS:
        for written in filter(name.__contains__, alike):
            yield from (name.replace(written, meant, 1) for meant in alike if meant != written)


def is_name(text: str) -> bool:
    """Whether text that the index does not know could be the name of a road or a hamlet."""
    return bool(_NAME.fullmatch(text)) and not _NOT_A_NAME.search(text)


def split_off_road(text: str) -> list[RoadEnd]:
    """Where the road may end: before a named section, lane or estate if there is one, or with the text."""
    whole = RoadEnd(len(text))
    found = None if text.endswith(ROAD_ENDINGS) else _OFF_ROAD.search(text, max(len(text) - 18, 2))
    if not found:
        return [whole]
    numbered, named, lane, locality = found.groups()
    section = str(read_numeral(numbered)) if numbered else named and spell_ordinals(f"{named}段")[:-1]
    lane = lane and str(read_numeral(lane))
    return [RoadEnd(found.start(), section, lane, locality and spell_ordinals(locality)), whole]
