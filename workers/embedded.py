"""Does all three jobs with no broker: a child process crawls while this one mines and verifies."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from crawler.garbage import rarer_garbage_collection
from pipelines.errors import KaimuError
from store.database import Store, utc_now
from store.errors import StoreError
from store.extraction_queue import release_pages
from store.locks import try_lock
from store.nodes import live_nodes
from store.runs import Run
from workers.crawl_process import NODE, CrawlProcess
from workers.presence import Presence
from workers.queues import QUEUES
from workers.settings import Settings

if TYPE_CHECKING:
    from workers.extraction import Extractor

logger = logging.getLogger(__name__)


class EmbeddedCrew:
    rest_seconds = 0.1

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings.model_copy(update={"store": store.location})
        self._presence = Presence(store, NODE, [*QUEUES, "schedule"])
        self._crawler: CrawlProcess | None = None

    @cached_property
    def _extractor(self) -> "Extractor":
        # Imported late, so that the models load while the crawler starts.
        from workers.extraction import Extractor

        return Extractor(self._store, self._settings, NODE)

    def advance(self, run: Run | None) -> bool:
        self._presence.keep()
        self._keep_crawling(run)
        from workers.verification import verify_batch

        return self._extractor.extract_batch() + verify_batch(self._store, self._settings) > 0

    def _keep_crawling(self, run: Run | None) -> None:
        if self._crawler and self._crawler.has_ended():
            # Not restarted in this step, since `run` may have been read before it finished.
            self._crawler = None
        elif not self._crawler and run and run.is_crawling(utc_now()):
            self._crawler = CrawlProcess(self._settings)

    def close(self) -> None:
        if self._crawler:
            self._crawler.stop()
        with suppress(StoreError), self._store.write() as connection:
            release_pages(connection, NODE, utc_now(), blameless=True)
        self._presence.close()


@contextmanager
def embedded_crew(store: Store, settings: Settings) -> Iterator[EmbeddedCrew]:
    """One at a time on a store: without Redis, two crawlers could not share the delay for a site."""
    with _turn_on(store), rarer_garbage_collection():
        now = utc_now()
        with store.write() as connection:
            if any(node.name != NODE and "crawl" in node.roles for node in live_nodes(connection, now)):
                raise KaimuError(f"workers are crawling into {store}; set `broker` to hand this work to them")
            # Under the lock, any such lease is that of a run that was killed.
            release_pages(connection, NODE, now)
        with closing(EmbeddedCrew(store, settings)) as crew:
            yield crew


@contextmanager
def _turn_on(store: Store) -> Iterator[None]:
    warned = False
    while True:
        with try_lock(store, "embedded") as held:
            if held:
                yield
                return
        if not warned:
            logger.warning("waiting for another run on %s to end", store)
            warned = True
        time.sleep(0.5)
