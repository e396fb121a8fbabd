"""A place's status and opening date, from what its pages say happened and when. Arrival plays no part."""

from datetime import date, timedelta
from typing import Literal, NamedTuple

from store.places.evidence import Evidence, originals, voices

Status = Literal["opening_soon", "open", "closed", "moved"]
#: A page calls a place new, or about to open, for about this long.
NEW_FOR = timedelta(days=90)
#: Posts appear long after the visit, so one that follows a closing by less proves nothing.
POSTING_DELAY = timedelta(days=180)
#: How long a shop stays open after saying that it will close, but not when.
NOTICE = timedelta(days=30)
#: A false closing takes a live shop off the map, so its pair and its event together must be this likely.
SURE_CLOSING = 0.5


class Timeline(NamedTuple):
    status: Status = "open"
    #: The mention whose event the status rests on.
    basis: Evidence | None = None
    opened_on: str | None = None
    opened_about: date | None = None
    #: When the status changes if nothing more is heard.
    due_on: date | None = None


def period(iso: str) -> tuple[date, date]:
    """The first and last day of 2026, 2026-10 or 2026-10-05."""
    first = date.fromisoformat(f"{iso}-01-01"[:10])
    if len(iso) == len("2026"):
        return first, first.replace(month=12, day=31)
    if len(iso) == len("2026-10"):
        return first, (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return first, first


def event_day(mention: Evidence) -> date | None:
    """The likeliest day of a mention's event: of the days stated, the one nearest to the page's date."""
    if not mention.event_date:
        return mention.published
    first, last = period(mention.event_date)
    return min(max(mention.published or first, first), last)


def read_timeline(evidence: list[Evidence], here: list[Evidence], today: date) -> Timeline:
    """`here` is the evidence for the present address: the end of a former one is not the shop's."""
    if not any(mention.event for mention in evidence):
        return Timeline()
    move = _latest([mention for mention in evidence if mention.event == "moved"])
    opening = _first_opening(evidence, move)
    timeline = Timeline("moved", move) if move else Timeline()
    if opening:
        timeline = timeline._replace(opened_on=opening.event_date, opened_about=event_day(opening))
    if opening and not move:
        awaited = _awaited_until(evidence, opening, today)
        status: Status = "opening_soon" if awaited else "open"
        timeline = timeline._replace(status=status, basis=opening, due_on=awaited)
    if closing := _standing_closing(evidence, here):
        shut_from = _shut_from(closing)
        if shut_from <= today:
            return timeline._replace(status="closed", basis=closing, due_on=None)
        return timeline._replace(basis=closing, due_on=shut_from)
    return timeline


def _latest(events: list[Evidence]) -> Evidence | None:
    return max(events, key=lambda mention: event_day(mention) or date.min, default=None)


def _first_opening(evidence: list[Evidence], move: Evidence | None) -> Evidence | None:
    """The best dated report of the place's first opening. A reopening does not make it new."""
    openings = [mention for mention in evidence if mention.event == "opened"]
    dated = [(day, mention) for mention in openings if (day := event_day(mention))]
    if not dated:
        return None if move else next(iter(openings), None)
    first = min(day for day, _ in dated)
    was_there_before = any(
        mention.published and mention.published < first - NEW_FOR and mention.event != "opened"
        for mention in evidence
    )
    if was_there_before or (move and (event_day(move) or date.min) < first + NEW_FOR):
        return None
    reports = [(day, mention) for day, mention in dated if day <= first + NEW_FOR or mention.event_planned]
    # What happened beats what was planned, and a later plan an earlier one.
    happened = [report for report in dated if not report[1].event_planned]
    if not happened:
        plans = (mention for _, mention in reports)
        return max(plans, key=lambda plan: (bool(plan.event_date), plan.published or date.min))
    earliest = min(day for day, _ in happened)
    stated = [one for one in happened + reports if one[1].event_date and abs(one[0] - earliest) <= NEW_FOR]
    return min(
        stated or happened, key=lambda one: (one[1].event_planned, -len(one[1].event_date or ""), one[0])
    )[1]


def _awaited_until(evidence: list[Evidence], opening: Evidence, today: date) -> date | None:
    """The day from which a planned opening is taken to have happened, if that is still ahead."""
    if any(mention.event == "opened" and not mention.event_planned for mention in evidence):
        return None
    announced = opening.published or date.min
    if any(one.visit_slots and not one.event and (one.published or date.min) > announced for one in evidence):
        return None
    expected = period(opening.event_date)[1] if opening.event_date else _written_by(opening) + NEW_FOR
    return expected if expected > today else None


def _shut_from(closing: Evidence) -> date:
    """A shop that has announced its closing is open through its last day."""
    if not closing.event_planned:
        return date.min
    if closing.event_date:
        return period(closing.event_date)[1] + timedelta(days=1)
    return _written_by(closing) + NOTICE


def _written_by(mention: Evidence) -> date:
    """A page with no date is at least as old as its fetch, which is enough to let its plans lapse."""
    return mention.published or mention.fetched_at.date()


def _standing_closing(evidence: list[Evidence], here: list[Evidence]) -> Evidence | None:
    """The latest closing, if it is sure and nothing later shows the place alive."""
    reports = [mention for mention in here if mention.event == "closed"]
    doubt = 1.0
    for report in voices(originals(reports)):
        doubt *= 1 - report.confidence * (report.event_confidence or 0)
    closing = _latest(reports)
    if not closing or 1 - doubt < SURE_CLOSING:
        return None
    news = [day for one in evidence if one.event in ("opened", "moved") and (day := event_day(one))]
    # A closing with no date at all must follow the opening, and is taken to be a year old when seen.
    closed_on = event_day(closing) or max(
        min(news, default=date.min), closing.fetched_at.date() - 2 * POSTING_DELAY
    )
    if max(news, default=date.min) > closed_on:
        return None
    later = [one for one in here if not one.event and (one.published or date.min) > closed_on + POSTING_DELAY]
    return None if len(voices(originals(later))) > 1 else closing
