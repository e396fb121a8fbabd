import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TypeVar

from sqlalchemy import Connection

from crawler.shielding import shield
from store.database import Store

#: The longest that the event loop stands still for one transaction.
_LONGEST_PAUSE = 0.25

Result = TypeVar("Result")


class StoreThread:
    """Runs transactions in order, off the event loop, so that a busy store times no download out."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "store")

    async def read(self, work: Callable[[Connection], Result]) -> Result:
        return await self._run(self._store.read(), work)

    async def write(self, work: Callable[[Connection], Result]) -> Result:
        """Commits even if the caller is cancelled meanwhile."""
        return await self._run(self._writing(asyncio.get_running_loop()), work)

    @contextmanager
    def _writing(self, loop: asyncio.AbstractEventLoop) -> Iterator[Connection]:
        """The loop pauses while this holds SQLite's one write lock, for which the miner may be waiting.

        The driver gives up the interpreter at every row, and a busy loop would keep it each time.
        """
        done = threading.Event()
        with self._store.write() as connection:
            if self._store.path:
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(done.wait, _LONGEST_PAUSE)
            try:
                yield connection
            finally:
                done.set()

    async def _run(
        self, transaction: AbstractContextManager[Connection], work: Callable[[Connection], Result]
    ) -> Result:
        def run() -> Result:
            with transaction as connection:
                return work(connection)

        return await shield(asyncio.wrap_future(self._thread.submit(run)))

    def close(self) -> None:
        self._thread.shutdown()
