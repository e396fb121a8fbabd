"""The pages that await mining.

A page is `waiting` until its mentions are committed, and then `mined`. A lease only moves its due time,
so the pages of a worker that dies come round again. Attempts are counted when the lease is taken, since a
page that kills its worker leaves no one to count afterwards; one that uses them up is `set_aside`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Update, and_, exists, func, select, update

from pipelines.records import RawPage
from store.pages import digest_of_url, load_bodies
from store.schema.work import page_bodies, pages

MAX_ATTEMPTS = 4
MAX_BATCH_BYTES = 16_000_000
WORKER_LOST = "its worker died or ran out of time while mining it"

_LEASED_COLUMNS = pages.c[
    "id", "url", "content_type", "body_size", "fetched_at", "run_id", "attempts", "mined_at"
]
_is_waiting = pages.c.state == "waiting"
_can_be_mined_again = and_(pages.c.state == "mined", exists().where(page_bodies.c.page_id == pages.c.id))


@dataclass(frozen=True, slots=True)
class LeasedPage:
    id: int
    raw: RawPage
    fetched_at: datetime
    run_id: int | None
    attempts: int
    #: This same body has been mined already, by other models.
    mined_before: bool


@dataclass(frozen=True, slots=True)
class SetAsidePage:
    id: int
    url: str
    fetched_at: datetime
    attempts: int
    reason: str


def lease_pages(
    connection: Connection, owner: str, limit: int, now: datetime, duration: timedelta
) -> list[LeasedPage]:
    """Take the pages that have been due longest. One that has failed before comes alone."""
    due = select(*_LEASED_COLUMNS).where(_is_waiting, pages.c.due_at <= now, pages.c.attempts < MAX_ATTEMPTS)
    due = due.order_by(pages.c.due_at).limit(limit).with_for_update(skip_locked=True, key_share=True)
    taken = _batch_of(connection.execute(due).all())
    if not taken:
        return []
    page_ids = [row.id for row in taken]
    lease = {"lease_owner": owner, "due_at": now + duration, "attempts": pages.c.attempts + 1}
    connection.execute(update(pages).where(pages.c.id.in_(page_ids)).values(**lease, reason=WORKER_LOST))
    bodies = load_bodies(connection, page_ids)
    return [_leased(row, bodies[row.id]) for row in taken]


def _batch_of(due: Sequence[Row[Any]]) -> Sequence[Row[Any]]:
    size = 0
    for position, row in enumerate(due):
        size += row.body_size
        if row.attempts or size > MAX_BATCH_BYTES:
            return due[: position or 1]
    return due


def _leased(row: Row[Any], body: bytes) -> LeasedPage:
    raw = RawPage(row.url, body, row.content_type)
    return LeasedPage(row.id, raw, row.fetched_at, row.run_id, row.attempts + 1, row.mined_at is not None)


def finish_pages(
    connection: Connection, owner: str, page_ids: Collection[int], model_version: str, now: datetime
) -> set[int]:
    """Mark pages as mined, and return those whose mentions the caller must save in this transaction.

    The others were fetched anew, forgotten or leased to someone else in the meantime.
    """
    done = _held_by(owner, pages.c.id.in_(page_ids)).values(
        state="mined", lease_owner=None, reason=None, mined_at=now, model_version=model_version
    )
    return set(connection.scalars(done.returning(pages.c.id)))


def retry_page(connection: Connection, owner: str, page_id: int, reason: str, due_at: datetime) -> None:
    connection.execute(
        _held_by(owner, pages.c.id == page_id).values(lease_owner=None, reason=reason, due_at=due_at)
    )


def release_pages(connection: Connection, owner: str, now: datetime, *, blameless: bool = False) -> None:
    """End an owner's leases at once. An orderly stop is `blameless`, and costs its pages no attempt."""
    release = _held_by(owner).values(lease_owner=None, due_at=now)
    connection.execute(release.values(attempts=pages.c.attempts - 1, reason=None) if blameless else release)


def _held_by(owner: str, *where: ColumnElement[bool]) -> Update:
    return update(pages).where(_is_waiting, pages.c.lease_owner == owner, *where)


def set_aside_exhausted(connection: Connection, now: datetime) -> list[int | None]:
    """Set aside the pages whose last attempt is over, and return the run of each."""
    exhausted = update(pages).where(_is_waiting, pages.c.due_at <= now, pages.c.attempts >= MAX_ATTEMPTS)
    return list(
        connection.scalars(exhausted.values(state="set_aside", lease_owner=None).returning(pages.c.run_id))
    )


def set_aside_mined(connection: Connection, urls: Collection[str], reason: str) -> None:
    chosen = update(pages).where(_can_be_mined_again, pages.c.url_digest.in_([*map(digest_of_url, urls)]))
    connection.execute(chosen.values(state="set_aside", reason=reason))


def list_set_aside(connection: Connection, limit: int | None = None) -> list[SetAsidePage]:
    query = select(pages.c.id, pages.c.url, pages.c.fetched_at, pages.c.attempts, pages.c.reason)
    query = query.where(pages.c.state == "set_aside").order_by(pages.c.id.desc()).limit(limit)
    return [SetAsidePage(*row) for row in connection.execute(query)]


def requeue_set_aside(connection: Connection, now: datetime, page_ids: Sequence[int] | None = None) -> int:
    """Give these set-aside pages, or all of them, a fresh set of attempts."""
    chosen = [] if page_ids is None else [pages.c.id.in_(page_ids)]
    return _requeue(connection, now, pages.c.state == "set_aside", *chosen)


def requeue_mined(connection: Connection, now: datetime, except_version: str | None = None) -> int:
    """Queue every mined page that still has its body, bar those that one version of the models mined."""
    outdated = [] if except_version is None else [pages.c.model_version != except_version]
    return _requeue(connection, now, _can_be_mined_again, *outdated)


def _requeue(connection: Connection, now: datetime, *where: ColumnElement[bool]) -> int:
    fresh = {"state": "waiting", "queued_at": now, "due_at": now, "attempts": 0, "reason": None}
    return connection.execute(update(pages).where(*where).values(fresh)).rowcount


def count_waiting(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(_is_waiting)).scalar_one()


def oldest_waiting(connection: Connection) -> datetime | None:
    queued_at: datetime | None = connection.scalar(select(func.min(pages.c.queued_at)).where(_is_waiting))
    return queued_at


def count_due(connection: Connection, now: datetime) -> int:
    """The waiting pages that no worker holds and that are not backing off."""
    return connection.execute(select(func.count()).where(_is_waiting, pages.c.due_at <= now)).scalar_one()


def count_set_aside(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(pages.c.state == "set_aside")).scalar_one()
