from datetime import timedelta

import pytest

from pipelines.records import MinedPage
from store.verification_queue import pending
from tests.support.evidence import ELSEWHERE, HOME, NOW, event, mention, page

LATER = NOW + timedelta(days=1)


def test_spellings_languages_and_address_forms_make_one_place(table):
    (place,) = table.add(
        page("a", mention("霧鹿珈琲 Misty Deer Coffee", "台北市大安區永康街１２號1樓", 0.95)),
        page("b", mention("霧鹿咖啡", "永康街12號")),
        page("c", mention("Misty Deer", "臺北市永康街十二號")),
    )

    assert (place.name, place.door, place.mention_count) == ("霧鹿珈琲 Misty Deer Coffee", HOME, 3)
    assert place.aliases == ["Misty Deer", "霧鹿咖啡"]
    assert table.kinds() == ["added"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("霧鹿咖啡 永康店", HOME), ("霧鹿咖啡 松江店", ELSEWHERE)),
        (("霧鹿咖啡 一店", HOME), ("霧鹿咖啡 二店", "臺北市大安區永康街16號")),
        (("霧鹿咖啡", HOME), ("霧鹿咖啡", ELSEWHERE)),
        (("霧鹿咖啡", HOME), ("石階咖啡", HOME + "2樓")),
        (("霧鹿咖啡 星河廣場店", HOME), ("石階拉麵 星河廣場店", HOME)),
        (("霧鹿軒 星河酒店", HOME), ("星河酒店石階牛排", HOME)),
        (("星河大飯店", HOME), ("星河大飯店石階牛排", HOME)),
        (("霧鹿診所", HOME), ("霧鹿藥局", HOME)),
        (("霧鹿咖啡", "臺南市新營區中山路10號"), ("霧鹿咖啡", "臺南市永康區中山路10號")),
    ],
)
def test_branches_and_neighbours_stay_apart(quick_table, first, second):
    assert len(quick_table.add(page("a", mention(*first, 0.97)), page("b", mention(*second, 0.97)))) == 2


def test_a_vague_mention_does_not_join_two_branches(quick_table):
    quick_table.add(
        page("a", mention("霧鹿咖啡", "臺南市新營區中山路10號")),
        page("b", mention("霧鹿咖啡", "臺南市永康區中山路10號")),
        page("c", mention("霧鹿咖啡", "臺南市中山路10號")),
    )

    assert sorted(place.district for place in quick_table.places()) == ["新營區", "永康區"]


def test_one_name_and_number_in_two_districts_is_left_for_review(quick_table):
    places = quick_table.add(
        page("a", mention("霧鹿咖啡", "臺中市西區公益路二段10號")),
        page("b", mention("霧鹿咖啡", "臺中市南屯區公益路二段10號")),
    )

    assert (len(places), len(quick_table.duplicates())) == (2, 1)


def test_a_new_tenant_on_an_edited_page_gets_a_new_id(table):
    (old,) = table.add(page("a", mention("霧鹿咖啡")))
    (new,) = table.add(page("a", mention("石階拉麵")), now=LATER)

    assert new.id != old.id
    assert sorted(table.kinds()) == ["added", "added", "removed"]


def test_a_rerun_changes_and_logs_nothing(table):
    pages = [page("a", mention("霧鹿咖啡"), mention("石階拉麵", ELSEWHERE)), page("b", mention("霧鹿"))]
    before = table.add(*pages)
    after = table.add(*pages, now=LATER, version="v2")

    assert [(place.id, place.updated_at) for place in after] == [(place.id, NOW) for place in before]
    assert {place.model_version for place in after} == {"v2"}
    assert table.kinds() == ["added", "added"]


@pytest.mark.parametrize("limit", [1, 1000])
@pytest.mark.parametrize(
    "better", [("霧鹿咖啡 永康店", HOME), ("石階拉麵", HOME), ("霧鹿咖啡", "臺北市大安區永康街12巷3號")]
)
def test_an_id_survives_mining_by_a_new_model(quick_table, better, limit):
    (before,) = quick_table.add(page("a", mention("霧鹿咖啡")))
    quick_table.save(page("a", mention(*better)), version="v2")
    quick_table.resolve(limit=limit)

    assert [(place.id, place.name, place.address) for place in quick_table.places()] == [(before.id, *better)]
    assert quick_table.kinds() == ["added", "updated"]


