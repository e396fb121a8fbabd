from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.network.guard import Guard
from crawler.network.pacing import Pacer
from crawler.network.robots import Robots
from crawler.network.shared_pacing import SharedPace
from crawler.network.visit import Visit
from crawler.settings import CrawlSettings
from crawler.store_thread import StoreThread


class Network:
    """What one crawl's spider, middlewares and download handler share."""

    def __init__(
        self, crawler: Crawler, settings: CrawlSettings, store: StoreThread, shared_pace: SharedPace | None
    ) -> None:
        self._crawler = crawler
        self.settings = settings
        self.guard = Guard(settings)
        self.pacer = Pacer(settings, shared_pace)
        self.robots = Robots(store, self.download, settings.retry_delay)

    async def download(self, visit: Visit) -> Response:
        """A 200 or a 304 from the end of any redirects. Anything else raises a FetchError."""
        return await self._crawler.engine.download_async(visit.request())


def network_of(crawler: Crawler) -> Network:
    network: Network = vars(crawler.spider)["network"]
    return network
