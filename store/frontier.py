"""The URLs to fetch, shared by every crawler.

A URL is `queued`, then `leased` to one crawler, and `done` only once what it held is committed. One that
failed is `queued` again after a back-off, `deferred` to the next run, or `dropped` for good. One that the
guard or robots.txt forbade is `refused`, and is looked at again when it is next listed or the rules change.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    and_,
    bindparam,
    case,
    exists,
    func,
    or_,
    select,
    update,
)

from store.batches import insert_rows
from store.database import lock, upsert
from store.schema.crawl import searches, sites, urls
from store.urls import site_of_url

UrlKind = Literal["page", "listing"]
UrlState = Literal["queued", "leased", "done", "deferred", "dropped", "refused"]

LEASE = timedelta(seconds=15)
#: A run waits this long for a retry, a held site or a cooling endpoint. Longer waits are a later run's.
PATIENCE = timedelta(seconds=60)
_CHUNK = 2000

_is_queued = urls.c.state == "queued"
_is_leased = urls.c.state == "leased"


class Link(NamedTuple):
    url: str
    #: When its listing says that it last changed.
    changed_at: datetime | None = None


class Origin(NamedTuple):
    """Where links were found."""

    run_id: int
    source: str
    depth: int = 0
    search_id: int | None = None


class LeasedUrl(NamedTuple):
    id: int
    url: str
    site: str
    kind: UrlKind
    source: str
    depth: int
    search_id: int | None
    attempts: int
    etag: str | None
    last_modified: str | None
    query: str | None


def lock_frontier(connection: Connection) -> None:
    """Writers take turns: their batches overlap in any order, and would deadlock on row locks."""
    lock(connection, "frontier")


def enqueue(
    connection: Connection, kind: UrlKind, links: Sequence[Link], origin: Origin, now: datetime
) -> int:
    """Queue the links that are new or worth another request, and return how many they are."""
    lock_frontier(connection)
    changed_at = dict(links)
    addresses = list(changed_at)
    fresh = {"state": "queued", "queued_at": now, "due_at": now, "attempts": 0, "run_id": origin.run_id}
    found = {**origin._asdict(), **fresh, "kind": kind}
    renewed = fresh | (_as_listing_of(origin) if kind == "listing" else {})
    queued = 0
    for start in range(0, len(addresses), _CHUNK):
        chunk = addresses[start : start + _CHUNK]
        columns = urls.c["url", "state", "run_id", "fetched_at"]
        known = {row.url: row for row in connection.execute(select(*columns).where(urls.c.url.in_(chunk)))}
        new = [{"url": url, "site": site_of_url(url), **found} for url in chunk if url not in known]
        again = [url for url, row in known.items() if _is_due_again(row, kind, changed_at[url], origin, now)]
        insert_rows(connection, urls, new)
        if again:
            connection.execute(update(urls).where(urls.c.url.in_(again)).values(renewed))
        queued += len(new) + len(again)
    return queued


def _as_listing_of(origin: Origin) -> dict[str, Any]:
    """A source that takes a URL over may read more from it, so it must not be told that nothing changed."""
    is_unchanged = and_(urls.c.kind == "listing", urls.c.source == origin.source)
    validators = {name: case((is_unchanged, urls.c[name])) for name in ("etag", "last_modified")}
    return {"kind": "listing", "source": origin.source, "depth": origin.depth, **validators}


def _is_due_again(
    row: Row[Any], kind: UrlKind, changed_at: datetime | None, origin: Origin, now: datetime
) -> bool:
    if row.run_id == origin.run_id or row.state in ("queued", "leased"):
        return False
    if row.state == "done" and changed_at:
        # A page dated in the future would otherwise be fetched in every run until then.
        return bool(row.fetched_at < changed_at and (changed_at <= now or kind == "listing"))
    return kind == "listing" or row.state == "refused"


def reopen(connection: Connection, run_id: int, sources: Collection[str], rules: str, now: datetime) -> None:
    """Carry over to a new run what earlier ones left, bar the listings of sources that it does not use."""
    lock_frontier(connection)
    deserves_another = or_(
        urls.c.state == "deferred", and_(urls.c.state == "refused", urls.c.refused_under != rules)
    )
    connection.execute(
        update(urls).where(deserves_another).values(state="queued", queued_at=now, due_at=now, run_id=run_id)
    )
    is_unused = and_(urls.c.kind == "listing", urls.c.source.not_in(sources))
    connection.execute(
        update(urls)
        .where(urls.c.state.in_(["queued", "leased"]), is_unused)
        .values(state="dropped", lease_owner=None, reason="its source is no longer used")
    )


def due_sites(connection: Connection, now: datetime) -> list[str]:
    """The sites with a URL to fetch now, the one that has waited longest first."""
    # Hops through the index from site to site, where GROUP BY would read every queued URL in every round.
    first = select(func.min(urls.c.site).label("site")).where(_is_queued)
    hops = first.cte(recursive=True)
    after = first.where(urls.c.site > hops.c.site).scalar_subquery()
    site = hops.union_all(select(after).where(hops.c.site.is_not(None))).c.site
    due_at = select(func.min(urls.c.due_at)).where(_is_queued, urls.c.site == site).scalar_subquery()
    return list(connection.scalars(select(site).where(_is_free_by(now, site, due_at)).order_by(due_at)))


def _is_free_by(
    moment: datetime, site: ColumnElement[str], due_at: ColumnElement[datetime]
) -> ColumnElement[bool]:
    return and_(due_at <= moment, site.not_in(select(sites.c.site).where(sites.c.held_until > moment)))


def lease_urls(connection: Connection, owner: str, site: str, limit: int, now: datetime) -> list[LeasedUrl]:
    lock_frontier(connection)
    due = (
        select(*urls.c[LeasedUrl._fields[:-1]], searches.c.query)
        .outerjoin(searches)
        .where(_is_queued, urls.c.site == site, urls.c.due_at <= now)
        .order_by(urls.c.due_at)
        .limit(limit)
    )
    leased = [LeasedUrl(*row) for row in connection.execute(due)]
    taken = update(urls).where(urls.c.id.in_([entry.id for entry in leased]))
    connection.execute(taken.values(state="leased", lease_owner=owner, due_at=now + LEASE))
    return leased


def renew_leases(connection: Connection, owner: str, now: datetime) -> None:
    """Keep this crawler's leases, and take back those that others have let run out."""
    lock_frontier(connection)
    is_ageing = and_(_is_leased, urls.c.lease_owner == owner, urls.c.due_at < now + LEASE * 2 / 3)
    connection.execute(update(urls).where(is_ageing).values(due_at=now + LEASE))
    _release(connection, now, urls.c.due_at <= now)


