"""Finds dates in a sentence and resolves them against the day on which the page was written.

Each expression stands for a period. Its ISO form is the finest of day, month and year that holds
most of the period, so 上週 is a month, 幾個月前 is a year, and 多年前 is nothing.
"""

import calendar
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from pipelines.pages.dates import REPUBLIC_YEAR_ZERO
from pipelines.records import DatePrecision
from pipelines.taiwan import date_words as words
from pipelines.taiwan.numerals import read_numeral

Period = tuple[date, date]
Parts = dict[str, str]

MOST = 0.55
PRECISIONS: dict[int, DatePrecision] = {4: "year", 7: "month", 10: "day"}
#: Gives relative expressions an age on a page that has no date. It never reaches a result.
ANY_DAY = date(2000, 7, 1)
#: How much nearer a day on the side that the tense points to seems than one on the other side.
TENSE_PULL = {"ahead": (6.0, 1.0), "behind": (1.0, 30.0), "none": (1.0, 2.5)}
#: Two-figure years below this are Western (19年10月); the rest count from the Republic (98年10月).
FIRST_SHORT_REPUBLIC_YEAR = 45

FORMS = {name: re.compile(pattern) for name, pattern in words.DATE_FORMS.items()}
COPYRIGHT_YEAR = re.compile(r"(?:©|[Cc]opyright)\D{0,12}(?:\d{4} ?[-–~] ?)?(20\d\d)")
#: A date that ends a line is the stamp of a comment or a post, and so is not ahead of the page.
STAMP_YEAR = re.compile(r"(20\d\d)[-/.]\d\d?[-/.]\d\d?(?: \d\d:\d\d)?\n")
FOOTER_LENGTH = 1000


class DateMention(NamedTuple):
    start: int
    end: int
    #: None where the date cannot be told, as with 上個月 on a page that has no date.
    iso: str | None
    #: The fewest and most days before the page that it may lie; negative for the future.
    days_ago: tuple[int, int] | None
    #: A length of time (三個月), which dates an event only when it follows the event's verb.
    is_duration: bool
    #: It names a month or a day of the calendar, rather than counting from the page's day.
    is_explicit: bool


class Reference(NamedTuple):
    today: date
    tense: str


def find_dates(
    text: str, published: date | None, begin: int = 0, end: int = sys.maxsize
) -> Iterator[DateMention]:
    for found in words.ANY_DATE.finditer(text, begin, end):
        form, start = found.lastgroup or "", found.start()
        if words.OTHER_CALENDAR.search(text, max(0, start - 4), start):
            continue
        detail = FORMS[form].match(text, start, end) or found
        parts = {name: value for name, value in detail.groupdict().items() if value}
        try:
            first, last = RESOLVERS[form](parts, Reference(published or ANY_DAY, _tense(text, found)))
        except (ValueError, OverflowError):
            continue
        if parts.get("way") == "後" and words.OTHER_START.search(text, max(0, start - 4), start):
            continue
        states_year = "year" in parts or "republic" in parts
        is_explicit = "month" in parts or "day" in parts
        # With no date on the page, 上個月 still has an age, but 12/5 could be any time at all.
        counts_back = not states_year and ("month" not in parts or parts.get("year_step") in words.PAST_YEARS)
        today = published or (ANY_DAY if counts_back else None)
        yield DateMention(
            start,
            found.end(),
            _finest_iso(first, last) if published or states_year else None,
            ((today - last).days, (today - first).days) if today else None,
            form == "duration",
            is_explicit,
        )


def latest_year(text: str) -> int | None:
    """For a page with no date: the year of its copyright notice, or of the last comment or post on it."""
    years = COPYRIGHT_YEAR.findall(text, max(0, len(text) - FOOTER_LENGTH)) + STAMP_YEAR.findall(text)
    return max(map(int, years), default=None)


def precision_of(iso: str) -> DatePrecision:
    return PRECISIONS[len(iso)]


def _finest_iso(first: date, last: date) -> str | None:
    middle, length = first + (last - first) / 2, (last - first).days + 1
    units = {
        10: (middle, middle),
        7: _months(middle.year, middle.month, middle.month),
        4: _months(middle.year, 1, 12),
    }
    for characters, (start, end) in units.items():
        if (min(end, last) - max(start, first)).days + 1 > MOST * length:
            return middle.isoformat()[:characters]
    return None


def _tense(text: str, found: re.Match[str]) -> str:
    reach = max(0, found.start() - 8), found.end() + 4
    if words.AHEAD.search(text, *reach):
        return "ahead"
    return "behind" if words.BEHIND.search(text, *reach) else "none"


