from datetime import timedelta

import pytest

from store.database import utc_now
from store.days import taiwan_day
from store.feeds import remember_feeds
from store.searches import past_discovery
from store.yields import Yield, yield_by
from tests.support.evidence import PlaceTable, mention, page
from tests.support.web import reply, searxng

LAST_WEEK = utc_now() - timedelta(days=7)


def report_place(crawls, url, feeds=(), confidence=0.9, now=None):
    mined = page(url, mention("山嵐麵屋", confidence=confidence))
    mined.feeds = list(feeds)
    with crawls.store.write() as connection:
        remember_feeds(connection, [mined], now or utc_now())


@pytest.fixture
def blog(new_site):
    return new_site("127.0.0.2")


def test_the_feed_of_a_site_that_yielded_a_place_is_read_at_no_cost(crawls_on_each_database, site, blog):
    crawls, posts = crawls_on_each_database, blog.add_pages(2)
    blog.add_feed(*posts)
    advertised = [f"{site.url}/not-its-own", "/comments/feed", "/feed.xml"]
    report_place(crawls, posts[0], advertised)
    report_place(crawls, posts[1])
    for _ in range(2):
        crawls.run(searxng=site.url, max_searches=0)
    assert set(crawls.pages) == set(posts)
    assert sorted(blog.paths) == ["/feed.xml", "/post/0", "/post/1", "/robots.txt"]
    assert site.hits == []


def test_learning_falls_back_on_sitemaps_and_then_on_the_home_page(crawls, site, blog):
    posts = blog.add_pages(2)
    blog.routes["/robots.txt"] = reply(f"Sitemap: {blog.url}/lost.xml")
    blog.routes["/"] = reply('<link rel="alternate" type="application/atom+xml" href="/feed.xml">')
    blog.add_feed(*posts)
    feeds = [site.add_feed(posts[0])]
    crawls.run(feeds=feeds)
    report_place(crawls, posts[0], ["/gone.xml"])
    blog.hits.clear()
    for _ in range(3):
        crawls.run(feeds=feeds)
    assert blog.paths == ["/gone.xml", "/lost.xml", "/", "/feed.xml", "/post/1"]


@pytest.mark.parametrize(
    ("report", "options"),
    [({"confidence": 0.3}, {}), ({"now": utc_now() - timedelta(days=61)}, {}), ({}, {"learn_feeds": False})],
)
def test_other_sites_are_not_followed(crawls, site, blog, report, options):
    report_place(crawls, f"{blog.url}/post", ["/feed.xml"], **report)
    crawls.run(feeds=[site.add_feed()], **options)
    assert blog.hits == []


def test_a_learned_feed_may_not_be_at_a_private_address(crawls, site, blog):
    report_place(crawls, f"{blog.url}/post", ["/feed.xml"])
    crawls.run(feeds=[site.add_feed()], only_net=[])
    assert blog.hits == []
    assert crawls.drops == {"private address": 1}


def test_doubts_get_their_share_of_searches_the_most_useful_first(crawls_on_each_database, site):
    crawls, table = crawls_on_each_database, PlaceTable(crawls_on_each_database.store)
    doubts = {"!晴窗咖啡": 0.65, "霧島小館": 0.5, "星野甜點": 0.3}
    for number, (name, confidence) in enumerate({**doubts, "山嵐麵屋": 0.99}.items(), 1):
        table.add(page(f"blog{number}", mention(name, f"臺北市大安區永康街{number}號", confidence)))
    expected = [
        f"{place.name.lstrip('!')} {place.address}".replace("臺", "台")
        for place in sorted(table.places("doubtful"), key=lambda place: -place.usefulness)
    ]
    site.routes["/search"] = searxng(lambda _: [])

    def doubts_searched():
        site.hits.clear()
        crawls.run(searxng=site.url, cities=["台北市"], max_searches=10)
        assert len(site.hits) == 10
        return [hit.query["q"] for hit in site.hits if "永康街" in hit.query["q"]]

    assert doubts_searched() == expected[:2]
    assert doubts_searched() == expected[2:] != []


def test_yield_is_credited_to_the_search_and_the_source_that_led_to_it(crawls_on_each_database, site, blog):
    crawls, posts = crawls_on_each_database, blog.add_pages(3)
    site.routes["/search"] = searxng(lambda _: posts[:2])
    feed = site.add_feed(posts[2])
    crawls.run(searxng=site.url, feeds=[feed], cities=["台北市"], max_searches=1)
    shops = [mention("山嵐麵屋", "臺北市大安區永康街1號"), mention("晴窗咖啡", "臺北市大安區永康街9號")]
    now = utc_now()
    PlaceTable(crawls.store).add(page(posts[0], *shops), page(posts[2], mention("霧島小館")), now=now)

    assert crawls.ask(yield_by, "source", LAST_WEEK) == [Yield("searxng", 1, 2, 2), Yield(feed, 0, 1, 1)]
    assert crawls.ask(yield_by, "query", LAST_WEEK) == [Yield("台北市 新開幕", 1, 2, 2)]
    assert crawls.ask(yield_by, "day", LAST_WEEK)[-1][::3] == (str(taiwan_day(now)), 3)
    assert [past.new_places for past in crawls.ask(past_discovery, ["searxng"], LAST_WEEK)] == [2]
