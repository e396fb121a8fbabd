import threading
import time
from datetime import timedelta

from sqlalchemy import update

from crawler import fetching
from store import frontier
from store.database import utc_now
from store.days import taiwan_day
from store.runs import set_paused
from store.schema.work import pages
from tests.support.servers import wait_until
from tests.support.web import in_turn, redirect, reply


def test_a_second_run_fetches_only_what_is_new(crawls_on_each_database, site):
    crawls, posts = crawls_on_each_database, site.add_pages(3)
    feed = site.add_feed(*posts[:2], posts[0] + "?utm_source=rss#top", "mailto:owner@shop.test")
    crawls.run(feeds=[feed])
    assert crawls.pages == {url: f"<p>{url}</p>".encode() for url in posts[:2]}
    assert crawls.drops == {"already known": 1, "not an http or https URL": 1}

    site.hits.clear()
    crawls.run(feeds=[site.add_feed(*posts)])
    assert site.paths == ["/feed.xml", "/post/2"]
    assert (crawls.counts["listings"], crawls.counts["urls"], crawls.counts["pages"]) == (1, 1, 1)


def test_a_feed_is_fetched_again_on_condition(crawls, site):
    modified = "Fri, 01 Jan 2027 00:00:00 GMT"
    site.routes["/feed"] = in_turn(reply("<rss/>", ETag='"v1"', Last_Modified=modified), reply(status=304))
    for _ in range(3):
        crawls.run(feeds=[f"{site.url}/feed"])
    assert site.hits[-1].headers["If-None-Match"] == '"v1"'
    assert site.hits[-1].headers["If-Modified-Since"] == modified
    assert crawls.outcomes[f"{site.url}/feed"].successes == 1


def test_a_page_is_fetched_again_only_if_its_listing_says_it_changed(crawls, site):
    def list_with(moment):
        entries = "".join(f"<url><loc>/{path}</loc><lastmod>{moment}</lastmod></url>" for path in ("a", "b"))
        site.routes["/map"] = reply(f"<urlset>{entries}</urlset>")
        site.hits.clear()
        crawls.run(feeds=[f"{site.url}/map"])

    site.routes["/a"] = in_turn(reply("old", ETag="a1"), reply("new"))
    site.routes["/b"] = in_turn(reply("same", ETag="b1"), reply(status=304))
    list_with("2020-01-01")
    for unchanged in ("2020-01-01", "2999-01-01"):
        list_with(unchanged)
        assert site.paths == ["/map"]
    list_with(utc_now().isoformat())
    assert crawls.pages == {f"{site.url}/a": b"new", f"{site.url}/b": b"same"}
    assert crawls.drops == {"unchanged since it was last fetched": 1}


def test_a_page_is_kept_under_the_url_that_its_redirects_end_at(crawls_on_each_database, site):
    crawls, (post,) = crawls_on_each_database, site.add_pages(1)
    site.routes["/short"] = redirect("/post/0")
    crawls.run(feeds=[site.add_feed("/short")])
    crawls.run(feeds=[site.add_feed("/short", post)])
    assert list(crawls.pages) == [post]
    assert site.paths.count("/post/0") == 1


def test_failures_are_retried_with_back_off_and_then_in_later_runs(crawls, site):
    site.routes["/flaky"] = in_turn(*[reply(status=500)] * 4, reply("at last"))
    site.routes["/broken"] = reply(status=502)
    feed = site.add_feed("/flaky", "/broken", "/gone")
    crawls.run(feeds=[feed], retry_delay=0.15)
    first, second, third = (hit.time for hit in site.hits if hit.path == "/flaky")
    assert second - first >= 0.15
    assert third - second >= 0.6
    assert crawls.drops == {
        "HTTP 404": 1,
        "HTTP 500, kept for a later run": 1,
        "HTTP 502, kept for a later run": 1,
    }

    for _ in range(4):
        crawls.run(feeds=[feed])
    assert list(crawls.pages) == [f"{site.url}/flaky"]
    assert (site.paths.count("/broken"), site.paths.count("/gone")) == (12, 1)


def test_a_source_that_fails_says_why(crawls, site, dead_url):
    dead, missing, page = f"{dead_url}/feed", f"{site.url}/missing", site.add_pages(1)[0]
    crawls.run(feeds=[dead, missing, page, "http://nowhere.test/feed"])
    errors = {
        source: outcome.last_error for source, outcome in crawls.outcomes.items() if not outcome.successes
    }
    assert "could not connect" in errors.pop(dead)
    assert errors == {
        missing: "HTTP 404",
        page: "not a feed or sitemap",
        "http://nowhere.test/feed": "host name not found: nowhere.test",
    }


