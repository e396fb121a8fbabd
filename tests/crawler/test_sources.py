import gzip
from contextlib import suppress
from datetime import UTC, datetime

import feedparser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from crawler.areas import Area, find_areas
from crawler.failures import FetchError
from crawler.planning import check_settings
from crawler.settings import CrawlSettings
from crawler.sources.apis import Brave, Searxng
from crawler.sources.base import Answer
from crawler.sources.catalogue import configured_sources
from crawler.sources.feeds import Feed
from pipelines.errors import KaimuError
from store.urls import clean_url, site_of_url
from tests.support.web import reply, rss

BLOG = "https://blog.test"
SEEDED = settings(derandomize=True, max_examples=150, deadline=None, database=None)

RSS = """<?xml version="1.0" encoding="{encoding}"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><link>https://blog.test/</link>
<item><title>許功蓋麵屋</title><atom:link rel="self" href="https://blog.test/self"/>
  <link> https://blog.test/新開幕?a=1&amp;b=2 </link><pubDate>Fri, 01 Jan 2027 08:00:00 +0800</pubDate></item>
<item><link><![CDATA[https://blog.test/2?a=1&b=2]]></link><pubDate>yesterday</pubDate></item>
<item><guid>https://blog.test/3</guid></item>
<item><guid isPermaLink="false">https://blog.test/not-a-link</guid></item>
</channel></rss>"""
ATOM = """<?xml version="1.0" encoding="{encoding}"?>
<feed xmlns="http://www.w3.org/2005/Atom"><link href="https://blog.test/"/>
<entry><link rel="replies" href="https://blog.test/1#comments"/><link href="https://blog.test/新開幕"/>
  <updated>2027-01-01T00:00:00Z</updated></entry>
</feed>"""
RDF = """<?xml version="1.0" encoding="{encoding}"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
  xmlns:dc="http://purl.org/dc/elements/1.1/">
<item><link>https://blog.test/新開幕</link><dc:date>2027-01-01T08:00:00</dc:date></item></rdf:RDF>"""


def read(body, named=True):
    content = body.encode() if isinstance(body, str) else body
    return Feed(f"{BLOG}/feed", 10_000_000, named=named).read(Answer(f"{BLOG}/feed", content))


def links(body):
    return [link.url for link in read(body).pages]


@pytest.mark.parametrize("feed", [RSS, ATOM, RDF])
@pytest.mark.parametrize("encoding", ["utf-8", "big5", "utf-16"])
def test_feeds_give_the_links_that_feedparser_finds(feed, encoding):
    expected = feedparser.parse(feed.format(encoding="utf-8").encode()).entries
    listing = read(feed.format(encoding=encoding).encode(encoding))
    assert [link.url for link in listing.pages] == [clean_url(one.link) for one in expected if "link" in one]
    assert listing.pages[0].changed_at == datetime(2027, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    "body",
    [
        rss("/a?x=1&y=2"),
        "\ufeff\n\n<?xml version='1.0'?>" + rss("/a?x=1&amp;y=2"),
        "<rss><channel><item><title>A&nbsp;\0B</title><link>/a?x=1&amp;y=2</link></item><item><tit",
        gzip.compress(b"<urlset><url><loc>https://blog.test/a?x=1&amp;y=2</loc></url></urlset>"),
        "https://blog.test/a?x=1&y=2\r\n\r\n",
        "<urlset xmlns:image='i'><url><image:image><image:loc>/photo</image:loc></image:image>"
        "<loc>/a?x=1&amp;y=2</loc></url></urlset>",
        "<rss><item><title>&#55357;&#56832;&#xD83D;&#x0de00;&#9999999;</title><link>/&#97;?x=1&#x26;y=2</link>",
    ],
)
def test_feeds_and_sitemaps_are_read_as_sites_really_write_them(body):
    assert links(body) == [f"{BLOG}/a?x=1&y=2"]


def test_a_post_with_huge_inline_pictures_hides_no_later_link():
    assert links(rss("/a", "/b").replace("</link>", f"</link><text>{'A' * 11_000_000}</text>", 1))[1:]


