import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from pipelines.taiwan.queries import PHRASES
from store.database import utc_now
from store.quota import quota_states
from tests.support.web import in_turn, reply, searxng, shortest_gap

NOTHING = searxng(lambda _: [])


def searches_at(site):
    return [hit for hit in site.hits if hit.path == "/search"]


def answer(**members):
    return reply(json.dumps(members), kind="application/json")


def test_searxng_is_asked_for_the_city_and_later_for_recent_results(crawls_on_each_database, site, new_site):
    crawls, blog = crawls_on_each_database, new_site("127.0.0.2")
    posts = blog.add_pages(2)
    site.routes |= {"/search": searxng(lambda _: posts), "/robots.txt": reply("User-agent: *\nDisallow: /")}
    options = {"searxng": site.url, "cities": ["臺中"], "max_searches": 4, "search_delay": 0.05}
    crawls.run(**options)
    assert site.hits[0].query == {"q": "台中市 新開幕", "format": "json", "language": "zh-TW", "pageno": "1"}
    assert set(crawls.pages) == set(posts)
    assert crawls.counts["searches"] == 4

    crawls.run(**options)
    assert site.paths == ["/search"] * 8
    assert ["time_range" in hit.query for hit in site.hits] == [False] * 4 + [True] * 4
    assert len({(hit.query["q"], hit.query["pageno"]) for hit in site.hits}) == 8
    assert all(hit.query["q"].startswith("台中市 ") for hit in site.hits)
    assert shortest_gap(site.hits) >= 0.05


def test_the_daily_quota_outlasts_the_run_and_is_for_each_outgoing_address(crawls, site):
    site.routes["/search"] = NOTHING
    for address in ("127.0.0.2", "127.0.0.2", "127.0.0.3"):
        crawls.run(searxng=site.url, daily_searches=2, bind_address=address)
        assert crawls.drops == {"the day's quota is spent": 1}
    assert [hit.client for hit in site.hits] == ["127.0.0.2"] * 2 + ["127.0.0.3"] * 2
    assert [(state.outgoing, state.left) for state in crawls.ask(quota_states, utc_now())] == [
        ("127.0.0.2", 0),
        ("127.0.0.3", 0),
    ]


def test_nodes_share_the_run_s_searches_and_one_address_s_rate(crawls_on_each_database, site):
    crawls = crawls_on_each_database
    site.routes["/search"] = NOTHING
    options = {"searxng": site.url, "cities": ["連江縣"], "max_searches": 9, "search_delay": 0.03}
    crawls.start()
    with ThreadPoolExecutor() as nodes:
        assert all(nodes.map(lambda owner: crawls.shift(owner, **options), ["one", "two", "three"]))
    assert len({hit.query["q"] for hit in site.hits}) == len(site.hits) == 9
    assert shortest_gap(site.hits) >= 0.03


@pytest.mark.parametrize("headers", [{"Retry_After": 3600}, {}])
def test_a_blocked_endpoint_cools_off_while_the_others_work(crawls, site, new_site, headers):
    other = new_site("127.0.0.2")
    site.routes["/search"] = reply(status=429, **headers)
    other.routes["/search"] = answer(web={"results": []})
    options = {"searxng": site.url, "brave_url": f"{other.url}/search", "brave_key": "k", "max_searches": 5}
    crawls.run(**options, search_delay=0.02)
    assert "pass_ip" in crawls.outcomes["searxng"].last_error
    crawls.run(**options, search_delay=0.02)
    assert (len(site.hits), len(other.hits)) == (1, 9)
    assert "cooling off until" in crawls.outcomes["searxng"].last_error
    assert [bool(state.cool_until) for state in crawls.ask(quota_states, utc_now())] == [True, False]


@pytest.mark.parametrize(
    ("route", "tries", "explanation"),
    [
        (reply(status=403), 1, "add json to search.formats"),
        (reply(status=302, Location="https://search.test/search?q=x"), 1, "use https://search.test/search"),
        (reply(status=502), 3, "HTTP 502"),
        (reply("<html>Are you a robot?"), 3, "not a search answer"),
        (reply("[" * 100_000), 3, "not a search answer"),
        (answer(results=[], unresponsive_engines=[["duckduckgo", "CAPTCHA"]]), 3, "CAPTCHA"),
    ],
)
def test_a_failing_endpoint_is_given_up_and_works_once_mended(crawls, site, route, tries, explanation):
    site.routes["/search"] = route
    crawls.run(searxng=site.url, cities=["台北市"])
    assert len(site.hits) == tries
    assert crawls.outcomes["searxng"].successes == 0
    assert explanation in crawls.outcomes["searxng"].last_error
    for _ in range(3):
        crawls.shift(searxng=site.url, cities=["台北市"])
    assert len(site.hits) == 3

    site.routes["/search"] = NOTHING
    crawls.run(searxng=site.url, cities=["台北市"], max_searches=1)
    assert crawls.outcomes["searxng"].successes == 1


