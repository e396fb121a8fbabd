"""Reads spans of time such as `11:30–14:00`, `PM5:30~10:30` and `下午五點至凌晨兩點`."""

import re
from functools import lru_cache
from typing import NamedTuple

from pipelines.taiwan.hours_words import AFTERNOON, MORNING, NEXT_DAY, NIGHT, OPEN_END
from pipelines.taiwan.numerals import read_numeral

DAY, NOON = 24 * 60, 12 * 60
#: Minutes from midnight. A span that runs into the next day ends after `DAY`; one with no stated
#: end, such as 17:00至售完, ends where it starts.
Span = tuple[int, int]

#: A longer span that ends the next day is a slip of the pen.
_LONGEST_OVERNIGHT = 23 * 60

_COUNT = "(?:[0-9]{1,2}|[一二兩三四五六七八九十]{1,3})"
_DIGITS = (
    f"[0-9]{{1,2}} ?[:.;︰∶] ?[0-5][0-9](?::00)?|{_COUNT} ?[點時](?:半|整|{_COUNT}分?)?|[0-2][0-9][0-5][0-9]"
)
# Where line breaks were lost, one time runs into the next: 14:0017:30.
_LAST_DIGIT = "(?:(?![0-9])|(?=[0-9]{1,2}:[0-9]{2} ?[-~]))"
_SUFFIX = r" ?[ap]\.?m\.?(?![0-9a-z])"
_PREFIX = f"(?:{MORNING}|{AFTERNOON}|{NIGHT})"
CLOCK = (
    f"(?:(?:{NEXT_DAY}) ?)?(?:{_PREFIX}[ :]?(?:{_DIGITS}|[0-9]{{1,2}}){_LAST_DIGIT}"
    f"|(?:{_DIGITS}){_LAST_DIGIT}(?:{_SUFFIX})?|[0-9]{{1,2}}{_SUFFIX})"
)
UNTIL = r"\s?(?:[-~至到]{1,2}|to)\s?"
TIME_SPAN = (
    f"(?P<opens>{CLOCK}|[0-9]{{1,2}}(?={UNTIL}[0-9]{{1,2}}[點時ap])){UNTIL}(?:(?P<closes>{CLOCK})|{OPEN_END})"
)

_NUMBERS = re.compile("[0-9]{1,2}|[一二兩三四五六七八九十]+|半")
_PART_OF_DAY = re.compile(f"(?P<afternoon>{AFTERNOON})|(?P<night>{NIGHT})|(?P<morning>{MORNING}|{NEXT_DAY})")


class _Clock(NamedTuple):
    minutes: int
    part_of_day: str | None
    #: Written as only a 24-hour clock writes it: 09:00 or 21:00.
    is_full: bool


@lru_cache(maxsize=4096)
def read_span(opens: str, closes: str | None, earlier: Span | None) -> Span | None:
    """`earlier` is the same day's previous span, after which `5:00-9:00` is in the evening."""
    opening = _read_clock(opens)
    start = opening.minutes
    if opening.part_of_day in ("afternoon", "night") and start < (10 * 60 if "中午" in opens else NOON):
        start += NOON
    elif opening.part_of_day == "morning" and start >= NOON and "凌晨" in opens:
        start -= NOON
    elif earlier and not opening.part_of_day and not opening.is_full and start < earlier[1] <= start + NOON:
        start += NOON
    elif (
        closes
        and not opening.part_of_day
        and not opening.is_full
        and start < 7 * 60
        and closes.endswith("pm")
    ):
        start += NOON if start < _read_clock(closes).minutes < NOON else 0
    if start > DAY:
        return None
    if not closes:
        return start % DAY, start % DAY
    end = read_closing(closes, start % DAY, twelve_hour=start != opening.minutes or not opening.is_full)
    return (start % DAY, end) if end else None


def read_closing(closes: str, start: int, twelve_hour: bool = False) -> int | None:
    """The first time after `start` that the text can mean."""
    end, part_of_day, is_full = _read_clock(closes)
    is_midnight = NOON <= end < NOON + 60 and end <= start + 60 and (part_of_day or start > NOON)
    may_be_twelve_hour = not is_full and (twelve_hour or end >= 9 * 60)
    if is_midnight or (end < NOON and _is_after_noon(end, part_of_day, start, may_be_twelve_hour)):
        end += NOON
    end = end if end > start else end + DAY
    return end if end - start == DAY or end <= max(DAY, start + _LONGEST_OVERNIGHT) else None


def _is_after_noon(end: int, part_of_day: str | None, start: int, twelve_hour: bool) -> bool:
    if part_of_day:
        return part_of_day == "afternoon" or (part_of_day == "night" and end >= 5 * 60)
    return twelve_hour and end <= start < end + NOON


@lru_cache(maxsize=1024)
def _read_clock(text: str) -> _Clock:
    hour, minute = [*_NUMBERS.findall(text), "0"][:2]
    minutes = read_numeral(hour) * 60 + (30 if minute == "半" else read_numeral(minute))
    part_of_day = _PART_OF_DAY.search(text)
    return _Clock(minutes, part_of_day and part_of_day.lastgroup, hour[0] == "0" or minutes >= NOON + 60)
