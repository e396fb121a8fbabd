import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from pipelines.records import RawPage
from store.database import utc_now
from store.pages import FetchedPage, save_pages
from store.runs import finish_run, get_run, last_runs, mark_crawled, mark_seeded
from store.schema.work import page_bodies
from tests.support.cluster import KAIMU, environment, exported_names
from tests.support.servers import wait_until
from tests.support.shop_web import post, shop, shop_names
from workers.daily_export import write_exports
from workers.lifecycle import GRACE, begin_run, settle
from workers.running import mine_waiting
from workers.schedule import Scheduler, begin_daily_run, due_day
from workers.settings import load_settings

#: 03:00 on 5 October in Taipei.
HOUR = datetime(2026, 10, 4, 19, tzinfo=UTC)


def end(store, run):
    with store.write() as connection:
        finish_run(connection, run.id, "finished", utc_now())


def fetch(store, number, at):
    with store.write() as connection:
        save_pages(
            connection, [FetchedPage(RawPage(f"http://a.example/{number}", post(number).encode()), at)]
        )


@pytest.mark.parametrize(("seconds", "day"), [(-1, "2026-10-04"), (0, "2026-10-05"), (86399, "2026-10-05")])
def test_days_turn_at_the_set_hour_in_taipei(seconds, day):
    assert due_day(HOUR + timedelta(seconds=seconds), load_settings()).isoformat() == day


def test_schedulers_at_once_make_one_run(store):
    with ThreadPoolExecutor(4) as pool:
        started = list(pool.map(lambda _: begin_daily_run(store, load_settings(), HOUR), range(4)))
    (run,) = filter(None, started)
    end(store, run)
    assert begin_daily_run(store, load_settings(), HOUR + timedelta(hours=23)) is None


def test_missed_days_are_caught_up_once_and_runs_never_overlap(store):
    settings, later = load_settings(), HOUR + timedelta(days=4, hours=9)
    first = begin_daily_run(store, settings, HOUR)
    assert begin_daily_run(store, settings, later) is None
    end(store, first)
    end(store, begin_daily_run(store, settings, later))
    assert begin_daily_run(store, settings, later) is None
    with store.read() as connection:
        assert [run.key for run in last_runs(connection, 9)] == ["2026-10-09", "2026-10-05"]


def test_a_run_ends_even_if_no_one_works_on_it(store):
    settings = load_settings()
    run = begin_run(store, settings, HOUR)
    fetch(store, 1, HOUR)
    assert settle(store, settings, run.deadline) == run
    assert settle(store, settings, run.deadline + GRACE) is None
    with store.read() as connection:
        assert get_run(connection, run.id).note == "no crawler took it up before its deadline"


def test_a_run_ends_once_its_pages_are_mined_and_clears_old_bodies(store):
    settings, now = load_settings(keep_bodies_days=30), utc_now()
    run = begin_run(store, settings, now)
    fetch(store, 1, now - timedelta(days=31))
    fetch(store, 2, now)
    with store.write() as connection:
        mark_seeded(connection, run.id, now)
        mark_crawled(connection, run.id, now)
    assert settle(store, settings, now).id == run.id
    mine_waiting(store, settings)
    with store.read() as connection:
        assert get_run(connection, run.id).state == "finished"
        assert connection.scalar(select(func.count()).select_from(page_bodies)) == 1


def test_each_day_exports_all_places_and_its_own_changes(store, tmp_path):
    settings = load_settings(export_folder=tmp_path / "out")
    for day in (0, 1):
        run = begin_daily_run(store, settings, HOUR + timedelta(days=day))
        fetch(store, day, HOUR)
        mine_waiting(store, settings)
        end(store, run)
        write_exports(store, settings)
    table = (tmp_path / "out/places-2026-10-06.csv").read_text(encoding="utf-8")
    changes = (tmp_path / "out/changes-2026-10-06.jsonl").read_text(encoding="utf-8")
    assert shop(0)[0] in table and shop(1)[0] in table
    assert [json.loads(line)["name"] for line in changes.splitlines()] == [shop(1)[0]]


def test_an_export_that_fails_holds_up_no_run_and_is_written_later(sqlite_store, tmp_path, caplog):
    settings = load_settings(export_folder=tmp_path / "out")
    end(sqlite_store, begin_daily_run(sqlite_store, settings, HOUR))
    (tmp_path / "out").write_text("not a folder")
    assert Scheduler(sqlite_store, settings).tick().state == "running"
    assert "cannot write the export" in caplog.text
    (tmp_path / "out").unlink()
    Scheduler(sqlite_store, settings).tick()
    assert (tmp_path / "out/places-2026-10-05.csv").exists()


def test_with_no_broker_the_scheduler_does_the_work_itself(serve_shops, tmp_path):
    web = serve_shops(4)
    variables = environment(feeds=",".join(web.feeds), only_net="127.0.0.0/8", delay=0, log_format="json")
    with subprocess.Popen(
        [*KAIMU, "schedule"], cwd=tmp_path, env=variables, stderr=subprocess.PIPE
    ) as process:
        try:
            wait_until(lambda: list(tmp_path.glob("exports/changes-*")) or process.poll() is not None)
        finally:
            process.terminate()
        log = [json.loads(line)["message"] for line in process.stderr]
    assert process.returncode == 0 and any("run 1 started" in message for message in log)
    assert exported_names(tmp_path / "exports") == shop_names(4)
