import pytest
from sqlalchemy import inspect, select

from pipelines.records import Attributes, Position
from store.database import open_store
from store.places.evidence import MOST_MENTIONS
from store.places.leads import doubtful_places
from store.places.resolving import requeue_places
from store.places.search import matches
from store.places.sites import site_of, voice_of
from store.schema.places import address_points, places
from tests.support.evidence import ELSEWHERE, HOME, NOW, event, mention, page

ANY_STATE = ("verified", "doubtful")
TEXT, REPOST, OTHER_TEXT = 0x0123456789ABCDEF, 0x0123456789ABCDEC, 0xFEDCBA9876543210


def test_one_mention_keeps_the_confidence_of_its_page(quick_table):
    quick_table.add(page("a", mention("霧鹿咖啡", confidence=0.6)))

    assert [(place.state, place.confidence) for place in quick_table.places(*ANY_STATE)] == [
        ("doubtful", 0.6)
    ]
    assert quick_table.changes() == []


@pytest.mark.parametrize(
    ("first", "second", "fingerprint", "is_verified"),
    [
        ("a.example/1", "b.example/1", OTHER_TEXT, True),
        ("a.example/1", "b.example/1", REPOST, False),
        ("a.example/1", "blog.a.example/2", OTHER_TEXT, False),
        (
            "www.ptt.cc/bbs/Food/M.1700000001.A.AAA.html",
            "www.ptt.cc/bbs/Food/M.1700000002.A.BBB.html",
            OTHER_TEXT,
            True,
        ),
    ],
)
def test_only_independent_voices_settle_a_doubt(quick_table, first, second, fingerprint, is_verified):
    verified = quick_table.add(
        page(first, mention("霧鹿咖啡", confidence=0.6, fingerprint=TEXT)),
        page(second, mention("霧鹿咖啡", confidence=0.6, fingerprint=fingerprint)),
    )

    assert bool(verified) == is_verified


@pytest.mark.parametrize(
    ("rival", "counts_against"),
    [
        (mention("石階拉麵", published="2026-08-01"), True),
        (mention("石階拉麵", published="2019-08-01"), False),
        (mention("石階拉麵", HOME + "3樓"), False),
        (mention("石階拉麵", event=event("closed")), False),
    ],
)
def test_a_rival_name_counts_against_unless_both_can_be_right(quick_table, rival, counts_against):
    quick_table.add(page("a", mention("霧鹿咖啡", confidence=0.75, published="2026-09-01")))
    quick_table.add(page("b", rival), page("c", rival))

    assert ("霧鹿咖啡" in quick_table.names("doubtful")) == counts_against


@pytest.mark.parametrize(
    ("longer", "is_chosen"),
    [("霧鹿咖啡 永康店", True), ("霧鹿咖啡 Misty Deer", True), ("霧鹿咖啡 必吃肉桂捲", False)],
)
def test_a_longer_name_wins_only_if_it_adds_a_branch_or_a_language(quick_table, longer, is_chosen):
    (place,) = quick_table.add(
        page("a", mention("霧鹿咖啡", confidence=0.95 if is_chosen else 0.9)),
        page("b", mention(longer, confidence=0.92)),
    )

    assert place.name == (longer if is_chosen else "霧鹿咖啡")


def test_the_shops_of_a_mall_are_not_rivals(quick_table):
    names = [chr(0x5000 + 7 * number) + chr(0x6000 + 11 * number) + "咖啡" for number in range(30)]
    for name in names:
        quick_table.add(page(f"mall.example/{name}", mention(name, confidence=0.75)))
    quick_table.add(page("b", mention(names[0] + "館 星河店")))

    assert len(quick_table.places()) == 30
    assert min(place.confidence for place in quick_table.places()) == 0.75


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://www.Shop.com.tw:8443/a", "shop.com.tw"),
        ("https://m.news.example.org./a", "example.org"),
        ("https://mistydeer.pixnet.net/blog/post/1", "mistydeer.pixnet.net"),
        ("https://www.pixnet.net/tags/1", "pixnet.net"),
        ("https://mistydeer.blogspot.com/2026/1.html", "mistydeer.blogspot.com"),
        ("https://medium.com/@MistyDeer/a-1", "medium.com/@mistydeer"),
        ("http://127.0.1.7:8900/a.test/1", "127.0.1.7"),
        ("http://[::1]/", "::1"),
        ("http://blog.shop.test/1", "shop.test"),
    ],
)
def test_sites(url, site):
    assert site_of(url) == site