def test_a_place_that_comes_back_has_its_old_id(table):
    (before,) = table.add(page("a", mention("霧鹿咖啡")))
    assert table.add(page("a")) == []
    (after,) = table.add(page("b", mention("霧鹿咖啡")), now=LATER)

    assert after.id == before.id
    assert table.kinds() == ["added", "removed", "added"]


def test_a_refused_page_keeps_its_mentions(quick_table):
    quick_table.add(page("a", mention("霧鹿咖啡")))

    assert len(quick_table.add(MinedPage("https://a.example/", refusal="too large"))) == 1


def test_a_bridge_merges_two_places_and_losing_it_gives_both_ids_back(table):
    (older,) = table.add(page("a", mention("霧鹿咖啡", confidence=0.97)))
    younger, _ = table.add(page("b", mention("Misty Deer", confidence=0.97)), now=LATER)

    (merged,) = table.add(page("c", mention("霧鹿咖啡 Misty Deer")), now=LATER)
    assert merged.id == older.id == table.get(younger.id).merged_into
    assert (table.changes()[-1].kind, table.changes()[-1].other_id) == ("merged", older.id)

    assert [place.id for place in table.add(page("c"), now=LATER)] == [younger.id, older.id]
    assert ("split", younger.id, older.id) in [
        (one.kind, one.place_id, one.other_id) for one in table.changes()
    ]


@pytest.mark.parametrize("former", [HOME, "永康街12號", None])
def test_a_shop_that_moves_keeps_its_id(table, former):
    (before,) = table.add(page("a", mention("霧鹿石階咖啡", published="2024-03-01")))
    move = event("moved", "2026-09", former_address=former)
    (after,) = table.add(page("b", mention("霧鹿石階咖啡", ELSEWHERE, event=move)), now=LATER)

    assert (after.id, after.address, after.status) == (before.id, ELSEWHERE, "moved")
    assert [parts["road"] for parts in after.former_addresses] == ["永康街"]
    assert (table.changes()[-1].kind, table.changes()[-1].previous["address"]) == ("moved", HOME)


def test_a_move_from_one_of_several_namesakes_is_left_for_review(table):
    places = table.add(
        page("a", mention("霧鹿石階咖啡")),
        page("b", mention("霧鹿石階咖啡", "臺北市信義區松仁路88號")),
        page("c", mention("霧鹿石階咖啡", ELSEWHERE, event=event("moved"))),
    )

    assert (len(places), len(table.duplicates())) == (3, 2)


def test_a_move_does_not_take_over_a_stall_named_for_the_same_dish(quick_table):
    places = quick_table.add(
        page("a", mention("東山鴨頭")), page("b", mention("東山鴨頭", ELSEWHERE, event=event("moved")))
    )

    assert len(places) == 2


def test_the_tenant_after_a_move_is_another_place(quick_table):
    places = quick_table.add(
        page("a", mention("霧鹿咖啡", published="2024-03-01")),
        page("b", mention("霧鹿咖啡", ELSEWHERE, event=event("moved", "2026-06", former_address=HOME))),
        page("c", mention("石階拉麵", published="2026-09-01")),
    )

    assert [(place.name, place.address) for place in places] == [("石階拉麵", HOME), ("霧鹿咖啡", ELSEWHERE)]


def test_the_queue_has_a_depth_and_an_age(table):
    table.save(page("a", mention("霧鹿咖啡"), mention(None, ELSEWHERE)))
    table.save(page("b", mention("霧鹿咖啡"), mention("石階拉麵")), fetched_at=LATER)
    with table.store.read() as connection:
        assert pending(connection) == (2, NOW)
    table.resolve()
    with table.store.read() as connection:
        assert pending(connection) == (0, None)


def test_any_text_can_be_stored(table):
    name = "'); DROP TABLE places;-- \0\ud800<b>%_" + "長" * 5000
    (place,) = table.add(page("https://a.example/" + "x" * 9000, mention(name, fingerprint=2**64 - 1)))

    assert place.name.startswith("'); DROP TABLE places;-- \ufffd\ufffd<b>")
