import pytest

from pipelines.errors import KaimuError
from store.basemap import importing
from store.basemap.importing import import_base_map
from store.basemap.options import ImportOptions
from tests.support.evidence import ELSEWHERE, HOME
from tests.support.shop_web import shop
from tests.support.tables import base_map

HEADER = "id,name,address,lat,lon\n"


def shops(numbers, ids=None):
    return HEADER + "".join(
        "{},{},{}\n".format(key, *shop(one)) for key, one in zip(ids or numbers, numbers, strict=True)
    )


def counts(imported):
    return imported.added, imported.updated, imported.unchanged, imported.removed, imported.kept


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(importing, "BATCH_ROWS", 2)


def test_importing_again_adds_updates_and_removes(store, save):
    assert counts(import_base_map(store, save(shops([1, 2, 3])))) == (3, 0, 0, 0, 0)
    assert counts(import_base_map(store, save(shops([1, 2, 3])))) == (0, 0, 3, 0, 0)

    assert counts(import_base_map(store, save(shops([1, 9, 4], ids=[1, 2, 4])))) == (1, 1, 1, 1, 0)

    assert base_map(store, "id", "name") == [("1", shop(1)[0]), ("2", shop(9)[0]), ("4", shop(4)[0])]


def test_another_file_adds_to_the_map_unless_it_is_to_replace_it(store, save):
    import_base_map(store, save(shops([1, 2]), "north.csv"))

    assert counts(import_base_map(store, save(shops([2, 3]), "south.csv"))) == (1, 0, 1, 0, 1)
    assert counts(import_base_map(store, save(shops([3]), "all.csv"), ImportOptions(replace=True))) == (
        0,
        0,
        1,
        2,
        0,
    )


def test_a_file_cut_short_does_not_empty_the_map(sqlite_store, save):
    import_base_map(sqlite_store, save(shops(range(30))))

    assert counts(import_base_map(sqlite_store, save(shops(range(3))))) == (0, 0, 3, 0, 27)


def test_a_file_that_reuses_anothers_ids_is_refused(sqlite_store, save):
    import_base_map(sqlite_store, save(shops(range(20)), "north.csv"))
    before = base_map(sqlite_store)

    with pytest.raises(KaimuError, match="20 of its ids belong to other places"):
        import_base_map(sqlite_store, save(shops(range(20, 40), ids=range(20)), "south.csv"))

    assert base_map(sqlite_store) == before


def test_a_namesake_in_another_folder_removes_nothing(store, save):
    import_base_map(store, save(shops([1, 2, 3]), "north/pois.csv"))

    assert counts(import_base_map(store, save(shops([3, 4]), "south/pois.csv"))) == (1, 0, 1, 0, 2)
    assert counts(import_base_map(store, save(shops([3, 5]), "south/pois.csv"))) == (1, 0, 1, 1, 2)
    assert base_map(store, "id") == [("1",), ("2",), ("3",), ("5",)]


def test_an_updated_file_is_known_in_another_folder(command, save):
    october = save(shops([1, 2, 3]), "october/pois.csv")
    command("import", october)
    command("import", save(shops([7]), "south/pois.csv"))

    said = command("import", save(shops([1, 2, 4]), "november/pois.csv")).stdout

    assert "1 added, 0 updated, 2 unchanged, 1 removed" in said
    assert f"came from {october.resolve()}.\n" in said


@pytest.mark.parametrize("row", ["1,石階拉麵,臺北市中山區松江路1號", "1,霧鹿咖啡,臺南市中西區忠義路二段12號"])
def test_a_small_file_cannot_take_anothers_ids(sqlite_store, save, row):
    import_base_map(sqlite_store, save(f"{HEADER}1,霧鹿咖啡,{HOME}\n", "north/pois.csv"))

    with pytest.raises(KaimuError, match=r"1 of its ids belong to other places in .*north"):
        import_base_map(sqlite_store, save(f"{HEADER}{row}\n", "south/pois.csv"))


def test_a_bad_row_does_not_claim_another_files_id(sqlite_store, save):
    import_base_map(sqlite_store, save(shops([1]), "north/pois.csv"))
    import_base_map(sqlite_store, save(shops([2, 3]) + "1,,\n", "south/pois.csv"))

    assert import_base_map(sqlite_store, save(shops([2, 3]), "south/pois.csv")).removed == 0


