"""Gaps are measured where they matter, at the server. A loaded machine can only make them longer."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from email.utils import format_datetime

import pytest

from crawler.failures import LONGEST_WAIT, read_retry_after
from store.database import utc_now
from store.sites import held_sites
from tests.support.servers import wait_until
from tests.support.web import in_turn, redirect, reply, shortest_gap


def hang_up(handler):
    handler.close_connection = True


def test_one_delay_covers_every_name_and_port_at_an_address(crawls, site, new_site, names):
    other_port = new_site()
    names |= dict.fromkeys(["a.test", "b.test"], ("127.0.0.1",))
    site.add_pages(2)
    site.routes |= {"/moved": redirect("/post/0"), "/dropped": hang_up}
    links = [f"http://{host}:{site.server_port}/post/{number}" for host in names for number in (0, 1)]
    feed = site.add_feed(*links, "/moved", "/dropped", *other_port.add_pages(1))
    crawls.run(feeds=[feed], delay=0.04)
    crawls.run(feeds=[feed], delay=0.04)
    assert len(crawls.pages) == 6
    assert site.paths.count("/robots.txt") == 3
    assert shortest_gap(site.hits + other_port.hits) >= 0.04


def test_robots_txt_is_obeyed_with_its_crawl_delay(crawls, site):
    rules = "\ufeffUser-agent: kaimu\nDisallow: /private\nCrawl-delay: 0.1\n\nUser-agent: *\nDisallow: /"
    site.routes |= {"/robots.txt": reply(rules, kind="text/plain"), "/moved": redirect("/private/2")}
    posts = site.add_pages(2)
    crawls.run(feeds=[site.add_feed(*posts, "/private/1", "/moved")])
    assert set(crawls.pages) == set(posts)
    assert crawls.drops == {"forbidden by robots.txt": 2}
    assert not any(path.startswith("/private") for path in site.paths)
    assert shortest_gap(site.hits) >= 0.1


def test_the_start_of_an_enormous_robots_txt_is_obeyed(crawls, site):
    site.routes["/robots.txt"] = reply("User-agent: *\nDisallow: /post\n" + "#" * 6_000_000)
    crawls.run(feeds=[site.add_feed(*site.add_pages(1))])
    assert crawls.drops == {"forbidden by robots.txt": 1}


def test_nothing_is_fetched_from_a_site_until_its_robots_txt_can_be_read(crawls, site, new_site):
    shaky = new_site("127.0.0.2")
    shaky.routes["/robots.txt"] = in_turn(*[reply(status=503)] * 4, reply(""))
    feed = site.add_feed(*shaky.add_pages(3))
    crawls.run(feeds=[feed])
    assert shaky.paths == ["/robots.txt"] * 3
    assert crawls.drops == {"robots.txt could not be read, kept for a later run": 3}
    crawls.run(feeds=[feed])
    assert len(crawls.pages) == 3


def test_a_short_retry_after_is_waited_out(crawls, site):
    posts = site.add_pages(3)
    site.routes["/post/0"] = in_turn(reply(status=429, Retry_After=1), reply("welcome back"))
    crawls.run(feeds=[site.add_feed(*posts)], delay=0.01)
    refused = site.paths.index("/post/0")
    assert shortest_gap(site.hits[refused : refused + 2]) >= 1
    assert set(crawls.pages) == set(posts)


@pytest.mark.parametrize("path", ["/post/0", "/robots.txt"])
def test_a_long_retry_after_outlasts_the_run(crawls, site, new_site, path):
    busy = new_site("127.0.0.2")
    feeds = [site.add_feed(*busy.add_pages(3))]
    busy.routes[path] = reply(status=503, Retry_After=3600)
    crawls.run(feeds=feeds, delay=0.01)
    crawls.run(feeds=[*feeds, busy.add_feed()], delay=0.01)
    assert busy.paths.index(path) == len(busy.paths) - 1
    assert [held.site for held in crawls.ask(held_sites, utc_now() + timedelta(minutes=55))] == [busy.url]
    assert crawls.url_states == {"done": 1, "queued": 4}
    assert "left alone until" in crawls.outcomes[f"{busy.url}/feed.xml"].last_error


def test_a_crawl_delay_longer_than_a_run_will_wait_postpones_the_site(crawls, site):
    site.routes["/robots.txt"] = reply("User-agent: *\nCrawl-delay: 1e99")
    crawls.run(feeds=[site.add_feed()])
    assert site.paths == ["/robots.txt"]
    assert crawls.drops == {"the site needs a rest, kept for a later run": 1}


@pytest.mark.parametrize(("status", "failures"), [(429, 1), (500, 10), (403, 10)])
def test_a_server_that_refuses_or_keeps_failing_is_rested(crawls, site, status, failures):
    site.fallback = in_turn(*[reply(status=status)] * failures, reply("better"))
    site.routes["/robots.txt"] = reply("")
    crawls.run(feeds=[site.add_feed(*(f"/{number}" for number in range(11)))], delay=0.001, retry_delay=0.3)
    assert shortest_gap(site.hits[1 + failures :][:2]) >= 0.3


def test_retry_after_is_a_number_or_a_date():
    assert read_retry_after("120") == 120
    assert 3500 < read_retry_after(format_datetime(utc_now() + timedelta(hours=1), usegmt=True)) <= 3600
    assert read_retry_after("inf") == LONGEST_WAIT
    for nonsense in ("", "soon", "-5", "nan", "Thu, 01 Jan 1970 00:00:00 GMT", "1 Jan 2030 00:00:00"):
        assert read_retry_after(nonsense) == 0


def test_nodes_share_one_pace_while_redis_is_flushed_and_restarted(
    crawls_on_each_database, site, redis_server
):
    crawls, posts, stop = crawls_on_each_database, site.add_pages(90), threading.Event()
    options = {"feeds": [site.add_feed(*posts)], "delay": 0.06, "redis_url": redis_server.url, "stop": stop}
    crawls.start()

    def wait_for_more():
        seen = len(site.hits)
        wait_until(lambda: len(site.hits) >= seen + 4)

    with ThreadPoolExecutor() as nodes:
        shifts = [
            nodes.submit(crawls.shift, ip, bind_address=ip, **options) for ip in ("127.0.0.2", "127.0.0.3")
        ]
        try:
            wait_for_more()
            redis_server.flush()
            wait_for_more()
            redis_server.stop()
            before = len(site.hits)
            time.sleep(0.6)
            assert len(site.hits) <= before + 1
            redis_server.start()
            wait_for_more()
        finally:
            stop.set()
    assert not any(shift.exception() for shift in shifts)
    assert shortest_gap(site.hits) >= 0.06
    assert len(set(site.paths[2:])) == len(site.paths[2:])


def test_nodes_divide_the_frontier_between_them(crawls_on_each_database, site):
    crawls, posts = crawls_on_each_database, site.add_pages(300)
    feeds = [site.add_feed(*posts)]
    crawls.start()
    with ThreadPoolExecutor() as nodes:
        assert all(nodes.map(lambda owner: crawls.shift(owner, feeds=feeds), ["one", "two"]))
    assert sorted(site.url + path for path in site.paths if path.startswith("/post")) == sorted(posts)
    assert crawls.counts["pages"] == 300


def test_a_hold_binds_the_site_that_asked_however_it_is_reached(crawls_on_each_database, site, new_site):
    crawls, busy = crawls_on_each_database, new_site("127.0.0.2")
    busy.routes["/post"] = reply(status=429, Retry_After=3600)
    site.routes["/first"] = site.routes["/second"] = redirect(f"{busy.url}/post")
    crawls.run(feeds=[site.add_feed("/first")])
    search = {"name": "busy", "url": busy.url + "/search?q={phrase}", "links": "a"}
    crawls.run(feeds=[site.add_feed("/second", *site.add_pages(1))], sites=[search])
    assert busy.paths == ["/robots.txt", "/post"]
    assert len(crawls.pages) == 1
    assert [held.reason for held in crawls.ask(held_sites, utc_now())] == ["HTTP 429"]