def test_a_search_that_failed_once_is_asked_again_after_a_pause(crawls, site):
    site.routes["/search"] = in_turn(reply(status=503), NOTHING)
    crawls.run(searxng=site.url, cities=["金門縣 金城鎮"], retry_delay=0.2)
    assert [hit.query["q"] for hit in site.hits].count("金門縣 金城鎮 新開幕") == 2
    assert shortest_gap(site.hits[:2]) >= 0.2


def test_brave_is_paged_and_nothing_but_urls_is_stored(crawls, site, new_site):
    posts = new_site("127.0.0.2").add_pages(12)
    results = [{"url": url, "title": "BRAVE-TITLE", "description": "BRAVE-SNIPPET"} for url in posts]
    spent = {"X_RateLimit_Limit": "1, 2000", "X_RateLimit_Remaining": "0, 0", "X_RateLimit_Reset": "1, 86400"}
    site.routes["/search"] = in_turn(
        answer(query={"more_results_available": True}, web={"results": results}),
        reply("{}", kind="application/json", **spent),
    )
    crawls.run(brave_url=f"{site.url}/search", brave_key="SECRET-KEY", cities=["花蓮縣"])
    assert [hit.query["offset"] for hit in site.hits] == ["0", "1"]
    assert site.hits[0].headers["X-Subscription-Token"] == "SECRET-KEY"
    assert site.hits[0].query.items() >= {"country": "TW", "search_lang": "zh-hant"}.items()
    assert set(crawls.pages) == set(posts)
    stored = b"".join(path.read_bytes() for path in crawls.store.path.parent.iterdir())
    assert b"BRAVE-" not in stored
    assert b"SECRET-KEY" not in stored


def test_a_password_in_the_searxng_url_is_sent_and_not_stored(crawls, site):
    site.routes["/find/search"] = searxng(lambda _: site.add_pages(1))
    crawls.run(searxng=site.url.replace("//", "//kai:hunter2@") + "/find/search/", max_searches=1)
    assert site.hits[0].headers["Authorization"] == "Basic a2FpOmh1bnRlcjI="
    assert all("Authorization" not in hit.headers for hit in site.hits[1:])
    assert b"hunter2" not in b"".join(path.read_bytes() for path in crawls.store.path.parent.iterdir())


def board(links, older=None):
    posts = "".join(f'<li><a class="post" href="{link}">文</a></li>' for link in links)
    return reply(
        f'<ul>{posts}</ul><a href="/about">關於</a>' + (f'<a rel="prev" href="{older}">' if older else "")
    )


def test_a_site_s_own_search_obeys_robots_txt_and_spends_quota(crawls, site):
    posts = site.add_pages(2)
    site.routes |= {"/search": board(posts[:1], "/older"), "/older": board(posts[1:])}
    site.routes["/robots.txt"] = reply("User-agent: *\nDisallow: /closed")
    forum = {"links": "a.post", "next_page": "a[rel=prev]", "phrases": ["開幕"], "encoding": "big5"}
    crawls.run(sites=[forum | {"name": "forum", "url": site.url + "/search?q={phrase}"}])
    assert [hit.target for hit in searches_at(site)] == [f"/search?q={quote('開幕', encoding='big5')}"]
    assert set(crawls.pages) == set(posts)
    assert crawls.counts["searches"] == 2

    crawls.run(sites=[forum | {"name": "closed", "url": site.url + "/closed?q={query}"}], cities=["基隆市"])
    assert "/closed" not in site.paths
    assert crawls.outcomes["closed"].last_error == "forbidden by robots.txt"


def test_a_listing_is_paged_while_it_holds_something_new(crawls, site):
    posts = site.add_pages(4)
    site.routes |= {f"/list/{number}": board([posts[number]], f"{number + 1}") for number in range(4)}
    listing = {"name": "news", "url": f"{site.url}/list/0", "links": "a.post", "next_page": "a[rel=prev]"}
    crawls.run(sites=[listing])
    assert set(crawls.pages) == set(posts[:3])

    site.hits.clear()
    crawls.run(sites=[listing])
    assert site.paths == ["/list/0"]

    site.routes["/list/0"] = reply("<p>A new design</p>")
    crawls.run(sites=[listing])
    assert crawls.outcomes["news"].last_error == "its selector matches no link: a.post"


def test_a_board_that_is_gone_does_not_stop_the_others_on_its_site(crawls, site):
    site.routes["/search"] = board([])
    boards = [
        {"name": name, "url": f"{site.url}/{name}?q={{phrase}}", "links": "a"} for name in ("gone", "search")
    ]
    crawls.run(sites=boards)
    assert (site.paths.count("/gone"), site.paths.count("/search")) == (3, len(PHRASES))
