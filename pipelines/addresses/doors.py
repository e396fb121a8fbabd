"""The numbered end of an address: section, lane, alley and number before 號, and the floor after it."""

import re
from functools import lru_cache
from typing import NamedTuple

from pipelines.addresses.spelling import HAN, NUMERAL
from pipelines.taiwan.numerals import CHINESE_NUMERALS, read_numeral

# 一 and 至 stand in for a dash only between digits.
_DASH = "(?:[-之~]{1,2}|(?<=[0-9])[一至_](?=[0-9]))"
_NUMBER = f"{NUMERAL}(?:(?:{_DASH}|附){NUMERAL}){{0,2}}"
_AND = "[、,.;及和與&+‧· ]"
_NEIGHBOURHOOD = f"(?:{NUMERAL}鄰)?"
_DOOR_CHARACTERS = f"0123456789{CHINESE_NUMERALS}段巷弄衖鄰-之~至_、,.;及和與&+‧· 臨特附第的NOno#ABCDEF"
_DOOR = re.compile(
    f"(?<![0-9])(?:(?P<section>{NUMERAL})段,?)?{_NEIGHBOURHOOD}"
    f"(?:(?P<lane>{_NUMBER})巷,?)?(?:(?P<alley>{_NUMBER})弄,?)?(?:(?P<sub_alley>{NUMERAL})衖)?{_NEIGHBOURHOOD}"
    f"(?:(?:[Nn][Oo]\\.?|[-#.第的])?(?P<number>[臨特附A-F]?{_NUMBER}[A-F]?)"
    f"(?P<others>(?:{_AND}{{1,2}}{_NUMBER}){{0,8}})號)?$"
)

_STOREY = f"(?:(?:[Bb]|地下) ?{NUMERAL}|[0-9]{{1,3}}|[{CHINESE_NUMERALS}]{{1,3}})"
_FLOOR_WORD = "(?:[樓層]|[Ff](?![A-Za-z]))"
_FLOOR = (
    f"(?:{_STOREY} ?{_FLOOR_WORD}? ?[-~至、,.及&+/] ?){{0,5}}"
    f"(?:{_STOREY} ?{_FLOOR_WORD}|[Bb][1-7](?![0-9A-Za-z])|地下[室樓])"
)
_ENDS_HERE = f"(?![0-9{CHINESE_NUMERALS}:./]|-[0-9]{{3}}| ?[樓層Ff點時年月日分間家])"
_AFTER_DOOR = re.compile(
    f"(?:(?: ?之 ?|-)(?P<sub_number>[0-9]{{1,3}}|[{CHINESE_NUMERALS}]{{1,3}})(?: ?號|{_ENDS_HERE}))?"
    f"(?P<others>(?: ?{_AND}? ?[0-9]{{1,4}}(?: ?[-之] ?[0-9]{{1,3}})? ?號(?!出口|攤|櫃|店|線)){{0,8}})"
    f"(?:(?:, ?(?={_FLOOR}(?![{HAN}]))|[ 、之-]{{0,2}})"
    f"(?P<bracket>\\()?(?:[A-Z][0-9]?[棟館] ?)?(?P<floor>{_FLOOR})"
    f"(?:(?: ?之 ?|-)(?P<unit>[0-9]{{1,3}}|[{CHINESE_NUMERALS}]{{1,3}}){_ENDS_HERE})?(?(bracket)\\)))?"
)
_NUMBERS = re.compile(f"[臨特附A-F]?{_NUMBER}[A-F]?")
_DASHES = re.compile(_DASH)
_NUMERALS = re.compile(NUMERAL)


class Door(NamedTuple):
    #: How many characters the numbered parts take; the names of road and area come before.
    length: int
    section: str | None
    lane: str | None
    alley: str | None
    sub_alley: str | None
    numbers: tuple[str, ...]


class Storey(NamedTuple):
    """What follows 號."""

    length: int = 0
    sub_number: str | None = None
    other_numbers: tuple[str, ...] = ()
    floor: str | None = None
    unit: str | None = None


def read_door(squeezed: str) -> Door:
    """Read the numbered parts that end the text. Any of them may be missing."""
    return _read_numbered(squeezed[len(squeezed.removesuffix("號").rstrip(_DOOR_CHARACTERS)) :])


@lru_cache(maxsize=8192)
def _read_numbered(text: str) -> Door:
    found = _DOOR.search(text)
    if not found:
        return Door(0, None, None, None, None, ())
    section, lane, alley, sub_alley, number, others = found.groups()
    numbers = _read_numbers(number + others) if number else ()
    return Door(
        len(text) - found.start(),
        section and _in_digits(section),
        lane and _in_digits(lane),
        alley and _in_digits(alley),
        sub_alley and _in_digits(sub_alley),
        numbers,
    )


@lru_cache(maxsize=1024)
def read_storey(folded: str) -> Storey:
    """Read the sub-number, further numbers and floor with which the text after 號 begins."""
    found = _AFTER_DOOR.match(folded)
    if not found or not found.end():
        return Storey()
    sub_number, others, _, floor, unit = found.groups()
    return Storey(
        found.end(),
        sub_number and _in_digits(sub_number),
        _read_numbers(others.replace(" ", "")),
        floor and _spell_floor(floor),
        unit and _in_digits(unit),
    )


def _read_numbers(text: str) -> tuple[str, ...]:
    return tuple(map(_in_digits, _NUMBERS.findall(text)))


@lru_cache(maxsize=4096)
def _in_digits(number: str) -> str:
    if number.isdecimal():
        return str(int(number))
    return _NUMERALS.sub(lambda numeral: str(read_numeral(numeral[0])), _DASHES.sub("-", number))


@lru_cache(maxsize=256)
def _spell_floor(floor: str) -> str:
    floor = re.sub("地下[室樓]", "B1", floor.upper()).replace("地下", "B")
    floor = re.sub("[樓層F ]", "", floor)
    return _in_digits(re.sub("[、.及&+/]", ",", floor.replace("至", "-")))