def release_leases(connection: Connection, owner: str, now: datetime) -> None:
    _release(connection, now, urls.c.lease_owner == owner)


def _release(connection: Connection, now: datetime, chosen: ColumnElement[bool]) -> None:
    lock_frontier(connection)
    connection.execute(
        update(urls).where(_is_leased, chosen).values(state="queued", lease_owner=None, due_at=now)
    )


def mark_done(
    connection: Connection, validators: dict[int, tuple[str | None, str | None]], now: datetime
) -> None:
    """Close these URLs, each with the ETag and Last-Modified to send when it is next fetched."""
    lock_frontier(connection)
    done = update(urls).values(state="done", lease_owner=None, reason=None, fetched_at=now)
    # Most servers send no validators, and one statement for all of those is several times faster.
    plain = [url_id for url_id, pair in validators.items() if not any(pair)]
    connection.execute(done.where(urls.c.id.in_(plain)).values(etag=None, last_modified=None))
    if rows := [
        {"url_id": url_id, "etag": etag, "last_modified": last_modified}
        for url_id, (etag, last_modified) in validators.items()
        if etag or last_modified
    ]:
        connection.execute(done.where(urls.c.id == bindparam("url_id")), rows)


def mark_reached(connection: Connection, url: str, origin: Origin, now: datetime) -> None:
    """Note the page that a redirect led to, so that it is not fetched again under its own URL."""
    lock_frontier(connection)
    done = {"state": "done", "fetched_at": now}
    row = {"url": url, "site": site_of_url(url), "kind": "page", "queued_at": now, "due_at": now}
    insert = upsert(connection, urls).values(**row, **origin._asdict(), **done, attempts=0)
    is_open_page = and_(urls.c.kind == "page", ~_is_leased)
    connection.execute(insert.on_conflict_do_update(index_elements=["url"], set_=done, where=is_open_page))


def mark_failed(
    connection: Connection,
    url_id: int,
    owner: str,
    state: UrlState,
    *,
    reason: str,
    attempts: int,
    due_at: datetime,
    refused_under: str | None = None,
) -> None:
    """Does nothing if the lease has passed to another crawler."""
    lock_frontier(connection)
    mine = update(urls).where(urls.c.id == url_id, urls.c.lease_owner == owner)
    failure = {"reason": reason, "attempts": attempts, "due_at": due_at, "refused_under": refused_under}
    connection.execute(mine.values(state=state, lease_owner=None, **failure))


def pending(connection: Connection, now: datetime) -> tuple[int, datetime | None]:
    """How many URLs are leased or will be waited for by the run, and since when."""
    is_awaited = or_(_is_leased, and_(_is_queued, _is_free_by(now + PATIENCE, urls.c.site, urls.c.due_at)))
    depth, oldest = connection.execute(
        select(func.count(), func.min(urls.c.queued_at)).where(is_awaited)
    ).one()
    return depth, oldest


def is_drained(connection: Connection, now: datetime) -> bool:
    """True if no URL is pending. It spares the cost of counting them."""
    is_any_leased = connection.scalar(select(exists().where(_is_leased)))
    return not is_any_leased and not due_sites(connection, now + PATIENCE)
