"""A whole run, or a round of mining, from start to end."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from crawler.planning import check_settings
from pipelines.errors import KaimuError
from store.database import Store, open_store, utc_now
from store.errors import StoreError
from store.runs import Run, current_run, get_run
from workers.crews import Crew, open_crew
from workers.lifecycle import begin_run, end_run, settle
from workers.queues import unfinished_mining
from workers.settings import Settings
from workers.summary import RunSummary, summarise

PROGRESS_SECONDS = 0.5
OUTAGE_SECONDS = 2

logger = logging.getLogger(__name__)


def run_to_end(
    settings: Settings,
    plan: Mapping[str, Any] | None = None,
    on_progress: Callable[[RunSummary], None] | None = None,
) -> RunSummary:
    """Crawl, mine and verify until nothing is left. If every source failed, the summary's state says so.

    `plan` overrides crawl settings on every node, for this run. Any thread may call this, and call it again.
    """
    check_settings(settings.with_plan(plan or {}))
    with open_store(settings.store, create=True) as store:
        with open_crew(store, settings) as crew:
            run = _take_turn(store, settings, crew, plan)
            with _ending_on_error(store, settings, run):
                follow(store, settings, crew, run, on_progress)
        with store.read() as connection:
            return summarise(connection, get_run(connection, run.id))


def _take_turn(store: Store, settings: Settings, crew: Crew, plan: Mapping[str, Any] | None) -> Run:
    while not (run := begin_run(store, settings, utc_now(), plan=plan)):
        with store.read() as connection:
            earlier = current_run(connection)
        if earlier and settings.broker:
            logger.warning("waiting for run %d to end; `kaimu stop` ends it now", earlier.id)
            follow(store, settings, crew, earlier)
        elif earlier:
            # An embedded crew has the store to itself, so no one is working on that run.
            end_run(
                store,
                settings,
                earlier,
                "interrupted",
                utc_now(),
                "its process died; the next run carried on",
            )
    return run


@contextmanager
def _ending_on_error(store: Store, settings: Settings, run: Run) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # If the store itself is the trouble, the next run closes this one.
        with suppress(StoreError):
            if isinstance(error, Exception):
                end_run(store, settings, run, "failed", utc_now(), str(error))
            else:
                end_run(store, settings, run, "interrupted", utc_now(), "stopped by hand")
        raise


def follow(
    store: Store,
    settings: Settings,
    crew: Crew,
    run: Run,
    on_progress: Callable[[RunSummary], None] | None = None,
) -> None:
    """Keep the crew at work until the run has ended."""
    next_report = 0.0
    while True:
        with riding_out_outages(settings):
            current = settle(store, settings, utc_now())
            if current is None or current.id != run.id:
                return
            if on_progress and time.monotonic() >= next_report:
                with store.read() as connection:
                    on_progress(summarise(connection, current))
                next_report = time.monotonic() + PROGRESS_SECONDS
            if not crew.advance(current):
                time.sleep(crew.rest_seconds)


def mine_waiting(store: Store, settings: Settings, on_progress: Callable[[int], None] | None = None) -> None:
    """Mine and verify all that is waiting, and fetch nothing. Progress is the number of items left."""
    with open_crew(store, settings) as crew:
        while True:
            with riding_out_outages(settings):
                settle(store, settings, utc_now())
                with store.read() as connection:
                    left = unfinished_mining(connection)
                if not left:
                    return
                if on_progress:
                    on_progress(left)
                if not crew.advance(None):
                    time.sleep(crew.rest_seconds)


@contextmanager
def riding_out_outages(settings: Settings) -> Iterator[None]:
    """A cluster outlives a restart of its store. An embedded run stops, and says why."""
    try:
        yield
    except KaimuError as error:
        if not settings.broker:
            raise
        logger.warning("%s; trying again", error)
        time.sleep(OUTAGE_SECONDS)
