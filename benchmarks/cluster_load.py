"""Pages a second with one and two extractors, and what a page costs each part of a cluster. Linux only."""

import os
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.replay import argument_parser, replay_web
from pipelines.pages.archives import read_pages
from store.database import utc_now
from store.pages import FetchedPage, save_pages
from store.runs import set_paused
from tests.support.cluster import Cluster
from tests.support.servers import PostgresServer, RedisServer, wait_until
from workers.lifecycle import begin_run
from workers.queues import unfinished_mining
from workers.settings import Settings

WARM_UP_PAGES = 400
#: Hardly a delay, but it sends every request through Redis as a real one does.
PACED = {"delay": 0.001}
POSTGRES_TOTALS = """
    SELECT xact_commit + xact_rollback AS "transactions",
        tup_inserted + tup_updated + tup_deleted AS "rows written",
        (pg_current_wal_lsn() - '0/0')::float / 1000 AS "log written, kB",
        pg_database_size(datname)::float / 1000 AS "store growth, kB"
    FROM pg_stat_database WHERE datname = current_database()
"""


def cpu_milliseconds(pid):
    """Of a process and all its descendants, living or not."""
    with suppress(FileNotFoundError, ProcessLookupError):
        ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return 1000 * ticks / os.sysconf("SC_CLK_TCK") + sum(map(cpu_milliseconds, children))
    return 0


def totals(cluster, postgres, redis):
    found = Counter()
    for name, process in {
        **cluster.processes,
        "PostgreSQL": postgres.process,
        "Redis": redis.process,
    }.items():
        found[f"CPU ms, {name.rstrip('01')}"] += cpu_milliseconds(process.pid)
    with cluster.store.read() as connection:
        found.update(dict(connection.exec_driver_sql(POSTGRES_TOTALS).one()._mapping))
    found["Redis commands"] = redis.client.info("stats")["total_commands_processed"]
    return found


def mine_backlog(cluster, pages):
    with cluster.store.write() as connection:
        save_pages(connection, [FetchedPage(page, utc_now()) for page in pages])

    def is_done():
        with cluster.store.read() as connection:
            return not unfinished_mining(connection)

    started = time.perf_counter()
    wait_until(is_done, 900, interval=0.25)
    return time.perf_counter() - started


def crawl_feeds(cluster):
    with cluster.store.write() as connection:
        set_paused(connection, False)
    started = time.perf_counter()
    wait_until(lambda: cluster.progress()[0].finished_at, 900, interval=0.25)
    return time.perf_counter() - started


def trial(web, pages, miners, crawling):
    """Pages a second, and each cost for one page. The workers have loaded their models beforehand."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(PostgresServer(fsync="on")) as postgres,
        closing(RedisServer()) as redis,
        closing(Cluster(Path(folder), postgres.new_database(), redis.url, **PACED, **web.sources)) as cluster,
    ):
        # A paused run keeps the scheduler from starting one of its own.
        begin_run(cluster.store, Settings(), utc_now())
        with cluster.store.write() as connection:
            set_paused(connection, True)
        cluster.add_worker("crawler", "crawl")
        cluster.add_worker("verifier", "verify")
        for number in range(miners):
            cluster.add_worker(f"extractor{number}", "extract")
        wait_until(lambda: cluster.has_workers(miners + 2))
        cluster.add("scheduler", "schedule")
        mine_backlog(cluster, pages[:WARM_UP_PAGES])
        before = totals(cluster, postgres, redis)
        count = web.pages if crawling else len(pages) - WARM_UP_PAGES
        seconds = crawl_feeds(cluster) if crawling else mine_backlog(cluster, pages[WARM_UP_PAGES:])
        costs = totals(cluster, postgres, redis) - before
    return {"pages a second": count / seconds} | {name: cost / count for name, cost in costs.items()}


def main():
    arguments = argument_parser(__doc__).parse_args()
    pages = list(read_pages(arguments.data / "web" / arguments.warc))
    with replay_web(arguments) as web:
        columns = {
            f"{kind}, {miners}": trial(web, pages, miners, kind == "whole run")
            for kind in ("whole run", "backlog")
            for miners in (1, 2)
        }
    print(f"{'for each page; work, extractors':32}", *(f"{name:>14}" for name in columns))
    for row in columns["whole run, 1"]:
        print(f"{row:32}", *(f"{column.get(row, 0):14.2f}" for column in columns.values()))


if __name__ == "__main__":
    main()
