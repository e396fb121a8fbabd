"""What the searches and the fetched pages have yielded."""

from collections import Counter
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, func, select

from store.database import is_sqlite
from store.schema.crawl import searches, urls
from store.schema.places import places

Grouping = Literal["day", "source", "query"]


class Yield(NamedTuple):
    #: A day in Taiwan (ISO), a source's name or a query.
    key: str
    searches: int
    pages: int
    #: Verified places that were first seen on those pages.
    new_places: int


def yield_by(connection: Connection, grouping: Grouping, since: datetime) -> list[Yield]:
    """Days come in order; sources and queries come with the most fruitful first."""

    def count(rows: FromClause, source: ColumnElement[str], time: ColumnElement[datetime]) -> Counter[str]:
        key = {"day": _taiwan_day(connection, time), "source": source, "query": searches.c.query}[grouping]
        keys = select(key.label("key")).select_from(rows).where(time >= since).subquery()
        counts = select(keys.c.key, func.count()).where(keys.c.key.is_not(None)).group_by(keys.c.key)
        return Counter({str(name): number for name, number in connection.execute(counts)})

    pages = select(urls).where(urls.c.kind == "page").subquery()
    fetched = pages.outerjoin(searches, searches.c.id == pages.c.search_id)
    found = places.join(fetched, (places.c.found_url == pages.c.url) & (places.c.state == "verified"))
    columns = (
        count(searches, searches.c.source, searches.c.asked_at),
        count(fetched, pages.c.source, pages.c.fetched_at),
        count(found, pages.c.source, places.c.verified_at),
    )
    rows = [Yield(key, *(column[key] for column in columns)) for key in sorted(set().union(*columns))]
    return rows if grouping == "day" else sorted(rows, key=lambda row: (-row.new_places, -row.pages))


def _taiwan_day(connection: Connection, time: ColumnElement[datetime]) -> ColumnElement[Any]:
    if is_sqlite(connection):
        return func.date(time, "+8 hours")
    return func.date(func.timezone("Asia/Taipei", time))
