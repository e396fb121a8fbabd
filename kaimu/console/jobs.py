"""Starts work: by leaving it for the cluster or, with no broker, by doing it in a thread."""

import logging
import threading
from collections.abc import Callable

from crawler.planning import check_settings
from pipelines.errors import KaimuError
from store.database import Store, utc_now
from store.runs import current_run
from workers.lifecycle import begin_run
from workers.logs import Redactor
from workers.running import mine_waiting, run_to_end
from workers.settings import Settings

SECONDS_TO_STOP = 20
BUSY = "a run is in progress already"

logger = logging.getLogger(__name__)


class Jobs:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        #: Why the last job in this process broke off, if it did.
        self.failure: str | None = None

    @property
    def is_busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def start_run(self) -> None:
        check_settings(self._settings)
        if self._settings.broker:
            if not begin_run(self._store, self._settings, utc_now()):
                raise KaimuError(BUSY)
            return
        with self._store.read() as connection:
            is_running = current_run(connection) is not None
        if is_running or not self._start(lambda: run_to_end(self._settings, None, self._stop_if_closing)):
            raise KaimuError(BUSY)

    def mine_waiting(self) -> None:
        """Workers, and a job that is under way, come to the waiting pages by themselves."""
        if not self._settings.broker:
            self._start(lambda: mine_waiting(self._store, self._settings, self._stop_if_closing))

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join(SECONDS_TO_STOP)

    def _start(self, job: Callable[[], object]) -> bool:
        with self._lock:
            if self.is_busy:
                return False
            self.failure = None
            self._thread = threading.Thread(target=self._work, args=(job,), daemon=True)
            self._thread.start()
        return True

    def _work(self, job: Callable[[], object]) -> None:
        try:
            job()
        except KeyboardInterrupt:
            logger.info("stopped; the next run carries on from here")
        except Exception as error:
            logger.error("%s", error, exc_info=not isinstance(error, KaimuError))
            self.failure = Redactor(self._settings)(str(error))

    def _stop_if_closing(self, _progress: object) -> None:
        """Ctrl-C reaches only the main thread, so it is passed on here."""
        if self._closing.is_set():
            raise KeyboardInterrupt
