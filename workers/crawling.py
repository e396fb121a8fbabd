"""The crawl job: one node's shift on the run in progress."""

import math

from crawler.crawl import Flag, crawl
from store import frontier
from store.database import Store, utc_now
from store.nodes import live_nodes, mark_node_crawled
from store.runs import Run, current_run, mark_crawled
from workers.settings import Settings


def crawl_shift(store: Store, settings: Settings, node: str, stop: Flag, seconds: float = math.inf) -> None:
    """Crawl until nothing is left, the run is paused or over, `stop` is set or the seconds are up.

    A node must work one shift at a time, since its leases are in its name.
    """
    now = utc_now()
    with store.write() as connection:
        run = current_run(connection)
        if run is None or not run.is_crawling(now):
            return
        # Any that are held now were left by a shift that died.
        frontier.release_leases(connection, node, now)
        has_searched = any(
            each.name == node and each.crawled_run_id == run.id for each in live_nodes(connection, now)
        )
        is_idle = has_searched and frontier.is_drained(connection, now)
    seconds = min(seconds, (run.deadline - now).total_seconds())
    planned = settings.with_plan(run.plan)
    if is_idle or crawl(store, planned, run.id, node, redis_url=settings.broker, seconds=seconds, stop=stop):
        _report_finished(store, run, node)


def _report_finished(store: Store, run: Run, node: str) -> None:
    """The last crawler to finish ends the crawl."""
    now = utc_now()
    with store.write() as connection:
        mark_node_crawled(connection, node, run.id)
        crawlers = [each for each in live_nodes(connection, now) if "crawl" in each.roles]
        if all(each.crawled_run_id == run.id for each in crawlers) and frontier.is_drained(connection, now):
            mark_crawled(connection, run.id, now)
