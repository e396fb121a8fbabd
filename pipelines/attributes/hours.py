"""Reads opening hours as people write them. What cannot be read in full gives nothing."""

import re
from dataclasses import dataclass
from functools import lru_cache

from pipelines.addresses.spelling import fold
from pipelines.attributes.clock import CLOCK, DAY, TIME_SPAN, Span, read_closing, read_span
from pipelines.attributes.week import Spans, Week, to_osm
from pipelines.attributes.weekdays import DAYS, HOLIDAY, read_days
from pipelines.taiwan.hours_words import ALL_DAY, CLOSED, FILLER, LAST_ORDERS, OPEN_UNTIL, WEEK

LONGEST_HOURS = 300
_EVERY_DAY = frozenset(range(7))
#: After the last word that was understood, this many characters of the line must say nothing of hours.
_LOOKAHEAD = 14

#: A line that says nothing of days or times.
_OTHER_LINE = re.compile(r"\n(?![^\n]{0,12}[\d休點日週周期拜天]|\W{0,3}(?i:mo|tu|we|th|fr|sa|su|closed))")
_TOKEN = re.compile(
    rf"[ ,、/:]+|\n|(?P<span>{TIME_SPAN})|(?P<all_day>{ALL_DAY})"
    rf"|(?P<aside>(?:{LAST_ORDERS})[ :為是]{{0,3}}(?:{CLOCK})?|(?:{CLOCK}) ?(?:{LAST_ORDERS})|(?:\[url\]))"
    rf"|(?P<until>(?:{OPEN_UNTIL}|[-~]) ?(?P<closing>{CLOCK}))|(?:{FILLER})(?<!每)"
    rf"|(?P<days>{DAYS})|(?P<closed>{CLOSED})"
    r"|(?P<open>[(\[【])|(?P<close>[)\]】])|每|[\W_ꀠ]"
)
_ABOUT_HOURS = re.compile(
    f"[0-9] ?[:點] ?[0-9]|[0-9]點|(?:{WEEK})[一二三四五六日天末]|(?<!休)[平假]日|(?<!月)[公店]休|[0-9][ap]m"
)
_DAYS_LOOK_BACK = re.compile(r" ?(?:$|[\n;。](?!\s{0,3}(?:[0-9]|休息|公休\n)))")
# In `11:00-21:00 (六日) 10:00-22:00` they look ahead, unless those hours have brackets of their own.
_BRACKETED_DAYS_LOOK_BACK = re.compile(
    r"(?: ?營業)? ?[)\]】](?! ?[0-9早上下中晚][^(\n]{0,36}(?:\n|$|[^(\n]{37}))"
)
_NOTE_END = re.compile(r"[^)\]】]{0,60}[)\]】]?")


@dataclass(slots=True)
class _Rule:
    days: frozenset[int] = frozenset()
    spans: Spans = ()
    closed: bool = False
    #: A later closing time for these days, as in 週五至23:00.
    closing: str | None = None


def read_hours(text: str, closed_days: str = "") -> str | None:
    """The hours with which the text begins, in OpenStreetMap's syntax. `closed_days` is another field."""
    end = _OTHER_LINE.search(text, 1, LONGEST_HOURS)
    return _read_lines(text[: end.start() if end else LONGEST_HOURS], closed_days)


@lru_cache(maxsize=4096)
def _read_lines(text: str, closed_days: str) -> str | None:
    rules = _RuleReader(text).read()
    if rules and closed_days:
        closures = _RuleReader(f"公休:{closed_days}").read()
        rules = closures and rules + closures
    week = _as_week(rules) if rules else None
    return to_osm(week) if week else None


