"""A process's sign of life in the store."""

import math
import os
import socket
import time
from collections.abc import Sequence
from contextlib import suppress

from store import nodes
from store.database import Store, utc_now
from store.errors import StoreError


def on_this_host(name: str) -> str:
    return f"{name}@{socket.gethostname()}"


def process_name(kind: str) -> str:
    return on_this_host(f"{kind}-{os.getpid()}")


class Presence:
    def __init__(self, store: Store, name: str, roles: Sequence[str], processes: int = 1) -> None:
        self._store, self._name, self._roles, self._processes = store, name, roles, processes
        self._due = -math.inf

    def keep(self) -> None:
        """Report in if it is time to. Call it as often as you like."""
        if time.monotonic() >= self._due:
            with self._store.write() as connection:
                if self._due == -math.inf:
                    # A process of this name that was killed may have left its row, and its start time.
                    nodes.sign_off(connection, self._name)
                nodes.report_in(connection, self._name, self._roles, self._processes, utc_now())
            self._due = time.monotonic() + nodes.HEARTBEAT.total_seconds()

    def close(self) -> None:
        # A stopping worker's timer can still fire.
        self._due = math.inf
        # Silence says the same, a little later.
        with suppress(StoreError), self._store.write() as connection:
            nodes.sign_off(connection, self._name)
