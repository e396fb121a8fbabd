"""The health check, the metrics, their alert rules, and Flower."""

import os
import re
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx

from store.database import open_store
from tests.console.serving import texts
from tests.support.cluster import Cluster
from tests.support.servers import find_program, free_port, wait_until

RULES = Path(__file__).parents[2] / "deploy" / "alerts.yml"


def promtool(*arguments, given=None):
    command = [find_program("promtool", "prometheus"), *arguments]
    done = subprocess.run(command, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_alert_rules_fire_when_they_should():
    promtool("check", "rules", RULES)
    promtool("test", "rules", Path(__file__).with_name("alert_cases.yml"))


def test_a_store_that_is_down_is_reported_until_it_is_back(serve, postgres_server, postgres_url):
    with open_store(postgres_url, create=True) as store:
        visitor = serve(store)
    postgres_server.stop()
    try:
        for path in ("/health", "/", "/places", "/download/csv", "/api/v1/places"):
            assert visitor.get(path).status_code == 503, path
        assert "kaimu_store_up 0" in visitor.get("/metrics").text
    finally:
        postgres_server.start()
    assert visitor.get("/health").status_code == 200
    wait_until(lambda: visitor.get("/").is_success)


def test_the_console_and_flower_watch_a_cluster(serve, shops, redis_server, tmp_path):
    sources = {"searxng": shops.searxng, "cities": "台北市", "only_net": "127.0.0.0/8", "daily_searches": 1}
    port = free_port()

    def flower(path):
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/{path}", timeout=30).json()
        return {}

    with closing(
        Cluster(tmp_path, str(tmp_path / "kaimu.db"), redis_server.url, **sources, delay=0)
    ) as cluster:
        celery = [sys.executable, "-m", "celery", "-A", "workers.app"]
        cluster.add("flower", "flower", "--address=127.0.0.1", f"--port={port}", program=celery)
        cluster.add_worker("all", "crawl,extract,verify")
        cluster.add("scheduler", "schedule")
        visitor = serve(cluster.store, broker=redis_server.url)
        wait_until(lambda: visitor.page("/").select("#runs .finished"), interval=0.5)
        (worker,) = wait_until(lambda: flower("workers?json=1").get("data"), interval=0.5)
        assert worker["status"] and f"{worker['hostname']}crawl" in visitor.page("/").text

        # Flower asks for task events only every few seconds, and the run may be over sooner.
        control = [*celery, "control", "enable_events", "--timeout=20", f"--destination={worker['hostname']}"]
        subprocess.run(control, env=os.environ | {"KAIMU_BROKER": redis_server.url}, check=True)
        visitor.press(visitor.page("/"), "Start a run")
        wait_until(lambda: len(visitor.page("/").select("#runs .finished")) == 2, interval=0.5)
        wait_until(lambda: flower("workers?json=1")["data"][0].get("task-succeeded"), interval=0.5)

        metrics = visitor.get("/metrics").text
        promtool("check", "metrics", given=metrics)
        served = set(re.findall(r"^kaimu_\w+", metrics, re.MULTILINE))
        assert set(re.findall(r"kaimu_\w+", RULES.read_text())) <= served
        redis_server.stop()
        assert "kaimu_broker_up 0" in visitor.get("/metrics").text
        assert any("broker does not answer" in each for each in texts(visitor.page("/"), "#notices .problem"))
