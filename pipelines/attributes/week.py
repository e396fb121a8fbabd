"""A week's opening hours, and how OpenStreetMap writes them."""

from functools import lru_cache
from itertools import groupby, pairwise

from pipelines.attributes.clock import DAY, Span
from pipelines.attributes.weekdays import HOLIDAY, OSM_DAYS

Spans = tuple[Span, ...]
#: The spans of each day from Monday to a public holiday. A day with none is closed; None says nothing of it.
Week = tuple[Spans | None, ...]
_ALWAYS = {((0, DAY),): list(range(7))}


@lru_cache(maxsize=4096)
def to_osm(week: Week) -> str | None:
    """The `opening_hours` value; None if no day is open or a day's spans contradict each other."""
    days_by_hours: dict[Spans, list[int]] = {}
    for day, spans in enumerate(week):
        if spans:
            days_by_hours.setdefault(_in_order(spans), []).append(day)
    if not days_by_hours or any(map(_overlap, days_by_hours)):
        return None
    if week[HOLIDAY] is None and days_by_hours == _ALWAYS:
        return "24/7"
    # After `;` a rule replaces the whole of its days, and would cut short the night before.
    runs_past_midnight = any(spans[-1][1] > DAY for spans in days_by_hours)
    separator = ", " if runs_past_midnight and week[HOLIDAY] is None else "; "
    rules = sorted(days_by_hours.items(), key=_holidays_last)
    written = separator.join([f"{_days(tuple(days))} {_spans(spans)}" for spans, days in rules])
    return f"{written}; PH off" if week[HOLIDAY] == () else written


@lru_cache(maxsize=4096)
def _in_order(spans: Spans) -> Spans:
    return tuple(sorted(set(spans)))


def _holidays_last(rule: tuple[Spans, list[int]]) -> tuple[bool, int]:
    return HOLIDAY in rule[1], rule[1][0]


def _overlap(spans: Spans) -> bool:
    return any(later[0] < earlier[1] for earlier, later in pairwise(spans))


@lru_cache(maxsize=256)
def _days(days: tuple[int, ...]) -> str:
    runs = [
        [OSM_DAYS[day] for _, day in run]
        for _, run in groupby(enumerate(days), key=lambda entry: (entry[1] - entry[0], entry[1] == HOLIDAY))
    ]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ",".join(run) for run in runs)


@lru_cache(maxsize=4096)
def _spans(spans: Spans) -> str:
    joined: list[Span] = []
    for start, end in spans:
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start < end else start, end))
    return ",".join(_span(start, end) for start, end in joined)


def _span(start: int, end: int) -> str:
    return (
        f"{_clock(start)}+" if start == end else f"{_clock(start)}-{_clock(end - DAY if end > DAY else end)}"
    )


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
