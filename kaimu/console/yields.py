"""The figures behind the charts of yield."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from store.days import start_of, today_in_taiwan
from store.yields import Yield, yield_by

DAYS = 14
MOST_BARS = 8


class Yields(NamedTuple):
    #: Every day, with zeros for those on which nothing was done.
    days: list[Yield]
    sources: list[Yield]
    queries: list[Yield]


def read_yields(connection: Connection) -> Yields:
    first = today_in_taiwan() - timedelta(days=DAYS - 1)
    by_day = {row.key: row for row in yield_by(connection, "day", start_of(first))}
    days = [(first + timedelta(days=offset)).isoformat() for offset in range(DAYS)]
    return Yields(
        [by_day.get(day, Yield(day, 0, 0, 0)) for day in days],
        yield_by(connection, "source", start_of(first))[:MOST_BARS],
        yield_by(connection, "query", start_of(first))[:MOST_BARS],
    )
