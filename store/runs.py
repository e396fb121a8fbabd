"""Runs, and the counters that say what each found and why it dropped the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from store.database import upsert, utc_now
from store.schema.work import run_counts, runs

RunState = Literal["running", "finished", "failed", "interrupted"]


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    key: str | None
    plan: dict[str, Any]
    state: RunState
    paused: bool
    started_at: datetime
    #: Fetching stops here, whatever is left.
    deadline: datetime
    #: When the run's feeds and listings were put in the frontier.
    seeded_at: datetime | None
    #: When the crawlers ran out of work.
    crawled_at: datetime | None
    finished_at: datetime | None
    #: Why the run failed or ended early.
    note: str | None
    export_path: str | None
    export_cursor: int | None

    def is_crawling(self, now: datetime) -> bool:
        return self.state == "running" and not self.paused and not self.crawled_at and now < self.deadline


def start_run(
    connection: Connection,
    now: datetime,
    deadline: datetime,
    *,
    key: str | None = None,
    plan: Mapping[str, Any] | None = None,
) -> Run:
    values = {"key": key, "plan": dict(plan or {}), "started_at": now, "deadline": deadline}
    started = insert(runs).values(**values, state="running", paused=False)
    return get_run(connection, connection.execute(started.returning(runs.c.id)).scalar_one())


def get_run(connection: Connection, run_id: int) -> Run:
    return _select_runs(connection, runs.c.id == run_id)[0]


def find_run(connection: Connection, key: str) -> Run | None:
    return next(iter(_select_runs(connection, runs.c.key == key)), None)


def current_run(connection: Connection) -> Run | None:
    return next(iter(_select_runs(connection, runs.c.state == "running")), None)


def last_runs(connection: Connection, limit: int) -> list[Run]:
    """Newest first."""
    return _select_runs(connection, limit=limit)


def _select_runs(connection: Connection, *where: ColumnElement[bool], limit: int | None = None) -> list[Run]:
    query = select(runs).where(*where).order_by(runs.c.id.desc()).limit(limit)
    return [Run(*row) for row in connection.execute(query)]


def mark_seeded(connection: Connection, run_id: int, now: datetime) -> bool:
    """True for the one caller who is to seed the run, in this same transaction."""
    unseeded = update(runs).where(runs.c.id == run_id, runs.c.seeded_at.is_(None))
    return connection.execute(unseeded.values(seeded_at=now)).rowcount == 1


def mark_crawled(connection: Connection, run_id: int, now: datetime) -> None:
    connection.execute(
        update(runs).where(runs.c.id == run_id, runs.c.crawled_at.is_(None)).values(crawled_at=now)
    )


def set_paused(connection: Connection, paused: bool) -> bool:
    """Stop or restart fetching; mining goes on. False if no run is in progress."""
    return (
        connection.execute(update(runs).where(runs.c.state == "running").values(paused=paused)).rowcount > 0
    )


def finish_run(
    connection: Connection, run_id: int, state: RunState, now: datetime, note: str | None = None
) -> bool:
    """False if the run had ended already."""
    running = update(runs).where(runs.c.id == run_id, runs.c.state == "running")
    ended = running.values(state=state, paused=False, finished_at=now, note=note)
    return connection.execute(ended).rowcount == 1


def unexported_runs(connection: Connection) -> list[Run]:
    """The scheduled runs that have ended and whose export is still to be written, oldest first."""
    ended = (runs.c.key.is_not(None), runs.c.state != "running")
    return _select_runs(connection, *ended, runs.c.export_path.is_(None))[::-1]


def record_export(connection: Connection, run_id: int, path: str, cursor: int) -> None:
    connection.execute(update(runs).where(runs.c.id == run_id).values(export_path=path, export_cursor=cursor))


def last_export_cursor(connection: Connection) -> int:
    return connection.scalar(select(func.max(runs.c.export_cursor))) or 0


def add_counts(connection: Connection, run_id: int | None, counts: Mapping[str, int]) -> None:
    """Count in the transaction that did the work, and last in it: other writers wait on these rows.

    A name is a step of the funnel, such as `pages`, or `dropped/<step>/<reason>`.
    """
    # One order for all writers, so that they cannot deadlock.
    rows = [{"name": name, "value": value} for name, value in sorted(counts.items()) if value]
    if run_id is None or not rows:
        return
    statement = upsert(connection, run_counts).values(run_id=run_id, updated_at=utc_now())
    total = {
        "value": run_counts.c.value + statement.excluded.value,
        "updated_at": statement.excluded.updated_at,
    }
    connection.execute(statement.on_conflict_do_update(index_elements=["run_id", "name"], set_=total), rows)


def last_counted(connection: Connection, run_id: int) -> datetime | None:
    """The last time that any part of the run got something done."""
    latest = select(func.max(run_counts.c.updated_at)).where(run_counts.c.run_id == run_id)
    counted_at: datetime | None = connection.scalar(latest)
    return counted_at


def read_counts(connection: Connection, run_id: int) -> dict[str, int]:
    query = select(run_counts.c.name, run_counts.c.value).where(run_counts.c.run_id == run_id)
    return dict(sorted((name, value) for name, value in connection.execute(query)))
