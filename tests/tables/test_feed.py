import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipelines.errors import KaimuError
from pipelines.records import MinedPage
from store.exports.files import export_changes, export_places
from store.places.forgetting import forget_site
from tests.support.evidence import HOME, NOW, SETTINGS, mention, page
from tests.support.shop_web import shop
from tests.support.tables import CAFE, RAMEN, TOWN, feed, places_by_name


def apply(copy, changes):
    """What docs/tables.md tells a consumer to do."""
    for change in changes:
        if change["listed"]:
            copy[change["id"]] = (change["name"], change["phone"])
        else:
            copy.pop(change["id"], None)


def as_copy(places):
    return {place["id"]: (place["name"], place["phone"]) for place in places}


def test_a_reader_misses_nothing_while_workers_write(table):
    def work(worker):
        for number in range(worker, 24, 3):
            url = f"site{number}"
            table.add(page(url, mention(*shop(number))))
            later = [mention(*shop(number), phone=f"+8862234500{number:02}")] if number % 2 else []
            table.add(page(url, *later))

    copy, sequences = {}, [0]
    with ThreadPoolExecutor(3) as pool:
        workers = [pool.submit(work, worker) for worker in range(3)]
        while True:
            finished = all(worker.done() for worker in workers)
            changes = feed(table.store, after=sequences[-1], limit=5)
            apply(copy, changes)
            sequences += [change["sequence"] for change in changes]
            if finished and not changes:
                break
    for worker in workers:
        worker.result()

    assert sequences == list(range(len(table.changes()) + 1))
    assert copy == as_copy(places_by_name(table.store).values())
    assert len(copy) == 12


def test_the_feed_goes_on_from_an_exports_cursor(table, tmp_path):
    table.add(*TOWN)
    cursor = export_places(table.store, path := tmp_path / "all.jsonl").cursor
    copy = as_copy(map(json.loads, path.read_bytes().splitlines()))

    table.add(MinedPage("https://b.example/"), page("e", mention("山嵐麵屋", HOME.replace("12", "90"))))

    changes = feed(table.store, cursor)
    apply(copy, changes)
    assert {(one["change"], one["name"]) for one in changes} == {
        ("removed", "石階拉麵"),
        ("added", "山嵐麵屋"),
    }
    assert copy == as_copy(places_by_name(table.store).values())


def test_a_merge_names_the_survivor(quick_table):
    quick_table.add(page("a", mention("霧鹿珈琲")), page("b", mention("Misty Deer")))

    (survivor,) = quick_table.add(page("c", mention("霧鹿珈琲 Misty Deer")))

    merged = feed(quick_table.store)[-1]
    assert (merged["change"], merged["other_id"], merged["listed"]) == ("merged", survivor.id, False)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "geojson", "parquet"])
def test_a_forgotten_place_leaves_only_its_id(quick_table, tmp_path, suffix):
    (place,) = quick_table.add(page("a", CAFE))
    with quick_table.store.write() as connection:
        forget_site(connection, "a.example", SETTINGS, NOW)

    assert export_changes(quick_table.store, tmp_path / f"feed.{suffix}").rows == 2

    assert {
        (one["id"], one["name"], one["source_url"], one["listed"]) for one in feed(quick_table.store)
    } == {(place.id, "", None, False)}


def test_a_cursor_from_another_store_is_refused(quick_table):
    quick_table.add(*TOWN)

    with pytest.raises(KaimuError, match="cursor 4 is not in this store's feed, which runs from 0 to 3"):
        feed(quick_table.store, after=4)


def test_the_cursor_file_advances_only_once_the_output_is_whole(quick_table, command, tmp_path):
    cursor, out = tmp_path / "cursor", tmp_path / "day.jsonl"
    quick_table.add(page("a", CAFE))
    command("export", tmp_path / "all.csv", "--cursor-file", cursor)
    quick_table.add(page("b", RAMEN))

    with pytest.raises(KaimuError, match="cannot write"):
        command("changes", tmp_path / "all.csv" / "day.jsonl", "--cursor-file", cursor)
    assert cursor.read_text() == "1\n"

    command("changes", out, "--cursor-file", cursor)
    assert json.loads(out.read_bytes())["name"] == "石階拉麵"
    assert command("changes", "--cursor-file", cursor).stdout == ""
    assert len(command("changes", "--after", "0").stdout.splitlines()) == 2


@pytest.mark.parametrize("name", ["export", "changes"])
def test_a_file_of_another_kind_is_not_overwritten_with_a_cursor(command, save, name):
    notes = save("my notes", "notes.txt")

    with pytest.raises(KaimuError, match="not a cursor file"):
        command(name, "-", "--cursor-file", notes)

    assert notes.read_text() == "my notes"
