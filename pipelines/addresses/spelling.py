"""One spelling for the many ways in which an address is typed."""

import re
import unicodedata

from pipelines.taiwan.addresses import VARIANT_CHARACTERS
from pipelines.taiwan.numerals import CHINESE_NUMERALS, write_numeral

NUMERAL = f"(?:[0-9]{{1,5}}|[{CHINESE_NUMERALS}]{{1,7}})"
HAN = "\u3400-\u9fff〇\ue000-\uf8ff\U00020000-\U0003ffff"

# A space between digits parts two numbers, whereas a line may wrap anywhere.
_SPACE = re.compile(r"\n|(?<![0-9 ]) +| +(?![0-9 ])")
_ORDINAL = re.compile(r"[0-9]{1,3}(?=[路街巷弄村])")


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
    for variants, usual in (
        *VARIANT_CHARACTERS,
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


def offset_before_squeezing(folded: str, offset: int) -> int:
    """Where the character at `offset` of `squeeze(folded)` stands in `folded`."""
    for space in _SPACE.finditer(folded):
        if space.start() > offset:
            break
        offset += len(space[0])
    return offset


def spell_ordinals(name: str) -> str:
    """Write 文化3路 as 文化三路."""
    return _ORDINAL.sub(lambda digits: write_numeral(int(digits[0])), name)
