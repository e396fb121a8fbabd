"""Figures that take long to count in a large store, and so are counted while no one waits."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

from sqlalchemy import Connection

from store.database import Store

#: A count that takes less is made afresh for every request.
QUICK_SECONDS = 0.05
#: A slower one rests this many times as long as it took, which bounds the load on the store.
REST = 20

Value = TypeVar("Value")


class Snapshot(Generic[Value]):
    def __init__(self, store: Store, read: Callable[[Connection], Value], background: Executor) -> None:
        self._store, self._read, self._background = store, read, background
        self._lock = threading.Lock()
        self._seconds, self._rests_until = 0.0, 0.0
        self._shown = self._latest = self._start()

    @property
    def is_ready(self) -> bool:
        return self._shown.done()

    def get(self) -> Value:
        """Waits only for a quick count, or where there is no earlier one to show."""
        with self._lock:
            if self._latest.done():
                self._shown = self._latest
                must_wait = self._seconds < QUICK_SECONDS or self._shown.exception() is not None
                if must_wait or time.monotonic() >= self._rests_until:
                    self._latest = self._start()
                if must_wait:
                    self._shown = self._latest
            shown = self._shown
        return shown.result()

    def _start(self) -> Future[Value]:
        return self._background.submit(self._count)

    def _count(self) -> Value:
        started = time.monotonic()
        with self._store.read() as connection:
            value = self._read(connection)
        self._seconds = time.monotonic() - started
        self._rests_until = time.monotonic() + REST * self._seconds
        return value