def test_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("classified")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    prologue = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    assert links(prologue + rss("/&e10;", "/&file;")) == [f"{BLOG}/&e10;", f"{BLOG}/&file;"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (gzip.compress(b" " * 11_000_000, 1), "too large"),
        (gzip.compress(rss("/a").encode())[:-12], "truncated or corrupt reply"),
        (b"<rss>" + b"<a/>" * 1_000_001, "too large"),
        (b"<html>" + b"<div>" * 200_000, "too large"),
        (b"", "not a feed or sitemap"),
        (b"\x89PNG\r\n\0\0", "not a feed or sitemap"),
    ],
    ids=["bomb", "cut gzip", "many tags", "deep page", "empty", "picture"],
)
def test_what_is_no_usable_feed_is_refused(body, reason):
    with pytest.raises(FetchError, match=reason):
        read(body)


def test_a_learned_sitemap_gives_only_its_newest_pages():
    entries = (f"<url><loc>/{year}</loc><lastmod>{year}-01-01</lastmod></url>" for year in range(1800, 2000))
    pages = read(f"<urlset>{''.join(entries)}</urlset>", named=False).pages
    assert [link.url for link in pages] == [f"{BLOG}/{year}" for year in range(1999, 1899, -1)]


def test_a_home_page_leads_through_a_sitemap_index_to_pages(crawls, site):
    def index(*paths):
        entries = "".join(f"<sitemap><loc>{site.url}{path}</loc></sitemap>" for path in paths)
        return reply(f"<sitemapindex>{entries}</sitemapindex>", ETag="same")

    (post,) = site.add_pages(1)
    site.routes |= {
        "/": reply(
            '<link rel="Sitemap" href="index.xml"><link rel="alternate" hreflang="en" href="/en">'
            '<link rel="alternate" type="application/rss+xml" href="/comments/feed">'
        ),
        "/index.xml": index("/index.xml", "/posts.xml.gz", "/deeper.xml"),
        "/deeper.xml": index("/too-deep.xml"),
        "/posts.xml.gz": reply(gzip.compress(f"<urlset><url><loc>{post}</loc></url></urlset>".encode())),
    }
    crawls.run(feeds=[site.url])
    assert list(crawls.pages) == [post]
    assert sorted(site.paths) == ["/", "/deeper.xml", "/index.xml", "/post/0", "/posts.xml.gz", "/robots.txt"]


FRAGMENTS = "<rss> <item> <link> </link> </item> <feed> <entry> <url> <loc> <urlset> <lastmod> 0001-01-01 "
FRAGMENTS += (
    "<![CDATA[ ]]> & &#0; &#xD800; <!-- <!DOCTYPE <?xml http:// [ :: % \0 新 <pubDate> <a:b> <base href=//["
)


@SEEDED
@given(st.lists(st.sampled_from(FRAGMENTS.split()) | st.text(max_size=4), max_size=25).map("".join))
def test_any_text_gives_clean_links_or_a_reason(text):
    with suppress(FetchError):
        assert all(clean_url(url) == url for url in links(text))


URL_PARTS = "http:// https:// / ? # @ : [ ] ::1 % .. 店 xn-- 80 a.test"


@SEEDED
@given(st.lists(st.sampled_from(URL_PARTS.split()) | st.text()))
def test_a_cleaned_url_is_plain_ascii_and_stays_as_it_is(parts):
    if url := clean_url("".join(parts), f"{BLOG}/a/b"):
        assert url.isascii() and url.isprintable() and " " not in url
        assert clean_url(url) == url
        assert url.startswith(site_of_url(url) + "/")


@pytest.mark.parametrize(
    ("link", "cleaned"),
    [
        ("HTTP://Blog.Test:80", "http://blog.test/"),
        ("../x y?fbclid=1&id=%A5x#top", f"{BLOG}/x%20y?id=%A5x"),
        ("//開幕.test/", f"https://{'開幕'.encode('idna').decode()}.test/"),
        ("javascript:void(0)", None),
        ("file:///etc/hosts", None),
        ("http://user:secret@blog.test/", None),
        ("http://blog.test:99999/", None),
        ("/" + "長" * 300, None),
    ],
)
def test_urls_are_cleaned(link, cleaned):
    assert clean_url(link, f"{BLOG}/a/b") == cleaned