def test_rows_without_ids_get_ones_that_last(sqlite_store, save):
    rows = [f"霧鹿咖啡,{HOME}\n", f"霧鹿咖啡,{ELSEWHERE}\n"]
    import_base_map(sqlite_store, save("店名,地址\n" + "".join(rows)))
    before = base_map(sqlite_store, "id", "address")

    again = import_base_map(sqlite_store, save("店名,地址\n" + "".join([*reversed(rows), *rows])))

    assert (again.unchanged, again.skipped, len(before)) == (2, 0, 2)
    assert base_map(sqlite_store, "id", "address") == before


BAD_ROWS = f"""\
7,,{HOME}
8,"two
lines",somewhere
1,霧鹿咖啡,{HOME}
9,霧鹿咖啡,{HOME},north,121.5
10,東京小吃,,35.68,139.76
11,霧鹿, 咖啡,{HOME},25.03,121.53
12,"霧鹿"咖啡,{HOME}
"""


def test_bad_rows_are_reported_by_line_and_the_rest_go_in(store, save):
    problems = []

    imported = import_base_map(store, save(shops(range(6)) + BAD_ROWS), report=problems.append)

    assert [str(problem) for problem in problems] == [
        "line 8: skipped: it has no name",
        "line 9: skipped: 'somewhere' is not a full Taiwanese address, and it has no coordinates",
        "line 11: skipped: an earlier row has the id '1'",
        "line 12: kept: the coordinates '121.5', 'north' are not two numbers",
        "line 13: skipped: it has no address, and the coordinates '139.76', '35.68' are not in Taiwan",
        "line 14: skipped: it has 6 cells under 5 headers; put text that holds a separator in quotes",
        "line 15: skipped: it is not valid CSV (',' expected after '\"')",
    ]
    assert (imported.added, imported.skipped) == (7, 6)


def test_a_row_that_turns_bad_keeps_its_last_good_version(sqlite_store, save):
    import_base_map(sqlite_store, save(shops([1, 2, 3])))

    assert (
        import_base_map(
            sqlite_store, save(shops([1]) + "2,,\n3,a,b,c,d,e\n" + shops([4, 5])[len(HEADER) :])
        ).removed
        == 0
    )
    assert len(base_map(sqlite_store)) == 5


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            shops(range(5, 11)) + f'11,"霧鹿咖啡,{HOME}\n12,石階拉麵,{ELSEWHERE}\n',
            {},
            "line 8 opens a quotation mark",
        ),
        (shops(range(5, 11)) + "11,,\n", {"strict": True}, "1 of its rows have a problem, such as line 8"),
        (shops([5]) + "6,a,b\n7,c,d\n", {}, "2 of its 3 rows are unusable, such as line 3"),
        (HEADER, {"replace": True}, "it has no rows"),
        ("", {}, "it has no rows"),
    ],
    ids=["unclosed quote", "strict", "mostly bad", "header only", "empty"],
)
def test_a_failed_import_changes_nothing(store, save, content, options, message):
    import_base_map(store, save(shops([1, 2])))
    before = base_map(store)

    with pytest.raises(KaimuError, match=f"cannot import .*base.csv: {message}.*Nothing was changed"):
        import_base_map(store, save(content), ImportOptions(**options))

    assert base_map(store) == before


def test_text_that_a_database_refuses_is_stored_and_stays_unchanged(store, save):
    path = save(f"{HEADER}a\0b,霧鹿\0咖啡'); DROP TABLE places;--,{HOME}\n")
    import_base_map(store, path)

    assert import_base_map(store, path).unchanged == 1
    assert base_map(store, "id", "name") == [("a b", "霧鹿 咖啡'); DROP TABLE places;--")]


def test_the_command_says_what_it_read_and_did(command, save):
    path = save(f"序,招牌,所在\n1,霧鹿咖啡,{HOME}\n2,石階拉麵,{ELSEWHERE}\n3,,{HOME}\n")

    result = command("import", path, "--id-column", "序", "--name-column", "招牌", "--address-column", "所在")

    assert (
        result.stderr
        == "line 4: skipped: it has no name\nRead id from '序'; name from '招牌'; address from '所在'.\n"
    )
    assert result.stdout.startswith("Base map: 2 added, 0 updated, 0 unchanged, 0 removed, 1 skipped.\n")
