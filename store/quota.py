"""The rate, the daily quota and the cool-off of each search endpoint, for each outgoing IP."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, select, update

from store.database import lock, upsert
from store.days import taiwan_day
from store.schema.crawl import quotas

#: Connecting times out after this, so a request that arrives at all has arrived by then.
ARRIVAL = timedelta(seconds=10)


class Allowance(NamedTuple):
    """What one outgoing IP may ask of one endpoint."""

    endpoint: str
    outgoing: str
    daily_limit: int
    delay: timedelta


@dataclass(frozen=True, slots=True)
class QuotaState:
    endpoint: str
    outgoing: str
    #: Today, in Taiwan.
    used: int
    limit: int
    last_search_at: datetime
    #: Set only while the endpoint is cooling off.
    cool_until: datetime | None
    reason: str | None

    @property
    def left(self) -> int:
        return max(self.limit - self.used, 0)


class Denial(NamedTuple):
    #: None when the day's quota is spent.
    until: datetime | None
    #: None when it is only too soon after the last search.
    reason: str | None = None


def check_quota(connection: Connection, allowance: Allowance, now: datetime) -> Denial | None:
    """Why no search may be sent now, if so. The answer stands until this write transaction ends."""
    lock(connection, "searches")
    state = _state_of(connection, allowance, now)
    if (state.used if state else 0) >= allowance.daily_limit:
        return Denial(None, "the day's quota is spent")
    if state and state.cool_until:
        return Denial(state.cool_until, state.reason)
    if state and now < state.last_search_at + allowance.delay:
        return Denial(state.last_search_at + allowance.delay)
    return None


def spend_quota(connection: Connection, allowance: Allowance, now: datetime) -> None:
    """Count a search before it is sent. If its sender dies, the delay runs from its latest arrival."""
    state = _state_of(connection, allowance, now)
    spent = {
        "day": taiwan_day(now),
        "used": (state.used if state else 0) + 1,
        "daily_limit": allowance.daily_limit,
        "last_search_at": now + ARRIVAL,
    }
    insert = upsert(connection, quotas).values(
        endpoint=allowance.endpoint, outgoing=allowance.outgoing, **spent
    )
    connection.execute(insert.on_conflict_do_update(index_elements=["endpoint", "outgoing"], set_=spent))


def mark_answered(connection: Connection, allowance: Allowance, reserved_at: datetime, now: datetime) -> None:
    """Start the delay from the end of the search, unless another has been reserved since."""
    lock(connection, "searches")
    is_latest = quotas.c.last_search_at == reserved_at + ARRIVAL
    connection.execute(update(quotas).where(_is_row_of(allowance), is_latest).values(last_search_at=now))


def cool_off(connection: Connection, allowance: Allowance, until: datetime, reason: str) -> None:
    connection.execute(update(quotas).where(_is_row_of(allowance)).values(cool_until=until, reason=reason))


def quota_states(connection: Connection, now: datetime, *where: ColumnElement[bool]) -> list[QuotaState]:
    """One for each endpoint and outgoing IP that has ever searched."""
    states = []
    for row in connection.execute(select(quotas).where(*where).order_by(*quotas.primary_key)):
        used = row.used if row.day >= taiwan_day(now) else 0
        cooling = (row.cool_until, row.reason) if row.cool_until and row.cool_until > now else (None, None)
        states.append(
            QuotaState(row.endpoint, row.outgoing, used, row.daily_limit, row.last_search_at, *cooling)
        )
    return states


def _state_of(connection: Connection, allowance: Allowance, now: datetime) -> QuotaState | None:
    return next(iter(quota_states(connection, now, _is_row_of(allowance))), None)


def _is_row_of(allowance: Allowance) -> ColumnElement[bool]:
    return and_(quotas.c.endpoint == allowance.endpoint, quotas.c.outgoing == allowance.outgoing)
