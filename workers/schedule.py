"""The scheduler: starts each day's run, keeps work flowing, and writes each day's export."""

import logging
import time
from contextlib import closing
from datetime import date, datetime, timedelta
from typing import NoReturn

from crawler.planning import check_settings
from pipelines.errors import KaimuError
from pipelines.pages.dates import TAIWAN
from store.database import Store, open_store, utc_now
from store.runs import Run
from workers.crews import Crew, open_crew
from workers.daily_export import write_exports
from workers.lifecycle import begin_run, settle
from workers.presence import Presence, process_name
from workers.queues import unfinished_mining
from workers.running import follow, mine_waiting, riding_out_outages
from workers.settings import Settings

RETRY_SECONDS = 30

logger = logging.getLogger(__name__)


def due_day(now: datetime, settings: Settings) -> date:
    """The latest day whose hour has come. Only that one is run, so missed days are caught up once."""
    local = now.astimezone(TAIWAN)
    return local.date() - timedelta(days=local.time() < settings.daily_at)


def begin_daily_run(store: Store, settings: Settings, now: datetime) -> Run | None:
    run = begin_run(store, settings, now, key=due_day(now, settings).isoformat())
    if run:
        logger.info("run %d started, for %s", run.id, run.key)
    return run


class Scheduler:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._next_export = 0.0

    def tick(self) -> Run | None:
        """Return the run that is in progress now."""
        run = settle(self._store, self._settings, utc_now())
        self._try_exports()
        return run or begin_daily_run(self._store, self._settings, utc_now())

    def _try_exports(self) -> None:
        """A folder that cannot be written must not hold up the crawl."""
        if time.monotonic() < self._next_export:
            return
        try:
            write_exports(self._store, self._settings)
        except (KaimuError, OSError) as error:
            logger.error("cannot write the export: %s", error)
            self._next_export = time.monotonic() + RETRY_SECONDS

    def serve_workers(self, crew: Crew) -> NoReturn:
        while True:
            with riding_out_outages(self._settings):
                crew.advance(self.tick())
            time.sleep(crew.rest_seconds)

    def serve_alone(self, presence: Presence) -> NoReturn:
        """Takes the store only while there is work, which leaves it free for `kaimu run` in between."""
        while True:
            try:
                presence.keep()
                self._work_if_needed()
            except (KaimuError, OSError) as error:
                logger.error("%s; trying again in %d s", error, RETRY_SECONDS)
                time.sleep(RETRY_SECONDS)
            time.sleep(1)

    def _work_if_needed(self) -> None:
        if run := self.tick():
            with open_crew(self._store, self._settings) as crew:
                follow(self._store, self._settings, crew, run)
            return
        with self._store.read() as connection:
            unfinished = unfinished_mining(connection)
        if unfinished:
            mine_waiting(self._store, self._settings)


def serve(settings: Settings) -> NoReturn:
    """Run until stopped. A run that is cut short is taken up again by the next scheduler."""
    check_settings(settings)
    with open_store(settings.store, create=True) as store:
        logger.info("scheduling a run each day at %s in Taipei, into %s", f"{settings.daily_at:%H:%M}", store)
        scheduler = Scheduler(store, settings)
        if settings.broker:
            with open_crew(store, settings) as crew:
                scheduler.serve_workers(crew)
        with closing(Presence(store, process_name("schedule"), ["schedule"])) as presence:
            scheduler.serve_alone(presence)
