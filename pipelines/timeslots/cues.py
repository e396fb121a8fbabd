"""Finds the explicit expressions of a time of day: parts of the day, meals and clock times."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Literal, NamedTuple, get_args

from pipelines.records import TimeSlot
from pipelines.word_search import WordSearch

SLOTS: tuple[TimeSlot, ...] = get_args(TimeSlot)
#: Arrays hold a slot as its position in SLOTS, and these two after it.
MORNING, DAYTIME, EVENING, NIGHT, UNKNOWN, NO_EVENT = range(len(SLOTS) + 2)
SLOT_OF_HOUR = (NIGHT,) * 4 + (MORNING,) * 7 + (DAYTIME,) * 5 + (EVENING,) * 2 + (NIGHT,) * 6
#: With no part of the day beside it, an hour before this one is likelier to be after noon.
FIRST_MORNING_HOUR = 10
#: How many characters may stand between a part of the day and its hour, as in 晚上大約七點.
HOUR_REACH = 3
#: Five o'clock after one of these is in the morning; after other words for night it is in the evening.
BEFORE_DAWN = ("凌晨", "半夜", "深夜", "夜中")

NUMERALS = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]
HOURS = {
    **{numeral: hour for hour, numeral in enumerate(NUMERALS) if numeral},
    **{str(hour): hour for hour in range(25)},
    **{f"{hour:02}": hour for hour in range(10)},
    "兩": 2,
}
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
DASH = r" ?[-~～–—至到] ?"
RANGE_END = re.compile(
    rf"[\d:：點時半分]{{0,5}}{DASH}(?:\D\D)? ?[\d一二兩三四五六七八九十]{{1,2}} ?[:：點時]"
)
RANGE_START = re.compile(rf"(?:\d\d|[點時半分]){DASH}(?:[AP]M)?$")
DIGITAL_HOUR = re.compile(r"[ :：]?(\d\d?)[:：]\d\d")
FULL_STOP = re.compile("[。！？!?]")
HOUR_BEFORE = re.compile(r"\d\d?$")

Kind = Literal["part", "meal", "clock", "hour"]


class Cue(NamedTuple):
    start: int
    end: int
    #: An `hour` is a clock time that may be before or after noon.
    kind: Kind
    slot: int
    #: The less likely reading of an `hour`; otherwise the same as `slot`.
    other_slot: int


class TimeWords(NamedTuple):
    """A language's words, separated by spaces."""

    parts: Mapping[TimeSlot, str]
    meals: Mapping[TimeSlot, str]
    #: Longer words that merely contain one of those.
    not_times: str
    #: Single characters, with no spaces.
    o_clock: str
    #: A digital time is a cue only before one of these; most others are opening hours.
    after_minutes: str


class CueFinder:
    def __init__(self, words: TimeWords) -> None:
        meanings: dict[str, tuple[Kind, int] | None] = {
            spelling + o_clock: ("hour", hour)
            for (numeral, hour), o_clock in product(HOURS.items(), words.o_clock)
            for spelling in (numeral, numeral + " ", numeral.translate(FULL_WIDTH))
        }
        for colon, minute, word in product(":：", range(60), words.after_minutes.split()):
            meanings[f"{colon}{minute:02}{word}"] = ("clock", minute)
        for index, slot in enumerate(SLOTS):
            meanings |= dict.fromkeys(words.parts[slot].split(), ("part", index))
            meanings |= dict.fromkeys(words.meals[slot].split(), ("meal", index))
        meanings |= dict.fromkeys(words.not_times.split())
        self._meanings = meanings
        self._words = WordSearch(list(meanings))

    def find(self, text: str) -> list[Cue]:
        """In order. The ends of a range, as in opening hours, are left out."""
        cues: list[Cue] = []
        for word, start, end in self._words.find(text):
            match self._meanings[word]:
                case "hour", hour if _follows_part(text, cues, start) or _is_an_hour(text, start, end):
                    _add_hour(text, cues, start, end, hour)
                case "clock", _ if digits := HOUR_BEFORE.search(text, max(start - 2, 0), start):
                    if not cues or cues[-1].end <= digits.start():
                        _add_hour(text, cues, digits.start(), start + len(":00"), int(digits[0]))
                case (("part" | "meal") as kind, slot):
                    cue, clock = Cue(start, end, kind, slot, slot), DIGITAL_HOUR.match(text, end)
                    cues.append(_with_hour(text, cue, int(clock[1]), clock.end()) if clock else cue)
        return [cue for cue in _settle_hours(cues) if not _in_range(text, cue)] if cues else []


def _follows_part(text: str, cues: list[Cue], start: int) -> bool:
    near = bool(cues) and cues[-1].kind == "part" and start - cues[-1].end <= HOUR_REACH
    return near and not FULL_STOP.search(text, cues[-1].end, start)


def _add_hour(text: str, cues: list[Cue], start: int, end: int, hour: int) -> None:
    if _follows_part(text, cues, start):
        cues[-1] = _with_hour(text, cues[-1], hour, end)
    else:
        cues.append(_bare_hour(start, end, hour))


def _settle_hours(cues: list[Cue]) -> list[Cue]:
    """In a text that speaks of the morning and never of the night, eight o'clock is in the morning."""
    stated = {cue.slot for cue in cues if cue.kind != "hour"}
    if MORNING not in stated or NIGHT in stated:
        return cues
    return [cue._replace(slot=MORNING, other_slot=NIGHT) if cue.slot == NIGHT else cue for cue in cues]


def _with_hour(text: str, part: Cue, hour: int, end: int) -> Cue:
    early, late = SLOT_OF_HOUR[hour % 12], SLOT_OF_HOUR[hour % 12 + 12]
    if hour > 12:
        slot = SLOT_OF_HOUR[hour % 24]
    elif part.slot == MORNING:
        slot = SLOT_OF_HOUR[hour]
    else:
        slot = early if early == part.slot or text.startswith(BEFORE_DAWN, part.start) else late
    return Cue(part.start, end, "clock", slot, slot)


def _bare_hour(start: int, end: int, hour: int) -> Cue:
    if not 0 < hour <= 12:
        return Cue(start, end, "clock", SLOT_OF_HOUR[hour % 24], SLOT_OF_HOUR[hour % 24])
    likely = hour if hour >= FIRST_MORNING_HOUR else hour + 12
    return Cue(start, end, "hour", SLOT_OF_HOUR[likely], SLOT_OF_HOUR[(likely + 12) % 24])


def _is_an_hour(text: str, start: int, end: int) -> bool:
    """Alone, "one o'clock" mostly means "a little" or "a while", and a longer number can end like an hour."""
    if text[start:end] in ("一點", "一時"):
        return text.startswith(("半", "多", "鐘", "左右", "に", "頃", "迄", "すぎ"), end)
    return not text[start - 1 : start].isdigit()


def _in_range(text: str, cue: Cue) -> bool:
    return bool(RANGE_END.match(text, cue.end) or RANGE_START.search(text, max(cue.start - 7, 0), cue.start))
