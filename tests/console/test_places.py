import csv
import io
import json
from datetime import timedelta

import pytest

from kaimu.console.marking import marked_passages
from kaimu.console.places import ROWS_A_PAGE
from kaimu.console.viewport import Viewport
from store import browsing
from store.database import utc_now
from store.days import today_in_taiwan
from store.exports.formats import FORMATS
from store.schema.basemap import base_matches, base_places
from tests.console.serving import MARKUP, listed, markup_pages, street_of_shops, texts
from tests.support.evidence import ELSEWHERE, HOME, PlaceTable, event, mention, page
from tests.support.tables import PIN


def id_of(table, name):
    return next(place.id for place in table.places("verified", "doubtful") if place.name == name)


@pytest.mark.parametrize("few", [1, 1000], ids=["scanning", "looking up"])
def test_search_and_filters(serve, table, monkeypatch, few):
    monkeypatch.setattr(browsing, "FEW", few)
    today = today_in_taiwan()
    opened = event("opened", str(today - timedelta(days=3)))
    table.add(page("e", mention("晨霧早餐", "新竹市東區西大路9號", event=opened)), now=utc_now())
    with table.store.write() as connection:
        connection.execute(
            base_places.insert().values(id="7", name="石階", terms="", site_key=0, import_id=1)
        )
        match = {"place_id": id_of(table, "石階拉麵"), "base_id": "7", "score": 1, "at_former_address": False}
        connection.execute(base_matches.insert().values(match))
    visitor = serve(table.store)
    for query, names in (
        ({"q": "霧"}, {"霧鹿咖啡", "晨霧早餐"}),
        ({"q": "霧 咖啡"}, {"霧鹿咖啡"}),
        ({"q": "misty", "county": "", "status": "", "min_confidence": ""}, {"霧鹿咖啡"}),
        ({"q": "松江路"}, {"石階拉麵"}),
        ({"q": id_of(table, "稻浪米食")}, {"稻浪米食"}),
        ({"q": "霧", "county": "新竹市"}, {"晨霧早餐"}),
        ({"county": "台北"}, {"霧鹿咖啡", "石階拉麵"}),
        ({"status": "closed"}, {"稻浪米食"}),
        ({"novelty": "known"}, {"石階拉麵"}),
        ({"novelty": "newly_opened", "county": "新竹市"}, {"晨霧早餐"}),
        ({"novelty": "missing", "status": "closed"}, {"稻浪米食"}),
        ({"new": "true", "county": "台北"}, {"霧鹿咖啡"}),
        ({"min_confidence": "0.95"}, {"霧鹿咖啡"}),
        ({"opened_since": str(today - timedelta(days=4))}, {"晨霧早餐"}),
        ({"found_since": str(today + timedelta(days=2))}, set()),
        ({"view": str(Viewport.around([(PIN.lat, PIN.lon)]))}, {"霧鹿咖啡"}),
    ):
        shown = visitor.page("/places", **query)
        assert set(listed(shown)) == names, query
        download = visitor.get(shown.select_one("a[href^='/download/jsonl']")["href"])
        assert {json.loads(line)["name"] for line in download.iter_lines()} == names, query
    assert texts(visitor.page("/places", q="也許"), "td a") == ["也許小吃"]


def test_pages_run_from_the_newest_and_leave_nothing_out(serve, store):
    table, count = PlaceTable(store), 2 * ROWS_A_PAGE + 1
    *older, newest = street_of_shops(count)
    table.add(*older)
    table.add(newest, now=utc_now() + timedelta(days=9999))
    visitor = serve(store)
    names = listed(shown := visitor.page("/places"))
    while link := shown.select_one("a[rel=next]"):
        names += listed(shown := visitor.page(link["href"]))
    assert names[0] == newest.mentions[0].name
    assert sorted(names) == table.names() and len(names) == count


def test_each_format_downloads(serve, town):
    visitor = serve(town.store)
    for name, chosen in FORMATS.items():
        answer = visitor.get(f"/download/{name}").raise_for_status()
        assert answer.content and answer.headers["Content-Disposition"].endswith(f'{chosen.suffixes[0]}"')
    rows = csv.DictReader(io.StringIO(visitor.get("/download/csv").content.decode("utf-8-sig")))
    assert sorted(row["name"] for row in rows) == town.names()


