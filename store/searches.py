"""Every search and what it led to. Of an answer, only its URLs are kept, in the frontier."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from store.schema.crawl import searches, urls
from store.schema.places import places


class Search(NamedTuple):
    source: str
    query: str
    page: int = 1
    #: The place in doubt that it is to settle, if it is not to discover.
    place_id: str | None = None


class PastSearch(NamedTuple):
    search: Search
    run_id: int | None
    asked_at: datetime
    #: None if it failed or has not been answered.
    new_urls: int | None
    next_url: str | None
    error: str | None
    #: Verified places that were first seen on the pages that it found.
    new_places: int


def begin_search(connection: Connection, run_id: int, search: Search, now: datetime) -> int:
    insert = searches.insert().values(run_id=run_id, asked_at=now, **search._asdict())
    return int(connection.execute(insert.returning(searches.c.id)).scalar_one())


def finish_search(connection: Connection, search_id: int, new_urls: int, next_url: str | None) -> None:
    connection.execute(
        update(searches).where(searches.c.id == search_id).values(new_urls=new_urls, next_url=next_url)
    )


def fail_search(connection: Connection, search_id: int, error: str) -> None:
    connection.execute(update(searches).where(searches.c.id == search_id).values(error=error))


def count_searches(connection: Connection, run_id: int) -> tuple[int, int]:
    """All of the run's searches, on every node, and those of them that were for places in doubt."""
    counts = select(func.count(), func.count(searches.c.place_id)).where(searches.c.run_id == run_id)
    total, doubts = connection.execute(counts).one()
    return total, doubts


def places_searched_for(connection: Connection, since: datetime) -> set[str]:
    is_recent = (searches.c.place_id.is_not(None), searches.c.error.is_(None), searches.c.asked_at >= since)
    return set(connection.scalars(select(searches.c.place_id).where(*is_recent)))


def past_discovery(connection: Connection, sources: Collection[str], since: datetime) -> list[PastSearch]:
    """These sources' searches to discover, oldest first."""
    found = (
        select(urls.c.search_id, func.count().label("places"))
        .join_from(places, urls, places.c.found_url == urls.c.url)
        .where(places.c.verified_at >= since, places.c.state == "verified")
        .group_by(urls.c.search_id)
        .subquery()
    )
    query = (
        select(
            *searches.c["source", "query", "page"],
            *searches.c["run_id", "asked_at", "new_urls", "next_url", "error"],
            func.coalesce(found.c.places, 0),
        )
        .outerjoin(found, found.c.search_id == searches.c.id)
        .where(searches.c.source.in_(sources), searches.c.asked_at >= since, searches.c.place_id.is_(None))
        .order_by(searches.c.id)
    )
    return [PastSearch._make((Search(*row[:3]), *row[3:])) for row in connection.execute(query)]
