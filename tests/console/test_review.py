import pytest
from scipy.stats import binomtest
from sqlalchemy import select

from kaimu.console.precision import Precision
from kaimu.training import adapt_models
from pipelines.errors import KaimuError
from pipelines.pairs.stage import Pairer
from pipelines.records import RawPage
from store.database import utc_now
from store.pages import FetchedPage, save_pages
from store.places.labels import match_labels
from store.schema.places import decisions, duplicates
from tests.console.serving import street_of_shops, texts
from tests.support.evidence import ELSEWHERE, HOME, PlaceTable, mention, page
from tests.support.shop_web import post, shop


def test_the_most_useful_case_comes_first_and_a_verdict_can_be_undone(serve, table):
    table.add(page("e", mention("差點小館", HOME.replace("12", "60"), 0.6)))
    first, second = (place.name for place in sorted(table.places("doubtful"), key=lambda p: -p.usefulness))
    visitor = serve(table.store)
    assert texts(visitor.page("/review", skip=1), ".claim") == [second]
    shown = visitor.page("/review")
    assert texts(shown, ".claim") == [first]
    shown = visitor.press(visitor.press(shown, "Accept"), "Reject")
    assert first in table.names() and table.names("rejected") == [second]
    assert texts(shown, "#case .empty") == ["Nothing is waiting here."]

    undone = visitor.press(shown, "Undo")
    assert texts(undone, ".claim") == [second] and table.names("rejected") == []
    assert texts(visitor.press(shown, "Undo"), "#fault") == ["that decision has been undone already"]


def test_a_fix_and_its_acceptance_are_undone_together(serve, table):
    visitor = serve(table.store)
    shown = visitor.page("/review")
    assert "not a Taiwanese address" in texts(visitor.press(shown, "Save", address="somewhere"), "#fault")[0]
    fixed = visitor.press(shown, "Save and accept", name="果然小吃")
    assert "果然小吃" in table.names()
    assert texts(fixed, "#decisions small") == ["edit"]
    visitor.press(fixed, "Undo")
    assert table.names("doubtful") == ["也許小吃"]


def test_a_fix_holds_only_the_fields_that_were_changed(serve, town):
    visitor, cafe = serve(town.store), town.places()[-1]
    shown = visitor.press(visitor.page(f"/places/{cafe.id}"), "Save", phone="02-2345-6789", status="closed")
    assert town.rows(select(decisions.c.fields)) == [({"phone": "+886223456789", "status": "closed"},)]
    assert texts(shown, "h1 .badge") == ["closed"]


def test_duplicates_are_merged_or_kept_apart(serve, store):
    table = PlaceTable(store)
    one, other = table.add(page("a", mention("霧鹿咖啡")), page("b", mention("石階拉麵", ELSEWHERE)))
    with store.write() as connection:
        first, second = sorted([one.id, other.id])
        connection.execute(duplicates.insert().values(place_id=first, other_id=second, score=0.4))
    visitor = serve(store)
    shown = visitor.page("/review", queue="duplicates")
    merged = visitor.press(shown, "Merge, keeping the second")
    assert table.names() == texts(shown, ".claim")[1:]
    assert visitor.get(f"/places/{first}").url.path == f"/places/{second}"
    assert visitor.get(f"/api/v1/places/{first}").json()["id"] == second

    visitor.press(merged, "Undo")
    assert {place.id for place in table.places()} == {first, second}
    visitor.press(shown, "Different")
    with store.read() as connection:
        assert [pair.same for pair in match_labels(connection)] == [False]


def test_a_doubtful_name_joins_its_neighbour_and_splits_off_again(serve, sqlite_store):
    table = PlaceTable(sqlite_store)
    (place,) = table.add(page("a", mention("霧鹿咖啡")), page("b", mention("巷口那間", confidence=0.4)))
    visitor = serve(sqlite_store)
    visitor.press(visitor.page("/review"), "It is this one")
    assert (table.get(place.id).mention_count, table.names("doubtful")) == (2, [])
    visitor.press(visitor.page(f"/places/{place.id}"), "This is another place")
    assert (table.get(place.id).mention_count, table.names("doubtful")) == (1, ["巷口那間"])


def test_only_the_audit_counts_towards_precision(serve, table):
    table.add(*street_of_shops(4))
    visitor = serve(table.store)
    visitor.press(visitor.page("/review"), "Accept")
    shown, seen = visitor.page("/review", queue="audit"), []
    assert "confidence" not in shown.select_one("#case").text
    for label in ("Accept", "Accept", "Reject", "Accept", "Reject"):
        seen += texts(shown, ".claim")
        shown = visitor.press(shown, label)
    by_draw = sorted(table.places("verified", "rejected"), key=lambda place: place.draw)
    assert seen == [place.name for place in by_draw if place.name != "也許小吃"][:5]
    figure = texts(visitor.press(shown, "Undo"), "#precision p")
    assert figure[:2] == ["75.0%", "95% interval: 30.1% to 95.4%3 right of 4 drawn at random"]
    assert 'kaimu_audited_precision{bound="estimate"} 0.75' in visitor.get("/metrics").text


@pytest.mark.parametrize(("right", "audited"), [(0, 1), (1, 1), (20, 20), (47, 50), (930, 1000)])
def test_the_interval_is_wilsons(right, audited):
    expected = binomtest(right, audited).proportion_ci(method="wilson")
    assert Precision(right, audited).interval == pytest.approx(tuple(expected))


def test_training_learns_from_the_consoles_decisions(serve, sqlite_store, tmp_path):
    url, (name, address) = "https://blog.example/1", shop(1)
    with sqlite_store.write() as connection:
        save_pages(connection, [FetchedPage(RawPage(url, post(1).encode(), "text/html"), utc_now())])
    PlaceTable(sqlite_store).add(page(url, mention("上週新開幕", address, 0.4)))

    def train():
        return adapt_models(None, tmp_path / "models", None, [], sqlite_store.location, print)

    visitor = serve(sqlite_store)
    fixed = visitor.press(visitor.page("/review"), "Save and accept", name=name)
    figures = train()
    assert figures["pages_with_known_names"] == 1 and figures["pairs"] >= 1
    assert Pairer.load(tmp_path / "models")
    visitor.press(fixed, "Undo")
    with pytest.raises(KaimuError, match="no accepted, rejected or renamed place"):
        train()
