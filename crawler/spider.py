"""The spider: one shift of searching and fetching for a run."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler

from crawler.areas import find_areas
from crawler.crew import Crew
from crawler.fetching import Fetcher
from crawler.network.context import Network
from crawler.network.handler import PinnedDownloadHandler
from crawler.network.middlewares import GuardMiddleware, RedirectMiddleware, RobotsMiddleware
from crawler.network.shared_pacing import SharedPace
from crawler.planning import seed
from crawler.searching import Searcher
from crawler.settings import CrawlSettings
from crawler.sources.base import SearchSource, Source
from crawler.sources.catalogue import configured_sources
from crawler.store_thread import StoreThread
from store.database import utc_now

SCRAPY_SETTINGS: dict[str, Any] = {
    # With no reactor, one process can crawl any number of times.
    "TWISTED_REACTOR_ENABLED": False,
    # Of Scrapy's own components none is on, the telnet and remote consoles among them.
    "EXTENSIONS_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOADER_MIDDLEWARES": {GuardMiddleware: 100, RobotsMiddleware: 200, RedirectMiddleware: 300},
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
        **dict.fromkeys(("http", "https"), PinnedDownloadHandler),
    },
    # The leases in hand bound the requests and their memory, and the pacer bounds each server's share.
    "CONCURRENT_REQUESTS": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1_000_000,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "LOG_INSTALL_ROOT_HANDLER": False,
    "LOG_VERSIONS": [],
    "STATS_DUMP": False,
}


@dataclass(frozen=True)
class Shift:
    settings: CrawlSettings
    store: StoreThread
    shared_pace: SharedPace | None
    run_id: int
    #: The name under which this process holds leases.
    owner: str
    is_over: Callable[[], bool]


class PlacesSpider(Spider):
    """Awaits its requests, since the frontier is its scheduler and the store its pipeline."""

    name = "places"
    shift: Shift
    network: Network
    #: True if nothing is left to crawl.
    result: asyncio.Task[bool]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        shift = spider.shift
        spider.network = Network(crawler, shift.settings, shift.store, shift.shared_pace)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        # A task keeps its exception for our caller, where Scrapy would only log it.
        self.result = asyncio.create_task(self._work())
        await asyncio.wait([self.result])
        await self.crawler.engine.close_spider_async(reason="finished", mode="fast")
        return
        yield

    async def _work(self) -> bool:
        shift, sources = self.shift, configured_sources(self.shift.settings)
        await shift.store.write(
            lambda connection: seed(connection, shift.settings, sources, shift.run_id, utc_now())
        )
        fetcher = Fetcher(self.network, shift.store, sources, shift.run_id, shift.owner)
        try:
            async with Crew() as crew:
                return await self._take_rounds(crew, fetcher, self._searchers(sources))
        finally:
            # Cancelling the task that awaits a request does not stop the request.
            await self.crawler.engine.downloader.stop()
            await fetcher.hand_back()

    async def _take_rounds(self, crew: Crew, fetcher: Fetcher, searchers: Sequence[Searcher]) -> bool:
        may_search = asyncio.Event()
        for searcher in searchers:
            crew.start(searcher.work(may_search, fetcher.wake))
        while not self.shift.is_over():
            # Asked first, since a search that ends during the round may queue more.
            was_searching = any(searcher.is_busy for searcher in searchers)
            latest = await fetcher.next_round(crew)
            if latest.halted or (latest.drained and not was_searching):
                return not latest.halted
            (may_search.clear if latest.backed_up else may_search.set)()
            await fetcher.rest()
            crew.raise_any_failure()
        return False

    def _searchers(self, sources: Sequence[Source]) -> list[Searcher]:
        """One for each endpoint, so that one that is blocked holds up no other."""
        endpoints = defaultdict(list)
        for source in sources:
            if isinstance(source, SearchSource):
                endpoints[source.site].append(source)
        shift = self.shift
        areas = find_areas(shift.settings.cities) if endpoints else []
        return [
            Searcher(self.network, shift.store, group, areas, shift.run_id) for group in endpoints.values()
        ]
