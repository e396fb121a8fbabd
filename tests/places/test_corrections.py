from datetime import timedelta

import orjson
import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from kaimu.cli import app
from pipelines.errors import KaimuError
from pipelines.records import RawPage
from store.pages import FetchedPage, save_pages
from store.places.decisions import Reviewer
from store.places.forgetting import forget_site
from store.places.labels import match_labels, review_labels
from store.places.lookup import current_id
from store.schema.base import whole_schema
from store.schema.places import mentions
from tests.support.evidence import ELSEWHERE, HOME, NOW, SETTINGS, event, mention, page

LATER = NOW + timedelta(days=30)


def decide(table, kind, *arguments):
    with table.store.write() as connection:
        return getattr(Reviewer(connection, SETTINGS, NOW), kind)(*arguments)


def forget(table, site):
    with table.store.write() as connection:
        return forget_site(connection, site, SETTINGS, NOW)


def two_shops(table):
    return table.add(page("a", mention("石階拉麵", ELSEWHERE)), page("b", mention("霧鹿咖啡")))


def test_a_rejection_outlives_new_pages_and_new_spellings_until_undone(table):
    (place,) = table.add(page("a", mention("霧鹿咖啡")))
    decision = decide(table, "reject", place.id)
    table.add(page("a"))
    assert table.add(page("b", mention("霧鹿咖啡館", confidence=0.99)), now=LATER) == []

    decide(table, "undo", decision)
    assert [one.id for one in table.places()] == [place.id]
    assert table.kinds() == ["added", "removed", "added"]
    with pytest.raises(KaimuError, match="no decision"):
        decide(table, "undo", decision)


def test_a_rejection_does_not_pass_to_the_name_that_a_new_model_finds(quick_table):
    (place,) = quick_table.add(page("a", mention("延伸閱讀")))
    decide(quick_table, "reject", place.id)

    assert [one.name for one in quick_table.add(page("a", mention("霧鹿咖啡")), version="v2")] == ["霧鹿咖啡"]


def test_an_accepted_place_stays_when_a_new_model_misses_it(table):
    table.add(page("a", mention("霧鹿咖啡", confidence=0.3, phone="+886223456789")))
    (doubt,) = table.places("doubtful")
    decide(table, "accept", doubt.id)
    (place,) = table.add(page("a"), version="v2")

    assert (place.id, place.confidence, place.phone, place.mention_count) == (doubt.id, 1, "+886223456789", 0)


def test_an_edit_holds_and_gathers_the_pages_that_agree_with_it(table):
    (place,) = table.add(page("a", mention("今日推薦")))
    fields = {"name": "霧鹿咖啡", "address": "台北市中山區松江路300號", "phone": "02-2345-6789"}
    decision = decide(table, "edit", place.id, fields)
    (edited,) = table.add(
        page("a", mention("今日推薦")), page("b", mention("霧鹿咖啡館", ELSEWHERE)), now=LATER
    )
    assert (edited.id, edited.name, edited.address) == (place.id, "霧鹿咖啡", ELSEWHERE)
    assert (edited.phone, edited.mention_count, round(edited.lat, 1)) == ("+886223456789", 2, 25.1)

    decide(table, "undo", decision)
    assert table.names() == ["今日推薦", "霧鹿咖啡館"]


def test_a_pin_is_judged_by_the_address_given_with_it(quick_table):
    (place,) = quick_table.add(page("a", mention("霧鹿咖啡")))
    fields = {"address": "台中市南屯區大墩路500號", "lat": 24.15, "lon": 120.65, "category": "Tea room"}
    decide(quick_table, "edit", place.id, fields)

    (edited,) = quick_table.places()
    assert (edited.lat, edited.category) == (24.15, "tea_room")