@pytest.mark.parametrize("source", [Searxng(BLOG), Brave(BLOG, "key")])
@pytest.mark.parametrize("results", ["null", "7", '[1, {"url": 2}, {}]', '{"url": "x"}'])
def test_a_search_answer_of_the_wrong_shape_gives_no_pages(source, results):
    body = f'{{"results": {results}, "web": {{"results": {results}}}, "query": "q"}}'
    assert source.read(Answer(source.search_url("q", None), body.encode())).pages == []


def test_half_an_emoji_in_a_snippet_does_not_spoil_a_search_answer():
    source = Searxng(BLOG)
    body = rb'{"results": [{"url": "https://blog.test/a", "content": "\ud83d"}, {"url": "http://\ud800/"}]}'
    listing = source.read(Answer(source.search_url("q", None), body))
    assert ([link.url for link in listing.pages], listing.unusable) == ([f"{BLOG}/a"], 1)


def test_every_county_and_district_can_be_searched():
    everywhere = find_areas([])
    assert (len({area.county for area in everywhere}), len(everywhere)) == (22, 22 + 368)
    assert find_areas(["台北"]) == find_areas([" 臺北市 "])
    assert len(find_areas(["台北市"])) == 1 + 12
    assert find_areas(["台中西屯"]) == [Area("臺中市", "西屯區")]
    assert {area.county for area in find_areas(["大安區"])} == {"臺北市", "臺中市"}


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("台北是", "did you mean 台北市"),
        ("高熊市", "did you mean 高雄市"),
        ("桃園縣", "did you mean 桃園市"),
        ("板僑區", "did you mean 新北市 板橋區"),
        ("Taipei", "did you mean 台北市"),
        ("首里", "use one of"),
        ("", "use one of"),
    ],
)
def test_a_mistyped_city_names_the_nearest(typed, suggestion):
    with pytest.raises(KaimuError, match=suggestion):
        check_settings(CrawlSettings(cities=[typed]))


@pytest.mark.parametrize(
    ("site", "complaint"),
    [
        ({"links": "a[href"}, "no CSS selector"),
        ({"url": BLOG + "/?q={city}"}, "no placeholder"),
        ({"url": "blog.test"}, "starts with http"),
        ({"url": "https://user:secret@blog.test"}, "no user name or password"),
        ({"name": "searxng"}, "name of its own"),
        ({"cities": ["台男市"]}, "did you mean"),
    ],
)
def test_a_badly_described_site_is_named(site, complaint):
    with pytest.raises((KaimuError, ValidationError), match=complaint):
        check_settings(CrawlSettings(searxng=BLOG, sites=[{"name": "x", "url": BLOG, "links": "a"} | site]))


def test_the_built_in_sources_serve_only_when_none_is_named():
    built_in = configured_sources(CrawlSettings(cities=["台南市東區"]))
    assert [source.name for source in built_in] == ["PTT Food", "PTT Food search", "PTT Tainan search"]
    assert not any(source.trusted_site for source in built_in)
    assert (
        built_in[2].search_url("開幕", "week") == "https://www.ptt.cc/bbs/Tainan/search?q=%E9%96%8B%E5%B9%95"
    )
    assert [source.name for source in configured_sources(CrawlSettings(searxng=BLOG))] == ["searxng"]
    for county in {area.county for area in find_areas([])}:
        assert len(configured_sources(CrawlSettings(cities=[county]))) > 2


def test_the_built_in_selectors_read_a_board_in_ptt_s_markup():
    board = """
    <div class="btn-group btn-group-paging">
      <a class="btn wide" href="/bbs/Food/index1.html">最舊</a>
      <a class="btn wide" href="/bbs/Food/index7.html">&lsaquo; 上頁</a>
      <a class="btn wide disabled">下頁 &rsaquo;</a>
    </div>
    <div class="r-ent"><div class="title"><a href="/bbs/Food/M.1.A.AAA.html">[食記] 台北 山嵐麵屋</a></div>
      <div class="meta"><a href="/bbs/Food/search?q=author%3Akai">搜尋看板內 kai 的文章</a></div></div>
    <div class="r-ent"><div class="title">(本文已被刪除)</div></div>"""
    food = configured_sources(CrawlSettings())[0]
    listing = food.read(Answer(food.url, board.encode()))
    assert [link.url for link in listing.pages] == ["https://www.ptt.cc/bbs/Food/M.1.A.AAA.html"]
    assert listing.next_page == "https://www.ptt.cc/bbs/Food/index7.html"
