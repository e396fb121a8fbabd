from datetime import timedelta

from sqlalchemy import update

from pipelines.records import RawPage
from store import quota, runs
from store.database import utc_now
from store.pages import FetchedPage, save_pages
from store.schema.work import pages
from store.sites import hold_site
from store.sources import record_outcome
from tests.console.serving import texts
from tests.support.evidence import PlaceTable
from tests.support.servers import wait_until
from tests.support.shop_web import post, shop_names


def notices(visitor, **query):
    return texts(visitor.page("/", **query), "#notices p")


def save_post(connection, fetched_at):
    raw = RawPage("https://blog.example/0", post(0).encode(), "text/html")
    save_pages(connection, [FetchedPage(raw, fetched_at)])


def test_a_run_started_here_fills_the_funnel_and_the_charts(serve, store, shops):
    sources = {"feeds": shops.feeds[:1], "searxng": shops.searxng, "cities": ["台北市"], "max_searches": 1}
    visitor = serve(store, **sources, only_net=["127.0.0.0/8"], delay=0, search_delay=0)
    assert "No run has been made yet" in notices(visitor)[0]
    visitor.press(visitor.page("/"), "Start a run")
    wait_until(lambda: visitor.page("/").select("#runs .finished"), interval=0.5)

    shown = visitor.page("/")
    funnel = dict(zip(texts(shown, "#funnel th"), texts(shown, "#funnel b"), strict=True))
    assert [funnel[step] for step in ("searches", "pages fetched", "addresses", "new places")] == list("1333")
    assert texts(shown, "#funnel td small") == ["−1 already known"]
    assert "1 used" in shown.select_one("#queues").text
    assert shown.select("#notices .good")

    # The charts are counted in the background.
    wait_until(lambda: sum(map(int, texts(visitor.page("/"), "#by-source b"))) == 3, interval=0.5)
    shown = visitor.page("/")
    assert sum(map(int, texts(shown, "#by-day .strong td"))) == 3
    assert "台北市" in texts(shown, "#by-query th.half")[0]


def test_a_run_is_paused_resumed_and_stopped(serve, store):
    with store.write() as connection:
        runs.start_run(connection, utc_now() - timedelta(hours=2), utc_now() + timedelta(hours=1))
    visitor = serve(store)

    def state():
        with store.read() as connection:
            (run,) = runs.last_runs(connection, 2)
        return run.state, run.paused

    shown = visitor.press(visitor.page("/"), "Pause")
    assert state() == ("running", True) and "paused" in texts(shown, "#notices")[0]
    shown = visitor.press(shown, "Resume")
    assert state() == ("running", False) and "over an hour with no new place" in notices(visitor)[-1]
    visitor.press(shown, "Stop")
    assert state() == ("interrupted", False)
    assert notices(visitor) == [
        "Run 1 was interrupted, and found no new place. It came to nothing at “searches or listings”."
    ]
    assert texts(visitor.press(shown, "Pause"), "#fault") == ["no run is in progress"]


def test_a_stalled_queue_is_said_at_the_top(serve, store):
    with store.write() as connection:
        save_post(connection, utc_now() - timedelta(hours=3))
    visitor = serve(store)
    assert "extract stalled 1 3 h 0 0" in texts(visitor.page("/"), "#queues tr")
    assert notices(visitor)[0].startswith("The extract queue is stalled: it has work and no worker. Stop")
    assert notices(visitor, lang="zh")[0].startswith("擷取佇列停滯：有工作，卻沒有工作節點。 若")
    assert 'kaimu_queue_stalled{queue="extract"} 1' in visitor.get("/metrics").text


def test_blocked_sources_and_a_day_with_no_yield_are_explained(serve, store):
    now, allowance = utc_now(), quota.Allowance("https://search.example", "192.0.2.7", 500, timedelta(0))
    then, later = now - timedelta(hours=30), now + timedelta(hours=1)
    with store.write() as connection:
        run = runs.start_run(connection, then, now)
        counts = {"listings": 1, "urls": 9, "dropped/fetch/forbidden by robots.txt": 9}
        runs.add_counts(connection, run.id, counts)
        record_outcome(connection, run.id, "board", "HTTP 403")
        runs.finish_run(connection, run.id, "finished", then)
        quota.spend_quota(connection, allowance, now)
        quota.cool_off(connection, allowance, later, "HTTP 429")
        hold_site(connection, "https://busy.example", later, "HTTP 503")
    visitor = serve(store)
    shown = visitor.page("/")
    assert texts(shown, "#notices p") == [
        "Run 1 found no new place. "
        "It came to nothing at “pages fetched”, mostly for this reason: forbidden by robots.txt.",
        "https://search.example is cooling off for 192.0.2.7: HTTP 429. "
        "That means that it has had too many requests.",
        "No run has started for 30 hours, so nothing new is being found.",
        "The source board gave nothing: HTTP 403. That means that it blocks this crawler.",
    ]
    assert "cooling off until" in texts(shown, "#queues small.warning")[0]
    assert texts(shown, "#held th") == ["https://busy.exampleHTTP 503"]
    assert all(notice.endswith("。") and " the " not in notice for notice in notices(visitor, lang="zh"))


def test_a_page_set_aside_is_mined_on_retry(serve, sqlite_store):
    with sqlite_store.write() as connection:
        save_post(connection, utc_now())
        connection.execute(update(pages).values(state="set_aside", attempts=4, reason="out of memory"))
    visitor = serve(sqlite_store)
    shown = visitor.page("/")
    assert texts(shown, "#set-aside small") == ["out of memory · 4 attempts"]
    assert not visitor.press(shown, "Retry").select("#set-aside small")
    assert wait_until(PlaceTable(sqlite_store).names) == shop_names(1)
