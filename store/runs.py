"""Runs, and the counters that say what each found and why it dropped the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, select, update

from store.database import upsert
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
    #: When the run's searches and feeds were put in the frontier.
    seeded_at: datetime | None
    finished_at: datetime | None
    #: Why the run failed or ended early.
    note: str | None
    export_path: str | None


def start_run(
    connection: Connection,
    now: datetime,
    deadline: datetime,
    *,
    key: str | None = None,
    plan: Mapping[str, Any] | None = None,
) -> Run:
    """Start a run, or return the one that already has this key."""
    insert = upsert(connection, runs).values(
        key=key, plan=dict(plan or {}), state="running", paused=False, started_at=now, deadline=deadline
    )
    row = connection.execute(insert.on_conflict_do_nothing().returning(runs)).first()
    return Run(*row) if row else _select_runs(connection, runs.c.key == key)[0]


def get_run(connection: Connection, run_id: int) -> Run:
    return _select_runs(connection, runs.c.id == run_id)[0]


def find_run(connection: Connection, key: str) -> Run | None:
    return next(iter(_select_runs(connection, runs.c.key == key)), None)


def running_runs(connection: Connection) -> list[Run]:
    """Newest first."""
    return _select_runs(connection, runs.c.state == "running")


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


def set_paused(connection: Connection, paused: bool) -> int:
    """Stop or restart fetching for the runs in progress, and return how many they are. Mining goes on."""
    return connection.execute(update(runs).where(runs.c.state == "running").values(paused=paused)).rowcount


def finish_run(
    connection: Connection,
    run_id: int,
    state: RunState,
    now: datetime,
    note: str | None = None,
    export_path: str | None = None,
) -> bool:
    """False if the run had ended already."""
    running = update(runs).where(runs.c.id == run_id, runs.c.state == "running")
    ended = running.values(state=state, paused=False, finished_at=now, note=note, export_path=export_path)
    return connection.execute(ended).rowcount == 1


def add_counts(connection: Connection, run_id: int | None, counts: Mapping[str, int]) -> None:
    """Count in the transaction that did the work, and last in it: other writers wait on these rows.

    A name is a step of the funnel, such as `pages`, or `dropped/<step>/<reason>`.
    """
    # One order for all writers, so that they cannot deadlock.
    rows = [
        {"run_id": run_id, "name": name, "value": value} for name, value in sorted(counts.items()) if value
    ]
    if run_id is None or not rows:
        return
    insert = upsert(connection, run_counts)
    total = {"value": run_counts.c.value + insert.excluded.value}
    connection.execute(insert.on_conflict_do_update(index_elements=["run_id", "name"], set_=total), rows)


def read_counts(connection: Connection, run_id: int) -> dict[str, int]:
    query = select(run_counts.c.name, run_counts.c.value).where(run_counts.c.run_id == run_id)
    return dict(sorted((name, value) for name, value in connection.execute(query)))