def _nearest(period_at: Callable[[int], Period], reference: Reference) -> Period:
    """Of last time, this time and next time, the one that the writer most likely means."""
    past_cost, future_cost = TENSE_PULL[reference.tense]
    today, periods = reference.today, []
    for step in (0, -1, 1):
        with suppress(ValueError):  # 2/29 and the 31st do not come round every time.
            periods.append(period_at(step))
    return min(periods, key=lambda p: max((today - p[1]).days * past_cost, (p[0] - today).days * future_cost))


def _stated_year(parts: Parts, today: date) -> int | None:
    if "republic" in parts:
        return read_numeral(parts["republic"]) + REPUBLIC_YEAR_ZERO
    if "year_step" in parts:
        return today.year + words.YEAR_STEPS[parts["year_step"]]
    if "year" not in parts:
        return None
    year = read_numeral(parts["year"])
    if year < FIRST_SHORT_REPUBLIC_YEAR:
        return 2000 + year
    return year if year > 1000 else year + REPUBLIC_YEAR_ZERO


def _months(year: int, first: int, last: int) -> Period:
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])


def _day_or_month(year: int, month: int, parts: Parts) -> Period:
    if "day" not in parts:
        return _months(year, month, month)
    day = date(year, month, read_numeral(parts["day"]))
    return day, day


def _months_from(today: date, step: int, parts: Parts) -> Period:
    year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
    return _day_or_month(year, month + 1, parts)


def _calendar_date(parts: Parts, reference: Reference) -> Period:
    if "month_step" in parts:
        return _months_from(reference.today, words.STEPS[parts["month_step"]], parts)
    month = read_numeral(parts["month"].replace("元", "一"))
    if year := _stated_year(parts, reference.today):
        return _day_or_month(year, month, parts)
    return _nearest(lambda step: _day_or_month(reference.today.year + step, month, parts), reference)


def _year(parts: Parts, reference: Reference) -> Period:
    months = words.YEAR_PARTS.get(parts.get("part", ""), (1, 12))
    if year := _stated_year(parts, reference.today):
        return _months(year, *months)
    if months[1] == 1 and reference.tense != "ahead":  # The coming 年初 is 明年初.
        return _months(reference.today.year, *months)
    return _nearest(lambda step: _months(reference.today.year + step, *months), reference)


def _day_of_month(parts: Parts, reference: Reference) -> Period:
    return _nearest(lambda step: _months_from(reference.today, step, parts), reference)


def _near_day(parts: Parts, reference: Reference) -> Period:
    day = reference.today + timedelta(words.DAY_STEPS[parts["step"]])
    # In 今(28)日 the figure is surer than the word: a story is often posted the day after.
    return _day_of_month(parts, Reference(day, "none")) if "day" in parts else (day, day)


def _week(parts: Parts, reference: Reference) -> Period:
    monday = reference.today + timedelta(7 * words.STEPS[parts["step"]] - reference.today.weekday())
    first, last = (words.WEEKDAYS[parts["weekday"]],) * 2 if "weekday" in parts else (0, 6)
    return monday + timedelta(first), monday + timedelta(last)


def _distance(parts: Parts, reference: Reference) -> Period:
    count, unit, today = parts["count"], parts["unit"], reference.today
    way = 1 if parts.get("way") == "後" else -1
    if way == 1 and unit == "年" and reference.tense != "ahead":
        raise ValueError("in a story, 五年後 counts from the last thing told")
    least, most = words.LOOSE_COUNTS.get(count) or (read_numeral(count),) * 2
    if parts.get("over", "個") != "個" or "more" in parts:
        most += 1
    if "near" in parts:
        least *= 0.7
    if "within" in parts:
        least = 0
    if least == most == int(most) and unit == "月":
        return _months_from(today, way * int(most), {})
    if least == most == int(most) and unit == "年":
        return _months(today.year + way * int(most), 1, 12)
    slack = 0 if unit == "天" else 1  # Nobody means 兩週 to the day.
    ends = [round(least * words.UNIT_DAYS[unit]) - slack, round(most * words.UNIT_DAYS[unit]) + slack]
    first, last = sorted(today + timedelta(way * days) for days in ends)
    return first, last


RESOLVERS: dict[str, Callable[[Parts, Reference], Period]] = {
    "figures": _calendar_date,
    "slashed": _calendar_date,
    "worded": _calendar_date,
    "new_year": lambda parts, reference: _calendar_date(parts | {"month": "1", "day": "1"}, reference),
    "year": _year,
    "bare_year": _year,
    "year_part": _year,
    "month_part": lambda parts, reference: _months_from(reference.today, 0, parts),
    "week": _week,
    "near_day": _near_day,
    "day": _day_of_month,
    "distance": _distance,
    "past_span": _distance,
    "duration": _distance,
}
