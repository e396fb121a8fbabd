"""Keeps requests to one IP address apart, however many host names share it.

A paced address has one request in flight, and its delay runs from the end of that request. However the
network or this process stalls, the server then never sees two arrive closer than the delay.
"""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, field

from crawler.failures import PostponedError, back_off
from crawler.network.shared_pacing import SharedPace
from crawler.settings import CrawlSettings
from store.frontier import PATIENCE

UNPACED_CONNECTIONS = 8
#: So many failures in a row are the server's trouble, and not that of a few pages.
FAILURES_BEFORE_REST = 10
_POLL_SECONDS = 0.02


@dataclass(slots=True)
class Server:
    """What this process knows of one IP address. Times are monotonic."""

    paced: asyncio.Lock = field(default_factory=asyncio.Lock)
    unpaced: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(UNPACED_CONNECTIONS))
    last_request: float = -math.inf
    rest_until: float = -math.inf
    failures: int = 0

    @property
    def rest(self) -> float:
        return max(self.rest_until - time.monotonic(), 0)


class Pacer:
    def __init__(self, settings: CrawlSettings, shared: SharedPace | None) -> None:
        self._settings = settings
        self._shared = shared
        self._servers: defaultdict[str, Server] = defaultdict(Server)
        self._connections = asyncio.Semaphore(settings.concurrent_requests)
        self._started = time.monotonic()
        self._patience = max(PATIENCE.total_seconds(), settings.delay)
        #: Cleared while what has been fetched takes too much memory to fetch more.
        self.has_room = asyncio.Event()
        self.has_room.set()

    @asynccontextmanager
    async def turn(self, address: str, crawl_delay: float) -> AsyncIterator[None]:
        """Wait until a request may go to the address, or raise PostponedError if that is far off."""
        server, delay = self._servers[address], max(self._settings.delay, crawl_delay)
        async with server.paced if delay else server.unpaced:
            await self.has_room.wait()
            while (wait := self._wait_for(server, delay)) > 0:
                await self._sleep(wait)
            async with self._connections, self._shared_turn(address, delay):
                try:
                    yield
                finally:
                    server.last_request = time.monotonic()

    def _shared_turn(self, address: str, delay: float) -> AbstractAsyncContextManager[None]:
        return self._claim(self._shared, address, delay) if self._shared and delay else nullcontext()

    @asynccontextmanager
    async def _claim(self, shared: SharedPace, address: str, delay: float) -> AsyncIterator[None]:
        while (wait := await shared.claim(address, delay)) > 0:
            # Another node's request in flight counts as its worst case, so ask again well before.
            await self._sleep(wait, at_most=max(delay, _POLL_SECONDS))
        try:
            yield
        finally:
            await shared.release(address, self._servers[address].rest)

    def note_success(self, address: str) -> None:
        self._servers[address].failures = 0

    def note_failure(self, address: str, *, retry_after: float = 0, told_to_slow: bool = False) -> float:
        """Rest the address if it asked for that or keeps failing, and return the seconds of rest left."""
        server = self._servers[address]
        resting = server.rest > 0
        # Requests that were in flight together fail together, which is one warning and not several.
        server.failures += 0 if resting else 1
        rounds, remainder = divmod(server.failures, 1 if told_to_slow else FAILURES_BEFORE_REST)
        rest = retry_after or (0 if remainder or resting else back_off(self._settings.retry_delay, rounds))
        server.rest_until = max(server.rest_until, time.monotonic() + rest)
        return server.rest

    def _wait_for(self, server: Server, delay: float) -> float:
        # With no shared record, the process before this one may have sent a request just before it ended.
        first_turn = self._started + (0 if self._shared else min(delay, self._patience))
        return max(server.last_request + delay, server.rest_until, first_turn) - time.monotonic()

    async def _sleep(self, wait: float, at_most: float = math.inf) -> None:
        if wait > self._patience + SharedPace.SLACK_SECONDS:
            raise PostponedError("the site needs a rest", wait=wait)
        await asyncio.sleep(min(wait, at_most))
