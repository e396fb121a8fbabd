"""How a run begins and ends. Any number of processes may see to this at once."""

import logging
from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from store import runs
from store.database import Store, lock
from store.extraction_queue import set_aside_exhausted
from store.nodes import forget_dead_nodes
from store.pages import expire_bodies
from store.runs import Run, RunState
from store.sources import source_outcomes
from workers.logs import Redactor
from workers.queues import unfinished_mining
from workers.settings import Settings

#: After the deadline, what has been fetched is still mined for this long.
GRACE = timedelta(minutes=10)
MAX_CAUSES = 5

logger = logging.getLogger(__name__)


def begin_run(
    store: Store,
    settings: Settings,
    now: datetime,
    *,
    key: str | None = None,
    plan: Mapping[str, Any] | None = None,
) -> Run | None:
    """None if a run is in progress, or if one with this key has been made already."""
    with store.write() as connection:
        lock(connection, "runs")
        if runs.current_run(connection) or (key and runs.find_run(connection, key)):
            return None
        deadline = now + timedelta(hours=settings.max_run_hours)
        return runs.start_run(connection, now, deadline, key=key, plan=plan)


def end_run(
    store: Store, settings: Settings, run: Run, state: RunState, now: datetime, note: str | None
) -> None:
    with store.write() as connection:
        runs.finish_run(connection, run.id, state, now, note and Redactor(settings)(note))


def settle(store: Store, settings: Settings, now: datetime) -> Run | None:
    """Give up on hopeless pages, end the run in progress if it is over, and return it if it is not."""
    with store.write() as connection:
        for run_id, count in sorted(Counter(filter(None, set_aside_exhausted(connection, now))).items()):
            runs.add_counts(connection, run_id, {"dropped/mine/set aside after repeated failures": count})
    with store.read() as connection:
        run = runs.current_run(connection)
        ending = _ending(connection, run, now) if run else None
    if run is None or ending is None:
        return run
    with store.write() as connection:
        expire_bodies(connection, now - timedelta(days=settings.keep_bodies_days))
        forget_dead_nodes(connection, now)
    state, note = ending
    end_run(store, settings, run, state, now, note)
    return None


def _ending(connection: Connection, run: Run, now: datetime) -> tuple[RunState, str | None] | None:
    if not run.crawled_at and now < run.deadline:
        return None
    unfinished = unfinished_mining(connection)
    if unfinished and now < run.deadline + GRACE:
        return None
    outcomes = source_outcomes(connection, run.id)
    if outcomes and not any(outcome.successes for outcome in outcomes):
        causes = [f"{outcome.source}: {outcome.last_error}" for outcome in outcomes[:MAX_CAUSES]]
        more = [f"and {len(outcomes) - MAX_CAUSES} more"] if len(outcomes) > MAX_CAUSES else []
        return "failed", "every source failed: " + "; ".join(causes + more)
    if not run.seeded_at:
        return "failed", "no crawler took it up before its deadline"
    if unfinished or not run.crawled_at:
        return "finished", "it reached its deadline; the next run carries on with what is left"
    return "finished", None
