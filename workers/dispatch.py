"""Calls workers to the queues that have work.

A task carries nothing: the worker leases its batch from the store. So a task that is lost is simply sent
again, one that comes twice does no harm, and the broker holds no more tasks than there are processes.
"""

import logging
import math

from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from pipelines.errors import KaimuError
from store import verification_queue
from store.database import Store, utc_now
from store.extraction_queue import count_due
from store.nodes import live_nodes
from store.runs import Run
from workers.broker import SOCKET_SECONDS, connect_celery, task_name
from workers.presence import Presence, process_name
from workers.queues import QUEUES
from workers.settings import Settings

logger = logging.getLogger(__name__)


class Dispatcher:
    rest_seconds = 0.5

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._celery = connect_celery(settings)
        self._redis = Redis.from_url(self._celery.conf.broker_url, socket_timeout=SOCKET_SECONDS)
        self._presence = Presence(store, process_name("schedule"), ["schedule"])
        self._unserved: set[str] = set()
        self._last_run_id: int | None = None

    def advance(self, run: Run | None) -> bool:
        self._presence.keep()
        try:
            for queue, wanted in self._tasks_wanted(run).items():
                for _ in range(wanted and wanted - self._redis.llen(queue)):
                    self._celery.send_task(task_name(queue), retry=False)
        except (RedisError, OperationalError) as error:
            raise KaimuError(f"cannot reach the broker: {error}") from error
        self._last_run_id = run.id if run else None
        return False

    def _tasks_wanted(self, run: Run | None) -> dict[str, int]:
        now = utc_now()
        with self._store.read() as connection:
            nodes = live_nodes(connection, now)
            batches = math.ceil(count_due(connection, now) / self._settings.batch_size)
            listings, _ = verification_queue.pending(connection)
        serving = {queue: [node for node in nodes if queue in node.roles] for queue in QUEUES}
        wanted = {
            "crawl": max(len(serving["crawl"]), 1) if run and run.is_crawling(now) else 0,
            "extract": min(batches, max(sum(node.processes for node in serving["extract"]), 1)),
            # Places are written under one lock, so a second verifier would only wait. Each run calls
            # for one even with nothing queued, since planned openings come due with no new page.
            "verify": int(listings > 0 or (run is not None and run.id != self._last_run_id)),
        }
        self._note_unserved({queue for queue in QUEUES if wanted[queue] and not serving[queue]})
        return wanted

    def _note_unserved(self, queues: set[str]) -> None:
        for queue in sorted(queues - self._unserved):
            logger.warning("waiting for a worker: start one with `kaimu worker --queues %s`", queue)
        self._unserved = queues

    def close(self) -> None:
        self._presence.close()
        self._redis.close()
        self._celery.close()
