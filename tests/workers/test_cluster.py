"""Real workers, schedulers, Redis and PostgreSQL. benchmarks/faults.py is the long form."""

import json
import sys
from contextlib import closing

import pytest

from pipelines.errors import KaimuError
from pipelines.records import RawPage
from store.database import utc_now
from store.extraction_queue import WORKER_LOST, count_waiting, list_set_aside
from store.pages import FetchedPage, save_pages
from tests.support.cluster import Cluster, broken_limits, exported_names, findings, kaimu
from tests.support.faults import Faults
from tests.support.servers import wait_until
from tests.support.shop_web import post, shop_names
from workers.queues import QUEUES, parse_queues
from workers.running import run_to_end
from workers.settings import load_settings

SHORT_FORM = ["miner", "redis flush", "crawler", "scheduler", "redis restart", "postgres restart"]
FRAGILE_KAIMU = """
import os
from kaimu.cli import main
from pipelines.mining import Miner

mine = Miner.mine
def mine_or_die(miner, batch):
    return os._exit(9) if any(page.url.endswith("/2") for page in batch) else mine(miner, batch)
Miner.mine = mine_or_die
main()
"""


def test_a_mistyped_queue_names_the_nearest():
    assert parse_queues(["verify, Crawl"]) == ["crawl", "verify"]
    with pytest.raises(KaimuError, match="did you mean `extract`"):
        parse_queues(["extraction"])


def test_a_scheduled_run_comes_through_faults_whole(serve_shops, postgres_server, redis_server, tmp_path):
    web = serve_shops(100)
    sources = {"feeds": ",".join(web.feeds), "only_net": "127.0.0.0/8", "cities": "台北市"}
    limits = {"delay": 0.15, "search_delay": 0.3, "daily_searches": 3}
    location = postgres_server.new_database()
    settings = {**sources, **limits, "searxng": web.searxng, "lease_seconds": 3, "log_format": "json"}
    with closing(Cluster(tmp_path, location, redis_server.url, **settings)) as cluster:
        faults = Faults(cluster, postgres_server, redis_server, miners=1)
        run = faults.run_through(SHORT_FORM, pages=60, seconds=400)
    assert (run.id, run.state, run.note, faults.made) == (1, "finished", None, SHORT_FORM)
    assert broken_limits(web.log, **limits) == []
    assert {request["client"] for request in web.log if "/search" in request["path"]} == set(Faults.ADDRESSES)
    log = [json.loads(line) for line in cluster.log_path.read_text().splitlines()]
    assert [entry for entry in log if "DeprecationWarning" in entry["message"]] == []

    run_to_end(load_settings(**sources, delay=0, store=tmp_path / "clean.db"))
    assert findings(location) == findings(tmp_path / "clean.db")
    assert exported_names(tmp_path / "exports") == shop_names(100)


def test_a_run_by_hand_waits_for_extraction_and_workers_stop_cleanly(
    serve_shops, postgres_url, redis_server, tmp_path
):
    web = serve_shops(100)

    def backlog():
        with cluster.store.read() as connection:
            return count_waiting(connection)

    with closing(Cluster(tmp_path, postgres_url, redis_server.url, max_backlog=5)) as cluster:
        cluster.add_worker("crawler", "crawl")
        cluster.add("run", "run", *web.flags, "--delay", "0.01")
        wait_until(lambda: backlog() >= 5)
        status = kaimu("status", **cluster.settings)
        assert (
            status.returncode == 1 and "extract queue is stalled: it has work and no worker" in status.stdout
        )
        assert kaimu("alive", **cluster.settings).returncode == 0
        assert len(web.fetched_posts()) < 100
        assert all(redis_server.client.llen(queue) <= 1 for queue in QUEUES)

        cluster.add_worker("miner", "extract,verify")
        assert cluster.processes["run"].wait(300) == 0
        for name in ("crawler", "miner"):
            cluster.processes[name].terminate()
        assert [process.wait(60) for process in cluster.processes.values()] == [0, 0, 0]
        assert not cluster.has_workers(1)
    assert len(findings(postgres_url)["places"]) == 100


def test_a_page_that_kills_its_process_is_set_aside_and_the_rest_are_mined(
    postgres_url, redis_server, tmp_path
):
    with closing(Cluster(tmp_path, postgres_url, redis_server.url, lease_seconds=1)) as cluster:
        pages = [RawPage(f"http://a.example/{number}", post(number).encode()) for number in range(4)]
        with cluster.store.write() as connection:
            save_pages(connection, [FetchedPage(page, utc_now()) for page in pages])
        cluster.add_worker("miner", "extract,verify", program=[sys.executable, "-c", FRAGILE_KAIMU])
        cluster.add("remine", "remine")
        assert cluster.processes["remine"].wait(300) == 0
        with cluster.store.read() as connection:
            assert [(page.url, page.reason) for page in list_set_aside(connection)] == [
                (pages[2].url, WORKER_LOST)
            ]
    assert len(findings(postgres_url)["places"]) == 3
