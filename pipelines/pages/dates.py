"""Reads the moment at which a page says it was published."""

import re
from datetime import date, datetime, time, timedelta, timezone

TAIWAN = timezone(timedelta(hours=8))
REPUBLIC_YEAR_ZERO = 1911
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
#: Site generators write year 1 or 1970 for "none".
LIKELY_YEARS = range(1991, 2100)
BYLINE_REACH = 1200
CLOCK = r"(?P<hour>\d\d):(?P<minute>\d\d)(?::\d\d)?"
SPELLINGS = (
    rf"(?P<year>(?:19|20)\d\d|1\d\d) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?: ?日)?"
    rf"(?:[ T]?{CLOCK})?",
    rf"(?P<month>{'|'.join(MONTHS)})[a-z]{{0,6}}\.? (?P<day>\d\d?),? (?:{CLOCK} )?(?P<year>20\d\d)",
)
DATES = [re.compile(spelling) for spelling in SPELLINGS]
# A date in the text counts only after a word for publishing, or alone on its line under a heading.
BYLINE = re.compile(
    r"(?:發[布佈表稿文]|出版|刊登|上稿|張貼|Posted|posted|Published|published)"
    r"(?:時間|日期|於| on)?[:： \n]{1,3}(?=(.{8,30}))"
)
FORUM_HEADER = re.compile(r"\n時間[: \n]{0,2}[A-Z][a-z]{2} (.{18,20})\n")

Moment = tuple[date, time | None]


def parse_moment(text: str) -> Moment | None:
    """The date that `text` starts with, in Taiwan's time."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _parse_written(text)
    if moment.year not in LIKELY_YEARS:
        return None
    # Midnight sharp is how generators write a bare date.
    if moment.time() == time():
        return moment.date(), None
    moment = moment.astimezone(TAIWAN) if moment.tzinfo else moment
    return moment.date(), moment.time()


def byline_moment(text: str, heading_ends: list[int]) -> Moment | None:
    for pattern in (FORUM_HEADER, BYLINE):
        for stated in pattern.finditer(text, 0, BYLINE_REACH):
            if moment := parse_moment(stated[1]):
                return moment
    lines = (line for end in heading_ends for line in text[end : end + 120].split("\n")[1:4])
    return next(filter(None, (_parse_written(line, whole=True) for line in lines)), None)


def _parse_written(text: str, whole: bool = False) -> Moment | None:
    found = next(filter(None, ((p.fullmatch if whole else p.match)(text) for p in DATES)), None)
    if not found:
        return None
    year, month = int(found["year"]), found["month"]
    year += REPUBLIC_YEAR_ZERO if len(found["year"]) == 3 else 0
    if year not in LIKELY_YEARS:
        return None
    try:
        day = date(year, MONTHS.index(month) + 1 if month in MONTHS else int(month), int(found["day"]))
        return day, time(int(found["hour"]), int(found["minute"])) if found["hour"] else None
    except ValueError:
        return None
