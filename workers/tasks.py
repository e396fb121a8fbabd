"""The Celery tasks. Each works on its queue for a short while, in a process that keeps its models."""

import ctypes
import hashlib
import logging
import multiprocessing
import secrets
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from celery import Celery

from crawler.garbage import rarer_garbage_collection
from pipelines.errors import KaimuError
from store.database import Store, open_store
from store.locks import try_lock
from workers.broker import task_name
from workers.presence import process_name
from workers.settings import Settings

if TYPE_CHECKING:
    from workers.extraction import Extractor

CRAWL_SECONDS = 600
MINING_SECONDS = 5
#: Time for the models to load and for a last transaction, before Celery kills a task as hung.
SLACK_SECONDS = 120

logger = logging.getLogger(__name__)


class SharedFlag:
    """Seen by every process forked later. Unlike an Event, it has no lock for a killed process to hold."""

    def __init__(self) -> None:
        self._cell = multiprocessing.RawValue(ctypes.c_bool)

    def set(self) -> None:
        self._cell.value = True

    def is_set(self) -> bool:
        return self._cell.value


class Jobs:
    """Made before the pool forks; each process then opens its own store and loads only what it needs."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.stopping = SharedFlag()

    @cached_property
    def _store(self) -> Store:
        return open_store(self._settings.store)

    @cached_property
    def _extractor(self) -> "Extractor":
        from workers.extraction import Extractor

        # A restarted container has the same host name and process id.
        return Extractor(self._store, self._settings, process_name(secrets.token_hex(4)))

    def crawl(self, node: str) -> None:
        from workers.crawling import crawl_shift

        # A second shift would take a process from the mining that the first may be waiting for.
        with try_lock(self._store, f"crawl-{hashlib.sha256(node.encode()).hexdigest()[:12]}") as held:
            if held:
                crawl_shift(self._store, self._settings, node, self.stopping, CRAWL_SECONDS)

    def extract(self, node: str) -> None:
        self._extractor.hand_back()
        self._repeat(self._extractor.extract_batch)

    def verify(self, node: str) -> None:
        from workers.verification import verify_batch

        with try_lock(self._store, "verify") as held:
            if held:
                self._repeat(lambda: verify_batch(self._store, self._settings))

    @rarer_garbage_collection()
    def _repeat(self, step: Callable[[], int]) -> None:
        end = time.monotonic() + MINING_SECONDS
        while step() and time.monotonic() < end and not self.stopping.is_set():
            pass


def register_tasks(app: Celery, jobs: Jobs, settings: Settings) -> None:
    mining_limit = MINING_SECONDS + settings.lease_seconds
    _register(app, "crawl", jobs.crawl, CRAWL_SECONDS)
    _register(app, "extract", jobs.extract, mining_limit)
    _register(app, "verify", jobs.verify, mining_limit)


def _register(app: Celery, queue: str, job: Callable[[str], None], seconds: float) -> None:
    def run(task: Any) -> None:
        try:
            job(task.request.hostname)
        except (KaimuError, OSError) as error:
            # The work is still in the store, so the scheduler sends another task.
            logger.warning("%s: %s", queue, error)

    app.task(run, name=task_name(queue), bind=True, shared=False, time_limit=seconds + SLACK_SECONDS)
