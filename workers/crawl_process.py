"""The embedded run's crawler, in a process of its own so that fetching and mining each have a core.

It reads its settings from standard input and stops when that closes, which it does however the parent dies.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from crawler.garbage import rarer_garbage_collection
from pipelines.errors import KaimuError
from store.database import open_store
from store.locks import try_lock
from workers.logs import configure_logging
from workers.settings import Settings

NODE = "embedded"
SECONDS_TO_STOP = 15
NICENESS = 5


class CrawlProcess:
    def __init__(self, settings: Settings) -> None:
        # Not multiprocessing, which would run the caller's script again unless it guards its top level.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            # Ctrl-C goes to the parent alone, which then stops this in good order.
            process_group=0,
        )
        assert self._process.stdin
        pickle.dump(settings, self._process.stdin)
        self._process.stdin.flush()

    def has_ended(self) -> bool:
        """Raises if it ended badly."""
        status = self._process.poll()
        if status is None:
            return False
        complaint = self.stop()
        if status:
            raise KaimuError(complaint or f"the crawler's process ended with status {status}")
        return True

    def stop(self) -> str:
        """Let it save what it has fetched, and return its complaint, if any."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.communicate(timeout=SECONDS_TO_STOP)[0].decode()
        self._process.kill()
        self._process.wait()
        return ""


def _crawl(settings: Settings, stop: threading.Event) -> None:
    from workers.crawling import crawl_shift

    with open_store(settings.store) as store:
        # The crawler of a run that was killed a moment ago may still be saving its pages.
        while not stop.is_set():
            with try_lock(store, "embedded-crawler") as held:
                if held:
                    crawl_shift(store, settings, NODE, stop)
                    return
            stop.wait(0.1)


def _main() -> None:
    # Mining is the slower job, so on a busy machine it goes first.
    os.nice(NICENESS)
    # The store's thread waits this long for the interpreter after each statement, holding the write lock.
    sys.setswitchinterval(0.0005)
    settings, stop = pickle.load(sys.stdin.buffer), threading.Event()

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    threading.Thread(target=stop_with_parent, daemon=True).start()
    configure_logging(settings)
    try:
        with rarer_garbage_collection():
            _crawl(settings, stop)
    except KaimuError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)


if __name__ == "__main__":
    _main()