def test_only_a_later_event_overrules_an_edited_status(quick_table):
    def closing(site, published):
        return page(site, mention("霧鹿咖啡", published=published, event=event("closed")))

    (place,) = quick_table.add(closing("a", "2026-10-01"))
    decide(quick_table, "edit", place.id, {"status": "open"})

    assert quick_table.add(closing("b", "2026-10-02"), now=LATER)[0].status == "open"
    assert quick_table.add(closing("c", "2026-11-10"), now=LATER)[0].status == "closed"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "at least one"),
        ({"id": "x"}, "cannot be edited"),
        ({"name": " "}, "cannot be empty"),
        ({"name": "長" * 300}, "longer than"),
        ({"address": "Main Street"}, "not a Taiwanese address"),
        ({"lat": 25}, "both lat and lon"),
        ({"lat": "nan", "lon": 121}, "not in Taiwan"),
        ({"address": "台中市西屯區大墩路"}, "no house number"),
        ({"address": "大墩路"}, "no house number"),
        ({"lat": 24.15, "lon": 120.65}, "km from 臺北市"),
        ({"address": "台中市南屯區大墩路500號", "lat": 25.03, "lon": 121.53}, "km from 臺中市"),
        ({"address": "台中市中山路1號", "lat": 25.03, "lon": 121.53}, "km from 臺中市"),
        ({"category": "caffe"}, "did you mean cafe"),
        ({"category": "咖啡"}, "choose from .*cafe"),
        ({"status": "gone"}, "must be one of"),
        ({"opened_on": "2026-13"}, "must look like"),
        ({"phone": "12"}, "not a phone"),
        ({"opening_hours": "banana"}, "not opening hours"),
        ({"opening_hours": "Mo-Fr 9-18"}, "not opening hours"),
        ({"website": "javascript:alert(1)"}, "http or https"),
    ],
)
def test_a_bad_edit_is_refused(quick_table, fields, message):
    (place,) = quick_table.add(page("a", mention("霧鹿咖啡")))

    with pytest.raises(KaimuError, match=message):
        decide(quick_table, "edit", place.id, fields)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("週一至週五 9:00~18:00", "Mo-Fr 09:00-18:00"),
        ("Mo-Fr 0900-1800", "Mo-Fr 09:00-18:00"),
        ("Mo-Su 09:00-18:00; Feb 10-14 off", "Mo-Su 09:00-18:00; Feb 10-14 off"),
        ("Mo-Fr 9:00-18:00", "Mo-Fr 09:00-18:00"),
        ("Mo-Sa 09:00-18:00; Sa[2] off; PH off", "Mo-Sa 09:00-18:00; Sa[2] off; PH off"),
    ],
)
def test_edited_hours_are_stored_in_openstreetmaps_syntax(quick_table, typed, stored):
    (place,) = quick_table.add(page("a", mention("霧鹿咖啡")))
    decide(quick_table, "edit", place.id.upper(), {"opening_hours": typed})

    assert quick_table.get(place.id).opening_hours == stored


def test_a_merge_leaves_a_redirect_and_undo_gives_the_id_back(table):
    other, keep = two_shops(table)
    decision = decide(table, "merge", keep.id, other.id)
    (merged,) = table.add(page("c", mention("石階拉麵", ELSEWHERE, 0.99)), now=LATER)
    assert (merged.id, merged.name, merged.address, merged.aliases) == (
        keep.id,
        "霧鹿咖啡",
        HOME,
        ["石階拉麵"],
    )
    with table.store.read() as connection:
        assert current_id(connection, other.id) == keep.id
        assert [(pair.first.name, pair.second.name, pair.same) for pair in match_labels(connection)] == [
            ("霧鹿咖啡", "石階拉麵", True)
        ]

    decide(table, "undo", decision)
    assert [(place.id, place.name) for place in table.places()] == [
        (other.id, other.name),
        (keep.id, keep.name),
    ]
    assert {"merged", "split"} <= set(table.kinds())


def test_redirects_stay_one_step_long_through_merges_and_their_undoing(quick_table):
    first, second = two_shops(quick_table)
    third = next(one for one in quick_table.add(page("c", mention("雨巷書店", HOME + "5樓"))) if one.floor)
    decide(quick_table, "merge", second.id, first.id)
    decision = decide(quick_table, "merge", third.id, first.id)
    assert {quick_table.get(one.id).merged_into for one in (first, second)} == {third.id}

    decide(quick_table, "undo", decision)
    assert [quick_table.get(one.id).merged_into for one in (first, second, third)] == [second.id, None, None]


def test_a_split_outlives_a_page_that_would_join_the_two_again(table):
    pages = [page(site, mention("霧鹿咖啡 二樓藝廊", confidence=0.99)) for site in "ab"]
    (place,) = table.add(*pages, page("c", mention("霧鹿咖啡", confidence=0.99)))
    first, _, last = [row.id for row in table.rows(select(mentions.c.id).order_by(mentions.c.url))]
    with pytest.raises(KaimuError, match="differs"):
        decide(table, "split", place.id, [first, last])
    decide(table, "split", place.id, [first])

    kept, left = table.add(*pages, page("d", mention("霧鹿咖啡館", confidence=0.5)), now=LATER)
    assert (kept.id, kept.name, left.name) == (place.id, "霧鹿咖啡", "霧鹿咖啡 二樓藝廊")
    assert (left.id, place.id) in [
        (one.place_id, one.other_id) for one in table.changes() if one.kind == "split"
    ]

    decide(table, "merge", left.id, kept.id)
    assert [one.id for one in table.places()] == [left.id]


def test_places_kept_apart_leave_the_review_queue(table):
    first, second = table.add(
        page("a", mention("霧鹿")), page("b", mention("霧鹿", ELSEWHERE, event=event("moved")))
    )
    assert len(table.duplicates()) == 1
    decide(table, "keep_apart", first.id, second.id)

    assert table.duplicates() == []


