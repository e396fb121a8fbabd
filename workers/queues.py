"""The three queues as the store has them. The broker holds only calls to come and look."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Column, Connection, func, select

from pipelines.errors import KaimuError
from store import extraction_queue, frontier, verification_queue
from store.runs import current_run, last_counted
from store.schema.places import changes
from store.schema.work import pages
from workers.settings import nearest

QUEUES = ("crawl", "extract", "verify")


@dataclass(frozen=True, slots=True)
class Queue:
    #: URLs, pages or listings, with those that a worker holds.
    depth: int
    oldest: datetime | None
    last_progress: datetime | None
    #: Pages stored, pages mined or places changed in the last minute.
    per_minute: int


def read_queues(connection: Connection, now: datetime) -> dict[str, Queue]:
    def latest(column: Column[datetime]) -> datetime | None:
        return connection.scalar(select(func.max(column)))

    def rate(column: Column[datetime]) -> int:
        return connection.execute(
            select(func.count()).where(column > now - timedelta(minutes=1))
        ).scalar_one()

    urls, run = frontier.pending(connection, now), current_run(connection)
    # A crawl that meets only refusals and unchanged pages stores nothing, but does count them.
    crawled = (last_counted(connection, run.id) or run.started_at) if run else latest(pages.c.fetched_at)
    waiting = extraction_queue.count_waiting(connection), extraction_queue.oldest_waiting(connection)
    return {
        "crawl": Queue(*urls, crawled, rate(pages.c.fetched_at)),
        "extract": Queue(*waiting, latest(pages.c.mined_at), rate(pages.c.mined_at)),
        "verify": Queue(
            *verification_queue.pending(connection), latest(changes.c.changed_at), rate(changes.c.changed_at)
        ),
    }


def unfinished_mining(connection: Connection) -> int:
    """Call it in a read transaction: work moves from one queue to the next between two snapshots."""
    return extraction_queue.count_waiting(connection) + verification_queue.pending(connection)[0]


def parse_queues(lists: Sequence[str]) -> list[str]:
    """The queues named in these comma-separated lists, or all if none is."""
    named = {name.strip().lower() for names in lists for name in names.split(",")} - {""}
    if unknown := named.difference(QUEUES):
        raise KaimuError(
            f"there is no queue `{min(unknown)}`; did you mean `{nearest(min(unknown), QUEUES)}`?"
        )
    return [queue for queue in QUEUES if queue in named or not named]
