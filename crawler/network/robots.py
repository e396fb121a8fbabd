"""Each site's robots.txt, read as RFC 9309 says and kept in the store for a day."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta

from protego import Protego
from scrapy.http import Response

from crawler.failures import (
    TRIES_A_RUN,
    FetchError,
    ForbiddenError,
    PostponedError,
    TransientError,
    UnavailableError,
    back_off,
)
from crawler.network.memo import Memo
from crawler.network.visit import Visit
from crawler.store_thread import StoreThread
from store.database import utc_now
from store.sites import held_sites, load_robots, save_robots

AGENT_NAME = "Kaimu"
KEEP = timedelta(hours=24)
#: How long an answer, or a site's lasting failure to give one, is remembered in this process.
_MEMORY_SECONDS = 3600
_LONGEST_CRAWL_DELAY = 24 * 3600


class Robots:
    def __init__(
        self, store: StoreThread, download: Callable[[Visit], Awaitable[Response]], retry_delay: float
    ) -> None:
        self._store = store
        self._download = download
        self._retry_delay = retry_delay
        self._rules = Memo(self._load, _MEMORY_SECONDS)

    async def crawl_delay_if_allowed(self, visit: Visit) -> float:
        rules = await self._rules.get(visit.site, visit.is_trusted)
        if not rules.can_fetch(visit.url, AGENT_NAME):
            raise ForbiddenError("forbidden by robots.txt")
        return min(rules.crawl_delay(AGENT_NAME) or 0, _LONGEST_CRAWL_DELAY)

    async def _load(self, site: str, trusted: bool) -> Protego:
        now = utc_now()
        # The frontier leases nothing of a held site, but a redirect or a search can still lead to one.
        if held := await self._store.read(lambda connection: held_sites(connection, now, site)):
            wait = (held[0].held_until - now).total_seconds()
            raise PostponedError("the site needs a rest", wait=wait, site=site)
        text = await self._store.read(lambda connection: load_robots(connection, site, now - KEEP))
        if text is None:
            fetched = text = await self._fetch(site, trusted)
            await self._store.write(lambda connection: save_robots(connection, site, fetched, utc_now()))
        return Protego.parse(text)

    async def _fetch(self, site: str, trusted: bool, failures: int = 0) -> str:
        """No file allows everything. A file that cannot be had for now allows nothing."""
        visit = Visit(f"{site}/robots.txt", "robots", {}, site if trusted else None, failures)
        try:
            return (await self._download(visit)).body.decode("utf-8-sig", "replace")
        except PostponedError:
            raise
        except TransientError as error:
            if failures + 1 == TRIES_A_RUN:
                raise UnavailableError(
                    "robots.txt could not be read", str(error), wait=error.wait, site=site
                ) from error
        except FetchError:
            return ""
        await asyncio.sleep(back_off(self._retry_delay, failures + 1))
        return await self._fetch(site, trusted, failures + 1)