def test_decisions_become_training_labels(table):
    wrong, misnamed = two_shops(table)
    decide(table, "reject", wrong.id)
    decide(table, "edit", misnamed.id, {"name": "雨巷書店"})

    with table.store.read() as connection:
        labels = [(label.name, label.correct) for label in review_labels(connection)]
    assert labels == [("石階拉麵", False), ("雨巷書店", True), ("霧鹿咖啡", False)]


def test_forgetting_a_site_leaves_no_trace_of_it_and_spares_the_rest(table):
    urls = ["https://www.gone.example/1", "https://m.gone.example/2", "https://notgone.example/"]
    with table.store.write() as connection:
        save_pages(connection, [FetchedPage(RawPage(url, b"<p>"), NOW) for url in urls])
    table.add(page(urls[1], mention("雨巷書店", "臺北市信義區松仁路88號")))
    alone, shared = table.add(
        page(urls[0], mention("霧鹿咖啡", confidence=0.99), mention("石階拉麵", ELSEWHERE)),
        page(urls[1]),
        page(urls[2], mention("霧鹿咖啡")),
        now=LATER,
    )

    assert forget(table, "https://www.GONE.example/") == ("gone.example", 2, 2, 1)
    assert [(one.id, one.source_url) for one in table.places()] == [(shared.id, urls[2])]
    assert (alone.id, "removed") in [(change.place_id, change.kind) for change in table.changes()]
    everything = repr([table.rows(select(one)) for one in whole_schema().tables.values()])
    assert [
        trace for trace in (".gone.example", "'gone.example", "石階", "雨巷", "松江路") if trace in everything
    ] == []


@pytest.mark.parametrize(
    ("site", "kept"),
    [
        ("a.pixnet.net", ["b.pixnet.net", "medium.com/@a", "medium.com/@b"]),
        ("pixnet.net", ["medium.com/@a", "medium.com/@b"]),
        ("medium.com/@a", ["a.pixnet.net", "b.pixnet.net", "medium.com/@b"]),
    ],
)
def test_forgetting_one_blog_spares_its_neighbours(quick_table, site, kept):
    blogs = ("a.pixnet.net", "b.pixnet.net", "medium.com/@a", "medium.com/@b")
    quick_table.add(*(page(f"{blog}/1", mention("霧鹿咖啡")) for blog in blogs))
    forget(quick_table, site)

    assert sorted(row.site for row in quick_table.rows(select(mentions.c.site))) == kept


@pytest.mark.parametrize("site", ["", "tw", "com.tw", "http://[", "%"])
def test_forgetting_refuses_what_is_not_one_site(quick_table, site):
    with pytest.raises(KaimuError, match="not one site"):
        forget(quick_table, site)


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("http://a.example/blog.html", "a.example"),
        ("www.a.example/?p=1", "a.example"),
        ("a.example/#/post/1", "a.example"),
        ("https://medium.com/@a/post", "medium.com/@a"),
    ],
)
def test_forgetting_refuses_a_page_and_names_its_site(quick_table, url, site):
    quick_table.add(page(f"{site}/1", mention("霧鹿咖啡")))

    with pytest.raises(KaimuError, match=f"is a page.*give {site}$"):
        forget(quick_table, url)
    assert forget(quick_table, site) == (site, 0, 1, 1)


def test_the_commands(quick_table):
    def kaimu(*arguments):
        result = CliRunner().invoke(
            app, [*arguments, "--store", quick_table.store.location], catch_exceptions=False
        )
        return [orjson.loads(line) for line in result.stdout.splitlines()]

    quick_table.add(page("a", mention("霧鹿咖啡", confidence=0.4)), page("b", mention("石階拉麵", ELSEWHERE)))
    (doubt,) = kaimu("place", "review")
    assert kaimu("place", "find", "霧鹿") == [doubt]
    assert kaimu("place", "accept", doubt["id"], "--by", "map team") == [{"decision": 1}]
    kaimu("place", "edit", doubt["id"], "website=https://deer.example/?a=1", "opened_on=2026-10")
    (shown,) = kaimu("place", "show", doubt["id"])
    assert (shown["state"], shown["website"]) == ("verified", "https://deer.example/?a=1")
    assert (len(shown["mentions"]), shown["decisions"][0]["author"]) == (1, "map team")
    kaimu("place", "undo", "1")

    assert kaimu("forget", "b.example", "--dry-run") == [
        {"site": "b.example", "pages": 0, "mentions": 1, "places": 1}
    ]
    assert quick_table.names() == ["石階拉麵"]
    kaimu("forget", "b.example")
    assert quick_table.names() == []
    with pytest.raises(KaimuError, match="no place with the id"):
        kaimu("place", "reject", "nothing")
