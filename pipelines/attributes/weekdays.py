"""Reads sets of days such as `週一~五`, `六日`, `平日` and `Tue-Sun`."""

import re
from functools import lru_cache

from pipelines.taiwan.hours_words import DAY_GROUPS, DAY_NAMES, WEEK

HOLIDAY = 7
OSM_DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "PH")

_ENGLISH = (
    "(?:mo(?:n(?:day)?)?|tu(?:es?(?:day)?)?|we(?:d(?:nesday)?)?|th(?:u(?:rs?(?:day)?)?)?"
    r"|fr(?:i(?:day)?)?|sa(?:t(?:urday)?)?|su(?:n(?:day)?)?)(?![a-z])\.?"
)
_GROUP = "|".join(DAY_GROUPS)
_NOT_A_TIME = "(?![點時十])"
_NAMED = rf"(?:{WEEK})\s?(?:[一二三四五六日天]|[1-7](?![0-9:]))"
_BARE = f"[一二三四五六日]{_NOT_A_TIME}"
_THROUGH = "[-~至到]|to"
_JOIN = f" ?(?:{_THROUGH}|[、,./&及和與+])? ?"
_DAY = f"(?:{_GROUP}|{_NAMED}|{_ENGLISH}|{_BARE})"
# A bare numeral is a day only where hours, 休 or a bracket follow, unlike the 一 of 一起.
DAYS = (
    f"(?:(?:{_GROUP}|{_NAMED}|{_ENGLISH})(?:{_JOIN}{_DAY}|[-~][1-7](?![0-9:點時])){{0,8}}"
    f"|{_BARE}(?:{_JOIN}{_DAY}){{0,8}}(?= ?[0-9:)\\]公店休早上下中晚ap]))"
)
_PART = re.compile(
    f"(?P<group>{_GROUP})|(?P<through>{_THROUGH})|(?P<english>{_ENGLISH})|[一二三四五六日天1-7]"
)


@lru_cache(maxsize=1024)
def read_days(text: str) -> frozenset[int]:
    days: list[int] = []
    through = False
    for part in _PART.finditer(text):
        if part["group"]:
            days += next(group for words, group in DAY_GROUPS.items() if re.fullmatch(words, part[0]))
        elif not part["through"]:
            day = OSM_DAYS.index(part[0][:2].title()) if part["english"] else DAY_NAMES[part[0]]
            if through and days:
                days += [(days[-1] + step) % 7 for step in range((day - days[-1]) % 7 or 7)]
            days.append(day)
        through = bool(part["through"])
    return frozenset(days)
