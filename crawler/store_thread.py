import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

from sqlalchemy import Connection

from crawler.shielding import shield
from store.database import Store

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
        return await self._run(self._store.write(), work)

    async def _run(
        self, transaction: AbstractContextManager[Connection], work: Callable[[Connection], Result]
    ) -> Result:
        def run() -> Result:
            with transaction as connection:
                return work(connection)

        return await shield(asyncio.wrap_future(self._thread.submit(run)))

    def close(self) -> None:
        self._thread.shutdown()