class _RuleReader:
    """Gathers days, spans and 休 into rules, in whichever order the writer put them."""

    def __init__(self, text: str) -> None:
        self._text = fold(text[:LONGEST_HOURS]).lower()
        self._rules = [_Rule()]
        self._in_brackets = False

    def read(self) -> list[_Rule] | None:
        text, position, understood = self._text, 0, 0
        while position < len(text):
            if token := _TOKEN.match(text, position):
                kind, position = token.lastgroup, token.end()
                if kind and not self._take(kind, token):
                    return None
                if kind in ("span", "all_day", "closed", "days"):
                    understood = position
            elif self._in_brackets and (note := _NOTE_END.match(text, position)):
                if _ABOUT_HOURS.search(note[0]):
                    return None
                position, self._in_brackets = note.end(), False
            else:
                break
        if understood > LONGEST_HOURS - _LOOKAHEAD:
            return None
        rest = text[position : position + _LOOKAHEAD].partition("\n")[0]
        on_same_line = "\n" not in text[understood:position]
        if _ABOUT_HOURS.search(rest) and (on_same_line or not re.search("[^0-9]:|時間", rest)):
            return None
        return self._rules

    def _take(self, kind: str, token: re.Match[str]) -> bool:
        rule = self._rules[-1]
        if kind == "span" or kind == "all_day":
            rule = self._begin() if rule.closed else rule
            earlier = rule.spans[-1] if rule.spans else None
            span = (0, DAY) if kind == "all_day" else read_span(token["opens"], token["closes"], earlier)
            if not span:
                return False
            rule.spans += (span,)
        elif kind == "days":
            self._take_days(token)
        elif kind == "closed":
            self._take_closed()
        elif kind == "until":
            rule.closing = token["closing"]
            return bool(rule.days) and not rule.spans
        elif kind in ("open", "close"):
            self._in_brackets = kind == "open"
        return True

    def _take_days(self, token: re.Match[str]) -> None:
        rule, days = self._rules[-1], read_days(token[0])
        if rule.spans and not rule.days and self._ends_clause(token.end()):
            rule.days = days
            self._begin()
        elif rule.spans or rule.closing or (rule.closed and rule.days and not self._ends_clause(token.end())):
            self._begin().days = days
        else:
            rule.days |= days

    def _take_closed(self) -> None:
        rule = self._rules[-1]
        if not rule.spans:
            rule.closed = True
            return
        last, pause = rule.spans[-1], self._begin()
        pause.closed = True
        earlier_spans = [span for other in self._rules for span in other.spans if span is not last]
        if any(start < last[0] and last[1] < end for start, end in earlier_spans):
            # 15:00-17:00休息 is a break.
            pause.days, pause.spans, rule.spans = rule.days or _EVERY_DAY, (last,), rule.spans[:-1]
            rule.days = rule.days if rule.spans else frozenset()
            self._begin()

    def _ends_clause(self, position: int) -> bool:
        """Whether these days govern the hours before them, as in 11:00-14:00 (六日)."""
        if self._in_brackets:
            return bool(_BRACKETED_DAYS_LOOK_BACK.match(self._text, position))
        return bool(_DAYS_LOOK_BACK.match(self._text, position))

    def _begin(self) -> _Rule:
        self._rules.append(_Rule())
        return self._rules[-1]


def _as_week(rules: list[_Rule]) -> Week | None:
    """Rules for fewer days override those for more; closures override both."""
    week: list[Spans | None] = [None] * (HOLIDAY + 1)
    stated: dict[int, frozenset[int]] = {}
    opening = [rule for rule in rules if rule.spans and not rule.closed]
    for rule in sorted(opening, key=lambda rule: -len(rule.days or _EVERY_DAY)):
        for day in rule.days or _EVERY_DAY:
            week[day] = (week[day] or ()) + rule.spans if stated.get(day) == rule.days else rule.spans
            stated[day] = rule.days
    for rule in rules:
        if rule.closed:
            for day in rule.days:
                week[day] = _without(week[day] or (), rule.spans[0]) if rule.spans else ()
        elif rule.closing and not rule.spans:
            for day in rule.days:
                if spans := week[day]:
                    start = spans[-1][0]
                    week[day] = (*spans[:-1], (start, read_closing(rule.closing, start) or start + DAY))
        elif rule.days and not rule.spans and rule.days != _EVERY_DAY:
            return None
    return tuple(week)


def _without(spans: Spans, pause: Span) -> Spans:
    pieces = [
        piece for start, end in spans for piece in ((start, min(end, pause[0])), (max(start, pause[1]), end))
    ]
    return tuple((start, end) for start, end in pieces if start < end)
