from datetime import timedelta

import pytest

from pipelines.mining import Miner
from pipelines.records import RawPage
from store.database import utc_now
from store.extraction_queue import count_waiting, lease_pages, list_set_aside, requeue_set_aside
from store.pages import FetchedPage, save_pages
from store.places import resolving
from store.runs import read_counts, start_run
from tests.support.cluster import findings, kaimu
from tests.support.shop_web import post, shop
from workers import extraction
from workers.extraction import Extractor
from workers.running import mine_waiting
from workers.settings import load_settings


def fetch(store, *bodies):
    now = utc_now()
    with store.write() as connection:
        run = start_run(connection, now, now + timedelta(hours=1))
        raw = [RawPage(f"http://a.example/{number}", body.encode()) for number, body in enumerate(bodies)]
        save_pages(connection, [FetchedPage(page, now, run.id) for page in raw])
    return run


def counts_of(store, run):
    with store.read() as connection:
        return read_counts(connection, run.id)


def test_each_page_is_counted_with_the_reason_it_gave_nothing(store):
    run = fetch(store, post(1) + "\0", "<p>今天天氣很好", "<div>號" * 100_000)
    assert Extractor(store, load_settings(), "one").extract_batch() == 3
    counts = counts_of(store, run)
    assert (counts["mined"], counts["verified"], counts["dropped/mine/no address on the page"]) == (2, 1, 1)
    assert sum(count for name, count in counts.items() if name.startswith("dropped/mine/")) == 2


def test_a_page_in_another_charset_than_it_declares_is_counted_as_such(sqlite_store):
    run = fetch(sqlite_store, "<meta charset=big5>" + post(1))
    Extractor(sqlite_store, load_settings(), "one").extract_batch()
    [reason] = [name for name in counts_of(sqlite_store, run) if name.startswith("dropped/")]
    assert reason.startswith("dropped/mine/written in UTF-8 but read as big5")


def test_a_page_that_keeps_failing_is_set_aside_alone_and_can_be_requeued(sqlite_store, monkeypatch):
    run, mine = fetch(sqlite_store, *map(post, range(5))), Miner.mine

    def mine_all_but_one(miner, batch):
        if any(page.url.endswith("/3") for page in batch):
            raise IndexError("out of bounds")
        return mine(miner, batch)

    monkeypatch.setattr(Miner, "mine", mine_all_but_one)
    monkeypatch.setattr(extraction, "FIRST_RETRY", timedelta(milliseconds=1))
    mine_waiting(sqlite_store, load_settings())
    with sqlite_store.read() as connection:
        (page,) = list_set_aside(connection)
    assert (page.url, page.reason) == ("http://a.example/3", "IndexError: out of bounds")
    assert counts_of(sqlite_store, run)["dropped/mine/set aside after repeated failures"] == 1
    assert len(findings(sqlite_store.location)["places"]) == 4
    assert "1 added" in kaimu("requeue", page.id, store=sqlite_store.location).stdout


def test_a_place_that_cannot_be_verified_holds_up_no_other(store, monkeypatch):
    fetch(store, *map(post, range(3)))
    publish = resolving.publish

    def publish_all_but_one(connection, rows, *rest):
        if any(row["name"] == shop(1)[0] for row in rows.values()):
            raise OverflowError("too long")
        return publish(connection, rows, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(resolving, "publish", publish_all_but_one)
        mine_waiting(store, load_settings())
    assert len(findings(store.location)["places"]) == 2
    with store.write() as connection:
        (page,) = list_set_aside(connection)
        requeue_set_aside(connection, utc_now())
    assert page.url == "http://a.example/1" and page.reason.endswith("OverflowError: too long")
    mine_waiting(store, load_settings())
    assert len(findings(store.location)["places"]) == 3


def test_a_page_is_not_done_unless_its_mentions_are_committed(store, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    fetch(store, post(1), post(2))
    extractor = Extractor(store, load_settings(), "one")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(extraction, "add_counts", interrupt)
        extractor.extract_batch()
    assert not findings(store.location)["mentions"]
    extractor.hand_back()
    assert extractor.extract_batch() == 2
    assert len(findings(store.location)["mentions"]) == 2


def test_the_leases_of_a_killed_run_are_not_waited_out(store):
    fetch(store, post(1), post(2))
    with store.write() as connection:
        lease_pages(connection, "embedded", 9, utc_now(), timedelta(days=365))
    mine_waiting(store, load_settings())
    with store.read() as connection:
        assert count_waiting(connection) == 0
    assert len(findings(store.location)["places"]) == 2
