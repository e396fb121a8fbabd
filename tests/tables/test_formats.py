import csv
import json
from datetime import date

import duckdb
import geopandas
import pytest

from store.exports import parquet
from store.exports.files import export_changes, export_evidence, export_places, stream_places
from store.exports.filters import PlaceFilter
from store.exports.formats import FORMATS
from tests.support.evidence import HOME, NOW, mention, page
from tests.support.tables import PIN, TODAY, TOWN, places_by_name

NAMES = ["石階拉麵", "稻浪米食", "霧鹿咖啡"]


@pytest.fixture
def town(quick_table):
    quick_table.add(*TOWN)
    return quick_table.store


def exported(store, path, export=export_places):
    export(store, path, PlaceFilter(as_of=TODAY))
    return str(path)


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_duckdb_reads_the_places_with_their_types(table, tmp_path, suffix):
    table.add(*TOWN)
    path = exported(table.store, tmp_path / f"places.{suffix}")

    rows = duckdb.sql(f"SELECT name, status, lat, opened_about FROM '{path}' ORDER BY name").fetchall()

    assert rows == [
        ("石階拉麵", "open", 25.0601, None),
        ("稻浪米食", "closed", None, None),
        ("霧鹿咖啡", "open", PIN.lat, date(2026, 10, 5)),
    ]


@pytest.mark.parametrize(
    ("suffix", "read"), [("geojson", geopandas.read_file), ("parquet", geopandas.read_parquet)]
)
def test_geopandas_finds_each_pin_and_none_at_a_districts_centre(town, tmp_path, suffix, read):
    frame = read(exported(town, tmp_path / f"places.{suffix}")).set_index("name")

    assert sorted(frame.index) == NAMES
    assert frame.crs.equals("EPSG:4326", ignore_axis_order=True)
    assert frame.geometry["霧鹿咖啡"].coords[0] == (PIN.lon, PIN.lat)
    assert frame.geometry["稻浪米食"] is None
    assert frame.id["霧鹿咖啡"] == places_by_name(town)["霧鹿咖啡"]["id"]


def test_geoparquet_has_overtures_fields(town, tmp_path):
    path = exported(town, tmp_path / "places.parquet")

    closed, cafe = duckdb.sql(f"""
        SELECT names.primary, names.rules[1].value, operating_status, addresses[1].region,
            addresses[1].freeform, phones, websites, brand.names.primary, taxonomy.hierarchy,
            sources[1].record_id, bbox.xmin
        FROM '{path}' WHERE name != '石階拉麵' ORDER BY name
    """).fetchall()

    assert cafe == (
        *(
            "霧鹿咖啡",
            "Misty Deer",
            "open",
            "TW-TPE",
            HOME + "2樓",
            ["+886223450000"],
            ["https://deer.example/"],
        ),
        *("霧鹿", ["food_and_drink", "cafe"], "https://a.example/", PIN.lon),
    )
    assert closed[2:4] == ("permanently_closed", "TW-HUA")
    assert closed[5:9] == (None,) * 4


def test_parquet_is_written_a_row_group_at_a_time(town, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "ROW_GROUP", 1)

    chunks = list(stream_places(town, PlaceFilter(), "parquet"))
    (tmp_path / "joined.parquet").write_bytes(b"".join(chunks))

    assert len(chunks) == 4 and all(chunks)
    assert sorted(geopandas.read_parquet(tmp_path / "joined.parquet").name) == NAMES


def test_maproulette_tasks_stand_one_on_a_line_with_a_stable_id(town, tmp_path):
    path = tmp_path / "tasks.maproulette.geojson"

    result = export_places(town, path)

    lines = path.read_bytes().split(b"\n")[:-1]
    assert (result.rows, result.left_out) == (2, 1)
    assert [line[:1] for line in lines] == [b"\x1e"] * 2
    features = {one["properties"]["name"]: one for line in lines for one in json.loads(line[1:])["features"]}
    cafe = features["霧鹿咖啡"]
    assert cafe["geometry"]["coordinates"] == [PIN.lon, PIN.lat]
    assert cafe["properties"]["externalId"] == places_by_name(town)["霧鹿咖啡"]["id"]
    assert cafe["properties"]["addr:city"] == "臺北市"


def test_csv_opens_in_excel_as_utf8(town, tmp_path):
    export_places(town, path := tmp_path / "places.CSV")

    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,name,")
    assert path.read_bytes().count(b"\r\n") == 4
    cafe = next(row for row in csv_rows(path) if row["name"] == "霧鹿咖啡")
    assert (cafe["phone"], cafe["aliases"], cafe["lat"]) == ("'+886223450000", "Misty Deer", "25.0321")
    assert cafe["fetched_at"] == f"{NOW:%Y-%m-%dT%H:%M:%SZ}"


@pytest.mark.parametrize("name", ["=SUM(A1)", "+1咖啡", "-2+3", "@店", "\t=1", " =1", "＝1+1", "7-11", "007"])
def test_a_name_that_excel_would_run_or_alter_is_kept_as_text(quick_table, tmp_path, name):
    quick_table.add(page("a", mention(name)))

    for export in (export_places, export_evidence, export_changes):
        export(quick_table.store, path := tmp_path / "out.csv")
        assert [row["name"] for row in csv_rows(path)] == [f"'{name}"]
    export_places(quick_table.store, path := tmp_path / "out.jsonl")
    assert json.loads(path.read_bytes())["name"] == name


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_quotes_commas_and_line_breaks_survive(quick_table, tmp_path, suffix):
    name = '霧鹿,"咖啡"\n<b>🦌'
    quick_table.add(page("a", mention(name)))

    path = exported(quick_table.store, tmp_path / f"places.{suffix}")

    assert duckdb.sql(f"SELECT name FROM '{path}'").fetchall() == [(name,)]


@pytest.mark.parametrize("export", [export_evidence, export_changes])
def test_evidence_and_changes_read_back_in_every_table_format(town, tmp_path, export):
    for suffix in ("csv", "jsonl", "parquet"):
        path = exported(town, tmp_path / f"table.{suffix}", export)
        assert [name for (name,) in duckdb.sql(f"SELECT name FROM '{path}' ORDER BY 1").fetchall()] == NAMES
    assert sorted(geopandas.read_file(exported(town, tmp_path / "table.geojson", export)).name) == NAMES


def test_an_empty_table_is_a_valid_file(sqlite_store, tmp_path):
    for chosen in FORMATS.values():
        assert export_places(sqlite_store, tmp_path / f"none{chosen.suffixes[0]}").rows == 0

    assert geopandas.read_parquet(tmp_path / "none.parquet").empty
    assert geopandas.read_file(tmp_path / "none.geojson").empty
    assert "source_url" in duckdb.sql(f"FROM '{tmp_path}/none.csv'").columns
