import json
from datetime import timedelta

import pytest

from pipelines.records import RawPage
from store import frontier, quota
from store.database import utc_now
from store.nodes import SILENCE_OF_THE_DEAD, report_in
from store.pages import FetchedPage, save_pages
from store.runs import finish_run, set_paused
from tests.support.cluster import kaimu
from workers.lifecycle import begin_run
from workers.presence import Presence
from workers.settings import load_settings
from workers.status import read_status

NOW = utc_now()


def fetch(store, seconds_ago):
    with store.write() as connection:
        save_pages(
            connection, [FetchedPage(RawPage("http://a.example/", b""), NOW - timedelta(seconds=seconds_ago))]
        )


def staff(store, *roles, at=NOW):
    with store.write() as connection:
        for role in roles:
            report_in(connection, f"{role}@host", [role], 1, at)


def status_of(store, **settings):
    return read_status(store, load_settings(**settings), NOW)


@pytest.mark.parametrize(
    ("roles", "age", "cause"),
    [
        ([], 5, "it has work and no worker"),
        (["extract"], 5, "no scheduler is handing out its work"),
        (["extract", "schedule"], 5, None),
        (["extract", "schedule"], 1200, "its workers have finished nothing for 20 minutes"),
    ],
)
def test_a_queue_shows_its_depth_age_and_why_it_is_stalled(store, roles, age, cause):
    fetch(store, age)
    staff(store, *roles)
    status = status_of(store)
    queue = status.queues["extract"]
    assert (queue.depth, queue.oldest_seconds, queue.stalled, status.healthy) == (1, age, cause, not cause)


def test_a_silent_worker_does_not_count(store):
    staff(store, "extract", at=NOW - 2 * SILENCE_OF_THE_DEAD)
    assert status_of(store).workers == []


def test_a_restarted_worker_is_up_since_its_restart_and_stays_gone_once_stopped(store):
    started = utc_now()
    with store.write() as connection:
        report_in(connection, "miner", ["extract"], 1, started - timedelta(days=1))
    presence = Presence(store, "miner", ["extract"])
    presence.keep()
    assert read_status(store, load_settings(), utc_now()).workers[0].started_at >= started
    presence = Presence(store, "miner", ["extract"])
    presence.close()
    presence.keep()
    assert read_status(store, load_settings(), utc_now()).workers == []


def test_urls_wait_without_a_stall_in_a_pause_and_between_runs(store):
    run = begin_run(store, load_settings(), NOW)
    with store.write() as connection:
        frontier.enqueue(
            connection, "page", [frontier.Link("http://a.example/")], frontier.Origin(run.id, "a"), NOW
        )
    assert status_of(store).problems == ["The crawl queue is stalled: it has work and no worker."]
    with store.write() as connection:
        set_paused(connection, True)
    assert status_of(store).healthy
    with store.write() as connection:
        finish_run(connection, run.id, "finished", NOW)
    status = status_of(store)
    assert (status.healthy, status.queues["crawl"].depth) == (True, 1)
    assert status.warnings == [f"Run {run.id} found no new place."]


def test_quota_left_and_cool_offs_are_shown(store):
    allowance = quota.Allowance("search.example", "10.0.0.7", 50, timedelta())
    with store.write() as connection:
        quota.spend_quota(connection, allowance, NOW)
        quota.cool_off(connection, allowance, NOW + timedelta(hours=1), "HTTP 429")
    status = status_of(store)
    assert [(each.used, each.left) for each in status.quotas] == [(1, 49)]
    assert status.warnings == ["search.example is cooling off for 10.0.0.7: HTTP 429."]


def test_a_broker_that_is_down_is_a_problem(sqlite_store, redis_server):
    assert status_of(sqlite_store, broker=redis_server.url).healthy
    redis_server.stop()
    assert "broker does not answer" in status_of(sqlite_store, broker=redis_server.url).problems[0]


def test_the_command_exits_with_1_when_work_is_stalled(sqlite_store):
    fetch(sqlite_store, 5)
    text, data = (kaimu("status", *flags, store=sqlite_store.location) for flags in ([], ["--json"]))
    assert (text.returncode, data.returncode) == (1, 1)
    assert "extract queue is stalled" in text.stdout
    assert list(json.loads(data.stdout)["queues"]) == ["crawl", "extract", "verify"]