def test_the_map_needs_no_tiles(serve, town):
    visitor = serve(town.store)
    shown = visitor.page("/places")
    assert sorted(texts(shown, ".pin")) == ["石階拉麵", "霧鹿咖啡"]
    assert all(0 < float(pin["cx"]) < 560 and 0 < float(pin["cy"]) < 720 for pin in shown.select(".pin"))
    (backdrop,) = visitor.page("/places", q="霧鹿").select(".canvas [href^='/backdrop']")
    assert "信義路" in visitor.get(backdrop["href"]).text
    assert "花蓮縣" in visitor.get("/backdrop.svg", params={"view": str(Viewport.around([]))}).text


def test_tiles_come_from_the_configured_server(serve, town):
    visitor = serve(
        town.store, console_tiles="http://127.0.0.1:9/{z}/{x}/{y}.png", console_tiles_credit="© Us"
    )
    shown = visitor.page("/places", q="霧鹿")
    assert "http://127.0.0.1:9/16/54891/28059.png" in [tile["href"] for tile in shown.select(".tile")]
    assert texts(shown, ".credit") == ["© Us"]
    assert visitor.get("/").headers["Content-Security-Policy"].endswith("img-src 'self' http://127.0.0.1:9")


def test_a_place_shows_its_history_visit_times_and_evidence(serve, store):
    table, now = PlaceTable(store), utc_now()
    slots = [("evening",), ("evening",), ("evening",), ("morning",)]
    visits = [
        page(
            f"blog{n}",
            mention("橘尾食堂", published="2026-01-05", visit_slots=slot, fingerprint=0xFFF << 13 * n),
        )
        for n, slot in enumerate(slots)
    ]
    table.add(*visits, now=now)
    moved = event("moved", "2026-09", former_address=HOME)
    moving = page("news", mention("橘尾食堂", ELSEWHERE, 0.99, "2026-09-20", event=moved))
    (place,) = table.add(moving, now=now + timedelta(hours=1))
    shown = serve(store).page(f"/places/{place.id}")
    assert texts(shown, "#history b") == ["moved", "added", "first seen"]
    assert f"address was {HOME}" in texts(shown, "#history small")
    assert texts(shown, "#visits tr") == ["morning 25%", "daytime 0%", "evening 75%", "night 0%"]
    strongest, *others = shown.select(".evidence")
    assert len(others) == 4 and strongest.a["href"] == "https://news.example/"
    marks = {mark["class"][0]: mark.text for mark in strongest.select("mark")}
    assert marks == {"name": "橘尾食堂", "address": ELSEWHERE, "event": moved.sentence}


def test_marks_survive_width_case_spacing_and_punctuation():
    stated = {"name": "Cafe 18", "address_text": "永康街12號", "event_sentence": "ＣＡＦＥ18開幕了"}
    (passage,) = marked_passages(stated | {"excerpt": "賀！ＣＡＦＥ18開幕了，在永康街 １２ 號"})
    assert passage == [
        (None, "賀！"),
        ("name", "ＣＡＦＥ18"),
        ("event", "開幕了"),
        (None, "，在"),
        ("address", "永康街 １２ 號"),
    ]
    marked, sentence = marked_passages(stated | {"excerpt": "【Cafe】18"})
    assert marked == [(None, "【"), ("name", "Cafe】18")] and sentence[-1] == ("event", "開幕了")


def test_markup_stays_text_and_only_web_urls_are_links(serve, sqlite_store):
    (place,) = PlaceTable(sqlite_store).add(*markup_pages())
    visitor = serve(sqlite_store)
    own_page = visitor.press(visitor.page(f"/places/{place.id}"), "Reject")
    assert texts(own_page, "#news p") == [f"Rejected: {MARKUP}"]
    visitor.press(own_page, "Undo")
    for shown in (own_page, visitor.page("/places"), visitor.page("/review", queue="audit")):
        assert MARKUP in shown.main.text
        assert not shown.select("main script, [onerror], [href^=javascript]")
    assert visitor.page("/places", q=MARKUP).select_one("[name=q]")["value"] == MARKUP
    assert "javascript://x.example/%0Aalert(3)" in texts(own_page, ".evidence b")
