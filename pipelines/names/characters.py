"""Folds and classifies code points, a whole text at a time."""

import re
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled
from pipelines.pages.code_points import codes_of

Bytes = NDArray[np.uint8]
Codes = NDArray[np.uint16]


class Kind(IntEnum):
    """Kinds below SPACE are letters: they are what is left of a name once it is folded."""

    HAN = 0
    KANA = 1
    LATIN = 2
    DIGIT = 3
    SPACE = 4
    LINE_END = 5
    OPENING = 6
    CLOSING = 7
    STOP = 8
    SYMBOL = 9


def _fold_table() -> Codes:
    table = np.arange(2**16, dtype=np.uint16)
    table[0xFF01:0xFF5F] -= 0xFF01 - ord("!")
    table[(table >= ord("A")) & (table <= ord("Z"))] += ord("a") - ord("A")
    table[ord("臺")] = ord("台")
    return table


def _kind_table() -> Bytes:
    table = np.full(2**16, Kind.SYMBOL, np.uint8)
    ranges = {
        Kind.HAN: ["\u3400\u9fff", "\uf900\ufaff", "々〇"],
        Kind.KANA: ["ぁゖ", "ァヺ", "ーー", "ㄅㄩ", "가힣"],
        Kind.LATIN: ["az", "ÀÖ", "Øö", "øɏ", "\u1e00\u1eff"],
        Kind.DIGIT: ["09"],
    }
    for kind, pairs in ranges.items():
        for pair in pairs:
            table[ord(pair[0]) : ord(pair[1]) + 1] = kind
    members = {
        Kind.SPACE: " ",
        Kind.LINE_END: "\n\t",
        Kind.OPENING: '([<{「『【《〈〔〖“"',
        Kind.CLOSING: ")]>}」』】》〉〕〗”",
        Kind.STOP: ",。!?;、",
    }
    for kind, characters in members.items():
        table[list(map(ord, characters))] = kind
    return table


FOLDED, KINDS = _fold_table(), _kind_table()


def fold(points: NDArray[np.int32]) -> tuple[Codes, Bytes]:
    """Lower case and half width, and the kind of each. All past the first plane, mostly emoji, become one."""
    return _look_up(points, FOLDED, KINDS)


@compiled
def _look_up(points: NDArray[np.int32], folded: Codes, kind_of: Bytes) -> tuple[Codes, Bytes]:
    codes, kinds = np.empty(len(points), np.uint16), np.empty(len(points), np.uint8)
    for at in range(len(points)):
        code = folded[np.uint16(min(points[at], 0xFFFF))]
        codes[at], kinds[at] = code, kind_of[code]
    return codes, kinds


def as_text(codes: Codes) -> str:
    return codes.tobytes().decode("utf-16-le")


def letters_of(text: str) -> str:
    """The form in which two spellings of a name are compared."""
    codes, kinds = fold(codes_of(text))
    return as_text(codes[kinds < Kind.SPACE.value])


BRACKETS = dict(zip("([{「『【《〈〔（［“", ")]}」』】》〉〕）］”", strict=True))
ANY_BRACKET = re.compile(f"[{re.escape(''.join([*BRACKETS, *BRACKETS.values()]))}]")
NAME_CORE = re.compile(r"[#＃]?\w(?:.*\w)?[!！+'’°%]?")


def tidy_name(written: str) -> str:
    """Drop line wraps and the ornaments around a name, and close a branch's bracket."""
    core = NAME_CORE.search(written.replace("\n", "").replace("\t", " ").strip("_"))
    name = core[0] if core else written
    for opening, closing in BRACKETS.items() if ANY_BRACKET.search(name) else ():
        if closing in name and closing in name.partition(opening)[0]:
            name = name.replace(closing, " ", 1)
        if opening in name and name.count(opening) > sum(map(name.count, BRACKETS.values())):
            name += closing
    return " ".join(name.split())