def test_a_stopped_shift_loses_nothing_and_the_next_run_carries_on(crawls, site):
    posts, stop = site.add_pages(6), threading.Event()
    site.routes["/post/2"] = in_turn(lambda handler: stop.set(), site.routes["/post/2"])
    feed = site.add_feed(*posts)
    crawls.start()
    assert not crawls.shift(feeds=[feed], delay=0.01, stop=stop)
    saved = set(crawls.pages)
    assert saved == set(posts[:2])
    assert crawls.url_states == {"done": 3, "queued": 4}

    crawls.run(feeds=[site.add_feed()])
    assert set(crawls.pages) == set(posts)
    assert site.paths.count("/post/0") == 1


def test_the_urls_of_a_dead_crawler_come_round_again(crawls, site):
    posts = site.add_pages(2)
    crawls.start()
    with crawls.store.write() as connection:
        then = utc_now() - frontier.LEASE + timedelta(seconds=0.5)
        links = [frontier.Link(url) for url in posts]
        frontier.enqueue(connection, "page", links, frontier.Origin(crawls.run_id, "feed"), then)
        assert len(frontier.lease_urls(connection, "dead", site.url, 2, then)) == 2
    assert crawls.shift(feeds=[site.add_feed()])
    assert set(crawls.pages) == set(posts)


def test_a_paused_run_sends_nothing(crawls, site):
    crawls.start()
    with crawls.store.write() as connection:
        set_paused(connection, True)
    assert not crawls.shift(feeds=[site.add_feed()], searxng=site.url)
    assert site.hits == []


def test_fetching_waits_for_extraction(crawls, site):
    posts = site.add_pages(12)
    crawls.start()
    options = {"feeds": [site.add_feed(*posts)], "max_backlog": 5}
    crawling = threading.Thread(target=crawls.shift, kwargs=options)
    crawling.start()
    for fetched in (5, 10):
        wait_until(lambda: len(crawls.pages) >= fetched)  # noqa: B023
        time.sleep(0.4)
        assert len(crawls.pages) == fetched
        with crawls.store.write() as connection:
            connection.execute(update(pages).values(state="mined"))
    crawling.join()
    assert len(crawls.pages) == 12


def test_a_slow_site_holds_up_no_other(crawls, new_site):
    slow, quick = new_site("127.0.0.2"), new_site("127.0.0.3")
    slow.routes["/robots.txt"] = reply("User-agent: *\nCrawl-delay: 30")
    feed, stop = quick.add_feed(*slow.add_pages(600), *quick.add_pages(3)), threading.Event()
    quick.routes["/post/2"] = lambda handler: stop.set()
    crawls.start()
    assert not crawls.shift(feeds=[feed], stop=stop)
    assert stop.is_set()
    assert set(slow.paths) <= {"/robots.txt"}


def test_more_sites_than_can_be_in_hand_each_get_their_turn(crawls, new_site, monkeypatch):
    monkeypatch.setattr(fetching, "MOST_IN_HAND", 2)
    sites = [new_site(f"127.0.0.{number}") for number in (2, 3, 4)]
    posts = [url for site in sites for url in site.add_pages(2)]
    crawls.run(feeds=[sites[0].add_feed(*posts)], concurrent_requests=1)
    assert set(crawls.pages) == set(posts)


def test_only_the_sitemaps_that_may_have_grown_are_read_again(crawls, site):
    dates = {"/old": "2020-01-01", "/today": taiwan_day(utc_now()), "/undated": "", "/never": "9999-12-31"}
    entries = (f"<sitemap><loc>{path}</loc><lastmod>{day}</lastmod></sitemap>" for path, day in dates.items())
    site.routes["/index"] = reply(f"<sitemapindex>{''.join(entries)}</sitemapindex>")
    site.routes |= dict.fromkeys(dates, reply("<urlset/>"))
    for _ in range(2):
        site.hits.clear()
        crawls.run(feeds=[f"{site.url}/index"])
    assert sorted(site.paths) == ["/index", "/never", "/today", "/undated"]


def test_a_page_that_is_later_named_as_a_source_is_read_whole(crawls_on_each_database, site):
    crawls, posts = crawls_on_each_database, site.add_pages(1)
    site.routes["/"] = reply(f'<a href="{posts[0]}">', ETag="home")
    crawls.run(feeds=[site.add_feed("/")])
    for _ in range(2):
        crawls.run(sites=[{"name": "home", "url": site.url, "links": "a"}])
    assert [hit.headers.get("If-None-Match") for hit in site.hits if hit.path == "/"] == [None, None, "home"]