def test_the_pages_of_one_thread_are_one_voice():
    pages = [
        f"https://forum.example/topic.php?f=3&t={thread}&p={number}"
        for thread, number in ((7, 1), (7, 2), (8, 1))
    ]

    assert len({voice_of(url, "forum.example") for url in pages}) == 2


def test_the_best_position_wins_and_a_district_gives_no_pin(table):
    centre = Position(25.02, 121.54, "district", "road_model")
    (place,) = table.add(page("a", mention("霧鹿咖啡", confidence=0.99, position=centre)))
    assert (place.lat, place.lon, place.geo_precision) == (None, None, "district")

    (place,) = table.add(page("b", mention("霧鹿咖啡", position=Position(25.03, 121.53, "house", "page"))))
    assert (place.lat, place.geo_source) == (25.03, "page")

    with table.store.write() as connection:
        connection.execute(address_points.insert().values(door=HOME, lat=25.031, lon=121.529))
        requeue_places(connection, places.c.door == HOME, NOW)
    (place,) = table.add()
    assert (place.lat, place.geo_precision, place.geo_source) == (25.031, "house", "address_points")


def test_attributes_come_from_recent_pages_and_gaps_from_older_ones(quick_table):
    old = Attributes(phone="+886223456789", opening_hours="Mo-Fr 09:00-18:00")
    (place,) = quick_table.add(
        page("a", mention("霧鹿咖啡", confidence=0.99, published="2019-01-01", attributes=old)),
        page("b", mention("霧鹿咖啡", published="2026-01-01", attributes=Attributes(opening_hours="24/7"))),
    )

    assert (place.phone, place.opening_hours) == ("+886223456789", "24/7")


def test_visit_times_need_three_distinct_posts(table):
    def visit(site, fingerprint, *slots):
        return page(site, mention("霧鹿咖啡", fingerprint=fingerprint, visit_slots=slots))

    (place,) = table.add(
        visit("a", TEXT, "night"), visit("b", REPOST, "night"), visit("c", OTHER_TEXT, "night")
    )
    assert (place.visit_times, place.visit_posts) == (None, 2)

    (place,) = table.add(visit("d", 0, "morning", "evening"))
    assert place.visit_times == {"morning": 0.17, "daytime": 0, "evening": 0.17, "night": 0.67}
    assert place.visit_posts == 3


def test_a_much_repeated_listing_keeps_its_count_and_its_news(table):
    footers = [
        page(f"a.example/{number}", mention("霧鹿咖啡", confidence=0.95))
        for number in range(MOST_MENTIONS + 5)
    ]
    (place,) = table.add(
        *footers, page("b", mention("霧鹿咖啡", published="2026-10-01", event=event("closed")))
    )

    assert (place.mention_count, place.status) == (MOST_MENTIONS + 6, "closed")


def test_doubts_with_news_and_near_the_threshold_come_first(table):
    table.add(
        page(
            "a",
            mention("霧鹿咖啡", confidence=0.6),
            mention("石階拉麵", ELSEWHERE, 0.5, event=event("opened")),
        ),
        page(
            "b",
            mention("雨巷書店", "臺北市信義區松仁路88號", 0.1),
            mention("晚風食堂", "臺北市信義區松仁路98號"),
        ),
    )
    with table.store.read() as connection:
        assert [doubt.name for doubt in doubtful_places(connection, 5)] == [
            "石階拉麵",
            "霧鹿咖啡",
            "雨巷書店",
        ]


def test_search_terms_are_in_byte_order_on_postgresql(postgres_url):
    with open_store(postgres_url, create=True) as store, store.read() as connection:
        term, _ = inspect(connection).get_columns("place_terms")

    assert term["type"].collation == "C"


def test_search_finds_any_part_of_the_present_name(table):
    def found(text):
        return [row.id for row in table.rows(select(places.c.id).where(matches(text)))]

    place, _ = table.add(page("a", mention("Misty Deer 臺灣霧鹿咖啡"), mention("石階拉麵", ELSEWHERE)))
    for text in ("霧鹿", "鹿", "台灣霧", "DEER", "misty 咖啡", "永康街12", place.id):
        assert found(text) == [place.id], text
    assert found("霧鹿 拉麵") == found("%") == found("") == []

    table.add(page("a", mention("雨巷咖啡")))
    assert (found("霧鹿"), found("雨巷")) == ([], [place.id])
