"""The embedded run, through the real crawler and the shipped models."""

import json
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from pipelines.errors import KaimuError
from store.database import open_store, utc_now
from store.nodes import report_in
from store.runs import last_runs, set_paused
from store.schema.crawl import urls
from store.schema.places import places
from tests.support.cluster import KAIMU, broken_limits, findings, kaimu
from tests.support.servers import free_port, wait_until
from tests.support.shop_web import shop_names
from workers.running import run_to_end
from workers.settings import load_settings


def settings_for(web, location, **more):
    return load_settings(
        **{"store": location, "feeds": web.feeds, "only_net": ["127.0.0.0/8"], "delay": 0, **more}
    )


def names_in(location):
    with open_store(location) as store, store.read() as connection:
        return sorted(connection.scalars(select(places.c.name).where(places.c.state == "verified")))


def test_a_run_finds_every_shop_and_the_next_adds_only_what_is_new(serve_shops, store_location):
    web, reports = serve_shops(12), []
    first = run_to_end(settings_for(web, store_location), on_progress=reports.append)
    assert (first.state, first.new_places, first.counts["mined"]) == ("finished", 12, 12)
    assert reports[0].state == "running"
    web.posts = 14
    second = run_to_end(settings_for(web, store_location))
    assert (second.new_places, second.counts["pages"]) == (2, 2)
    assert names_in(store_location) == shop_names(14)
    assert len(web.fetched_posts()) == 14


def test_the_command_reports_what_it_found_and_remine_keeps_it(serve_shops, tmp_path):
    web, path = serve_shops(6), tmp_path / "t.db"
    result = kaimu("run", *web.flags, f"--feed={web.sites[0]}/gone.xml", "--delay", 0, "--store", path)
    assert result.returncode == 0, result.stderr
    assert "6  new places" in result.stdout and "gone.xml" in result.stdout and "404" in result.stdout
    before = findings(path)
    again = kaimu("remine", "--all", "--store", path)
    assert "Pages mined again: 6. Places: no change" in again.stdout
    assert findings(path) == before
    status = json.loads(kaimu("status", "--json", "--store", path).stdout)
    assert (status["healthy"], status["runs"][0]["counts"]["mined"]) == (True, 6)
    assert {name: queue["depth"] for name, queue in status["queues"].items()} == {
        "crawl": 0,
        "extract": 0,
        "verify": 0,
    }


def test_a_run_whose_sources_all_fail_says_why(tmp_path):
    dead = f"http://127.0.0.1:{free_port()}"
    flags = ["--city", "台北市", "--searxng", dead, "--only-net", "127.0.0.0/8", "--search-delay", 0]
    result = kaimu("run", *flags, "--store", tmp_path / "t.db", retry_delay=0)
    assert result.returncode == 1
    assert "every source failed" in result.stderr and "could not connect" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_mistyped_city_is_refused_before_a_store_is_made(serve_shops, tmp_path):
    with pytest.raises(KaimuError, match=r"[台臺]北市"):
        run_to_end(settings_for(serve_shops(1), tmp_path / "t.db", cities=["台北巿政"]))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_next_run_carries_on_after(stop, status, serve_shops, tmp_path):
    web, path = serve_shops(60), tmp_path / "t.db"
    command = [*KAIMU, "run", *web.flags, "--delay", "0.01", "--store", path]
    with web.holding_posts_from(30), subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        wait_until(lambda: len(web.fetched_posts()) >= 6)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert run_to_end(settings_for(web, path)).state == "finished"
    assert names_in(path) == shop_names(60)
    assert len(web.fetched_posts()) <= 60 + len(web.sites)
    with open_store(path) as store, store.read() as connection:
        assert [run.state for run in last_runs(connection, 5)] == ["finished", "interrupted"]


def test_two_runs_at_once_take_turns_and_keep_the_delay(serve_shops, tmp_path):
    web = serve_shops(8, sites=1)
    settings = settings_for(web, tmp_path / "t.db", delay=0.05)
    with ThreadPoolExecutor() as pool:
        summaries = list(pool.map(run_to_end, [settings, settings]))
    assert sorted(summary.new_places for summary in summaries) == [0, 8]
    assert broken_limits(web.log, delay=0.05) == []


def test_a_paused_run_holds_no_url_and_carries_on_when_resumed(serve_shops, sqlite_store):
    web = serve_shops(20)

    def count_urls(state):
        with sqlite_store.read() as connection:
            return connection.scalar(select(func.count()).where(urls.c.state == state))

    with ThreadPoolExecutor() as pool:
        with web.holding_posts_from(10):
            running = pool.submit(run_to_end, settings_for(web, sqlite_store.location))
            wait_until(web.fetched_posts)
            with sqlite_store.write() as connection:
                assert set_paused(connection, True)
            wait_until(lambda: not count_urls("leased"))
        left = count_urls("queued")
        with sqlite_store.write() as connection:
            set_paused(connection, False)
        assert left and running.result().new_places == 20


def test_a_run_ends_at_its_deadline(serve_shops, tmp_path):
    summary = run_to_end(settings_for(serve_shops(50), tmp_path / "t.db", delay=60, max_run_hours=2 / 3600))
    assert "deadline" in summary.note and summary.counts["pages"] == 0


def test_a_store_that_workers_crawl_into_is_not_run_beside_them(serve_shops, sqlite_store):
    with sqlite_store.write() as connection:
        report_in(connection, "crawler@elsewhere", ["crawl"], 1, utc_now() + timedelta(minutes=5))
    with pytest.raises(KaimuError, match="set `broker`"):
        run_to_end(settings_for(serve_shops(1), sqlite_store.location))


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(serve_shops, tmp_path):
    web, path = serve_shops(40), tmp_path / "t.db"
    open_store(path, create=True).close()
    command = [*KAIMU, "run", *web.flags, "--delay", "0", "--store", path]
    room = path.stat().st_size + 20_000

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert result.returncode == 1
    assert "disk is full" in result.stderr and "Traceback" not in result.stderr
    run_to_end(settings_for(web, path))
    assert names_in(path) == shop_names(40)
