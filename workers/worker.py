"""A Celery worker that reports to the store and stops in good order."""

import logging
import os
import warnings
from collections.abc import Sequence
from typing import Any

from celery import Celery, bootsteps, signals

from crawler.planning import check_settings
from store.database import open_store
from store.errors import StoreError
from workers.broker import connect_celery
from workers.logs import configure_logging
from workers.presence import Presence, on_this_host, process_name
from workers.settings import Settings
from workers.tasks import Jobs, register_tasks

logger = logging.getLogger(__name__)


def make_app(settings: Settings) -> Celery:
    app, jobs = connect_celery(settings), Jobs(settings)
    register_tasks(app, jobs, settings)
    signals.celeryd_after_setup.connect(_silence_settled_warning)
    signals.setup_logging.connect(lambda **_: configure_logging(settings), weak=False)
    signals.worker_shutting_down.connect(lambda **_: jobs.stopping.set(), weak=False)
    app.steps["worker"].add(type("Heartbeat", (Heartbeat,), {"settings": settings}))
    return app


def _silence_settled_warning(**_: object) -> None:
    """Celery questions one of our choices at each reconnection, and overrides any earlier filter."""
    warnings.filterwarnings("ignore", r"(?s).*worker_cancel_long_running_tasks_on_connection_loss")


class Heartbeat(bootsteps.StartStopStep):  # type: ignore[misc]
    """Beats on the worker's own event loop, so a worker that has stopped consuming also falls silent."""

    requires = ("celery.worker.components:Pool",)
    settings: Settings

    def create(self, worker: Any) -> None:
        self._store = open_store(self.settings.store, create=True)
        self._store.close()
        queues = list(worker.app.amqp.queues.consume_from)
        self._presence = Presence(self._store, worker.hostname, queues, worker.concurrency)
        logger.info("%s serves %s, on %s", worker.hostname, ", ".join(queues), self._store)

    def start(self, worker: Any) -> None:
        self._beat()

    def register_with_event_loop(self, worker: Any, hub: Any) -> None:
        hub.call_repeatedly(1, self._beat)

    def _beat(self) -> None:
        try:
            self._presence.keep()
        except StoreError as error:
            logger.warning("%s", error)
        finally:
            # This process forks whenever a child dies, and a connection must not cross a fork.
            self._store.close()

    def stop(self, worker: Any) -> None:
        self._presence.close()


def serve(settings: Settings, queues: Sequence[str], processes: int | None, name: str | None) -> int:
    """Work until stopped, and return the exit status. Crawling gets one process, beside those that mine."""
    app = make_app(settings)
    check_settings(settings)
    open_store(settings.store, create=True).close()
    mining = (processes or os.cpu_count() or 1) if "extract" in queues else int("verify" in queues)
    worker = app.Worker(
        hostname=on_this_host(name) if name else process_name("worker"),
        queues=list(queues),
        concurrency=mining + ("crawl" in queues),
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
