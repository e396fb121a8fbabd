from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from pipelines.records import RawPage
from store import extraction_queue as queue
from store.pages import FetchedPage, expire_bodies, load_bodies, save_pages

NOW = datetime(2026, 10, 5, 4, tzinfo=UTC)
LEASE = timedelta(minutes=2)


@pytest.fixture
def connection(store):
    with store.write() as opened:
        yield opened


def save(connection, *names, body=b"<p>text", at=NOW):
    return save_pages(
        connection, [FetchedPage(RawPage(f"http://a.example/{name}", body), at) for name in names]
    )


def lease(connection, owner="one", at=NOW, limit=10):
    return queue.lease_pages(connection, owner, limit, at, LEASE)


def finish(connection, batch, owner="one", version="v1"):
    return queue.finish_pages(connection, owner, [page.id for page in batch], version, NOW)


def test_a_page_comes_back_as_it_was_fetched(connection):
    raw = RawPage("http://a.example/" + "長" * 5000, bytes(range(256)) * 9, "text/html; charset=big5")
    save_pages(connection, [FetchedPage(raw, NOW)])
    assert [(page.raw, page.fetched_at) for page in lease(connection)] == [(raw, NOW)]


def test_only_a_changed_body_is_mined_again_and_keeps_its_id(connection):
    assert save(connection, "a", "a") == 1
    (first,) = lease(connection)
    finish(connection, [first])
    assert (save(connection, "a"), lease(connection)) == (0, [])
    assert save(connection, "a", body=b"edited") == 1
    assert [(page.id, page.raw.body, page.mined_before) for page in lease(connection)] == [
        (first.id, b"edited", False)
    ]


def test_a_page_fetched_anew_while_leased_is_not_finished_with_its_old_body(connection):
    save(connection, "a")
    stale = lease(connection)
    save(connection, "a", body=b"edited")
    assert finish(connection, stale) == set()
    assert queue.count_waiting(connection) == 1


def test_a_lease_that_runs_out_passes_to_another_worker(connection):
    save(connection, "a")
    slow = lease(connection)
    assert lease(connection, "two", NOW + LEASE / 2) == []
    taken = lease(connection, "two", NOW + LEASE)
    assert finish(connection, slow) == set()
    assert finish(connection, taken, "two") == {slow[0].id}


def test_a_page_that_keeps_killing_workers_is_set_aside_alone_and_can_be_requeued(connection):
    save(connection, "a", "poison", "c")
    now, survivors = NOW, []
    for _ in range(queue.MAX_ATTEMPTS):
        while batch := lease(connection, at=now):
            if not any("poison" in page.raw.url for page in batch):
                survivors += finish(connection, batch)
        assert queue.set_aside_exhausted(connection, now) == []
        now += LEASE
    assert lease(connection, at=now) == []
    assert len(queue.set_aside_exhausted(connection, now)) == 1
    (page,) = queue.list_set_aside(connection)
    assert (page.url, page.reason, len(survivors)) == ("http://a.example/poison", queue.WORKER_LOST, 2)
    assert queue.requeue_set_aside(connection, now, [page.id + 99]) == 0
    assert queue.requeue_set_aside(connection, now) == 1
    assert [(again.id, again.attempts) for again in lease(connection, at=now)] == [(page.id, 1)]


def test_orderly_stops_cost_no_attempt(connection):
    save(connection, "a", "b")
    for _ in range(queue.MAX_ATTEMPTS + 1):
        assert len(lease(connection)) == 2
        queue.release_pages(connection, "one", NOW, blameless=True)


def test_a_failed_page_waits_out_its_back_off(connection):
    save(connection, "a")
    (page,) = lease(connection)
    queue.retry_page(connection, "one", page.id, "ValueError", NOW + timedelta(seconds=4))
    assert (queue.count_due(connection, NOW), queue.count_waiting(connection)) == (0, 1)
    assert [again.attempts for again in lease(connection, at=NOW + timedelta(seconds=4))] == [2]


def test_a_batch_is_bounded_in_bytes(connection):
    save(connection, "a", "b", "c", body=bytes(queue.MAX_BATCH_BYTES // 2))
    assert [len(lease(connection)), len(lease(connection))] == [2, 1]


def test_old_bodies_go_once_mined_and_the_rest_can_be_mined_again(connection):
    save(connection, "old", at=NOW - timedelta(days=9))
    save(connection, "new")
    old, new = batch = lease(connection)
    assert expire_bodies(connection, NOW) == 0
    finish(connection, batch)
    assert expire_bodies(connection, NOW) == 1
    assert list(load_bodies(connection, [old.id, new.id])) == [new.id]
    assert queue.requeue_mined(connection, NOW, except_version="v1") == 0
    assert queue.requeue_mined(connection, NOW, except_version="v2") == 1
    assert [(page.id, page.mined_before) for page in lease(connection)] == [(new.id, True)]


def test_workers_at_once_never_share_a_page(store):
    with store.write() as connection:
        save(connection, *range(120))

    def drain(owner):
        taken = []
        while True:
            with store.write() as connection:
                batch = lease(connection, owner, limit=7)
            if not batch:
                return taken
            taken += [page.id for page in batch]

    with ThreadPoolExecutor(4) as pool:
        taken = [page_id for ids in pool.map(drain, "abcd") for page_id in ids]
    assert len(taken) == len(set(taken)) == 120
