import gzip
import io
import json
import os
import random
from pathlib import Path

import geopandas
import openpyxl
import pyarrow as pa
import pytest
import shapely
from pyarrow import parquet

from pipelines.errors import KaimuError
from store.basemap.importing import import_base_map
from store.basemap.options import ImportOptions
from store.exports.files import export_places
from tests.support.evidence import ELSEWHERE, HOME
from tests.support.tables import TOWN, base_map, places_by_name

HEADER = ["id", "name", "address", "lat", "lon"]
ROWS = [("1", "霧鹿咖啡", HOME, 25.0321, 121.5298), ("2", "石階拉麵", ELSEWHERE, 25.0601, 121.5332)]


def delimited(header=HEADER, rows=ROWS, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in (header, *rows))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def feature(key, name, address, lat, lon):
    point = {"type": "Point", "coordinates": [lon, lat]}
    return {
        "type": "Feature",
        "id": key,
        "geometry": point,
        "properties": {"name": name, "addr:full": address},
    }


def overture_place(key, name, address, lat, lon):
    return {
        "id": key,
        "geometry": shapely.Point(lon, lat).wkb,
        "names": {"primary": name},
        "brand": {"names": {"primary": "別的名字"}},
        "addresses": [{"freeform": address[6:], "locality": address[3:6], "region": "TPE", "country": "TW"}],
    }


def as_parquet(rows, schema=None):
    parquet.write_table(pa.Table.from_pylist(rows, schema), buffer := io.BytesIO())
    return buffer.getvalue()


CLEAN = delimited()
COLLECTION = {"type": "FeatureCollection", "features": [feature(*row) for row in ROWS]}
SAVED_AS = {
    "csv": CLEAN,
    "big5": delimited(["編號", "店名", "地址", "緯度", "經度"]).encode("cp950"),
    "bom": CLEAN.encode("utf-8-sig"),
    "unicode text": delimited(separator="\t").encode("utf-16"),
    "semicolons and decimal commas": delimited(separator=";").replace(".", ","),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title and empty rows": 'sep=,\n"本公司店家名冊\n\n' + CLEAN.replace("\n", "\r\n,,,,\r\n"),
    "spaces": delimited(separator=" , "),
    "other headers": delimited(
        ["POI_ID", "醫事機構名稱", "營業地址 (Address)", "Latitude (WGS84)", "經度 LON"]
    ),
    "ids from a data frame": delimited(rows=[(f"{row[0]}.0", f"{row[1]}\xa0\0", *row[2:]) for row in ROWS]),
    "swapped coordinates": delimited(["id", "name", "address", "lon", "lat"]),
    "degree signs": delimited(rows=[(*row[:3], f"{row[3]}°N", f"E {row[4]}") for row in ROWS]),
    "wkt": delimited([*HEADER[:3], "WKT"], [(*row[:3], f"POINT ({row[4]} {row[3]})") for row in ROWS]),
    "address in three columns": delimited(
        ["id", "name", "縣市", "鄉鎮市區", "地址", "y", "x"],
        [(key, name, "台北市", address[3:6], address[6:], *point) for key, name, address, *point in ROWS],
    ),
    "names in two languages": delimited(
        ["名稱(英文)", "id", "名稱", *HEADER[2:]], [("Shop", *row) for row in ROWS]
    ),
    "metres beside a geometry": delimited(
        [*HEADER[:3], "x", "y", "geom"],
        [(*row[:3], 303445, 2769487, f"SRID=4326;POINT({row[4]} {row[3]})") for row in ROWS],
        "\t",
    ),
    "gzip": gzip.compress(CLEAN.encode()),
    "xlsx": workbook(
        notes=[["讀我"]], shops=[["名冊"], [], HEADER, *((int(row[0]), *row[1:]) for row in ROWS)]
    ),
    "a sheet for each district": workbook(first=[HEADER, ROWS[0]], second=[HEADER[::-1], ROWS[1][::-1]]),
    "geojson": json.dumps(COLLECTION, indent=2),
    "big5 geojson": json.dumps(COLLECTION, ensure_ascii=False).encode("cp950"),
    "geojson sequence": "".join(f"\x1e{json.dumps(one)}\n" for one in COLLECTION["features"]),
    "coordinates as text": json.dumps({"features": [feature(*map(str, row)) for row in ROWS]}),
    "json array": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS]),
    "overture": as_parquet([overture_place(*row) for row in ROWS]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_gives_the_same_rows_however_it_was_saved(sqlite_store, save, form):
    import_base_map(sqlite_store, save(SAVED_AS[form], "base.dat"), ImportOptions(strict=True))

    assert base_map(sqlite_store, *HEADER) == ROWS


def test_a_pipe_is_read_like_a_file(sqlite_store):
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(SAVED_AS["gzip"])

    with os.fdopen(reading):
        import_base_map(sqlite_store, Path(f"/dev/fd/{reading}"))

    assert base_map(sqlite_store, *HEADER) == ROWS


def test_overtures_other_names_and_phones_are_read(sqlite_store, save):
    place = overture_place(*ROWS[0]) | {"phones": ["+886223450000"]}
    names = {"primary": "霧鹿咖啡", "common": [("en", "Misty Deer")], "rules": [{"value": "霧鹿"}]}
    fields = {"primary": pa.string(), "common": pa.map_(pa.string(), pa.string())}
    names_type = pa.struct(fields | {"rules": pa.list_(pa.struct({"value": pa.string()}))})
    schema = pa.Table.from_pylist([place]).schema.set(2, pa.field("names", names_type))

    import_base_map(sqlite_store, save(as_parquet([place | {"names": names}], schema), "places.parquet"))

    assert base_map(sqlite_store, "aliases", "phone") == [(["Misty Deer", "霧鹿"], "+886223450000")]


def test_openstreetmap_features_differ_in_their_tags_and_shapes(sqlite_store, save):
    tags = {
        "addr:city": "臺北市",
        "addr:district": "大安區",
        "addr:street": "永康街",
        "addr:housenumber": "12",
    }
    outline = shapely.box(121.5, 25.0, 121.5002, 25.0002).__geo_interface__
    features = [
        {
            "properties": {"@id": "node/1", "name": "霧鹿咖啡", "name:en": "Misty Deer", **tags},
            "geometry": None,
        },
        {"properties": {"@id": "way/2", "name": "石階拉麵"}, "geometry": outline},
        {"properties": {"@id": "way/3", "amenity": "bench"}, "geometry": outline},
    ]
    problems = []

    import_base_map(
        sqlite_store, save(json.dumps({"features": features}), "osm.geojson"), report=problems.append
    )

    node, way = base_map(sqlite_store, "id", "address", "aliases", "lat")
    assert node == ("node/1", HOME, ["Misty Deer"], None)
    assert way.lat == pytest.approx(25.0001, abs=5e-5)
    assert [problem.where for problem in problems] == ["feature 3"]


def test_a_named_property_need_not_be_in_every_feature(sqlite_store, save):
    features = [feature(*row) for row in ROWS]
    features[1]["properties"]["Line"] = "02-2345-0000"

    import_base_map(sqlite_store, save(json.dumps(features)), ImportOptions({"phone": "line"}, strict=True))

    assert base_map(sqlite_store, "phone") == [(None,), ("02-2345-0000",)]


def test_projected_coordinates_need_their_reference_system(sqlite_store, tmp_path):
    frame = geopandas.GeoDataFrame(
        {"name": ["霧鹿咖啡"]}, geometry=[shapely.Point(121.5298, 25.0321)], crs=4326
    )
    frame.to_crs(3826).to_parquet(path := tmp_path / "twd97.parquet")

    with pytest.raises(KaimuError, match="give --crs EPSG:3826"):
        import_base_map(sqlite_store, path)
    import_base_map(sqlite_store, path, ImportOptions(crs="EPSG:3826"))

    assert base_map(sqlite_store, "lat", "lon") == [(25.0321, 121.5298)]


def test_a_bad_row_of_a_workbook_is_named_as_excel_numbers_it(sqlite_store, save):
    problems = []
    content = workbook(店家=[[], [], [None, *HEADER], *([None, *row] for row in ROWS), [None, "3"]])

    import_base_map(sqlite_store, save(content, "base.xlsx"), report=problems.append)

    assert [problem.where for problem in problems] == ["sheet '店家', row 6"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "geojson", "parquet"])
def test_an_export_can_be_the_next_base_map(quick_table, tmp_path, suffix):
    quick_table.add(*TOWN)
    export_places(quick_table.store, path := tmp_path / f"taken.{suffix}")

    import_base_map(quick_table.store, path, ImportOptions(strict=True))

    assert [row["base_id"] == row["id"] for row in places_by_name(quick_table.store).values()] == [True] * 3


REFUSALS = {
    "no name column is recognised among '招牌', '地址'; name it with --name-column": (
        f"招牌,地址\n霧鹿,{HOME}",
        {},
    ),
    "name could be any of '公司名稱', '品牌名稱'": (f"公司名稱,品牌名稱,地址\n甲,乙,{HOME}", {}),
    "there is no column 'key' among 'id', 'name'": (CLEAN, {"columns": {"id": "key"}}),
    "there is no sheet 'south' among": (SAVED_AS["xlsx"], {"sheet": "south"}),
    "no row has a value in 'key'": (SAVED_AS["geojson"], {"columns": {"id": "key"}}),
    "not valid JSON at feature 2": (SAVED_AS["geojson"][:-60], {}),
    "feature 1: 'parse error: invalid object key.*麵麵": (f'[{{"name": "{"麵" * 40}a",}}]', {}),
    "nested more than": ('{"features": [' + "[" * 50_000 + "]" * 50_000 + "]}", {}),
    "not a workbook": (SAVED_AS["xlsx"][:-60], {}),
    "not a Parquet file": (SAVED_AS["overture"][:-60], {}),
    "ended before the end": (SAVED_AS["gzip"][:-20], {}),
    "line of over": (gzip.compress(b"x" * 2**25, 1), {}),
    "TWD is not a reference system": (CLEAN, {"crs": "TWD"}),
    "新竹 is not a county or city": (CLEAN, {"county": "新竹"}),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(sqlite_store, save, message):
    content, options = REFUSALS[message]

    with pytest.raises(KaimuError, match=message):
        import_base_map(sqlite_store, save(content), ImportOptions(**options))


@pytest.mark.parametrize("form", ["csv", "big5", "gzip", "xlsx", "geojson", "json array", "overture"])
def test_a_damaged_file_is_imported_or_refused_but_never_crashes(sqlite_store, save, form):
    chance, outcomes = random.Random(form), set()
    for _ in range(25):
        content = bytearray(save(SAVED_AS[form]).read_bytes())
        for _ in range(chance.randint(1, 3)):
            content[chance.randrange(len(content))] = chance.choice(b'\0\xff",[{}1.\n')
        try:
            outcomes.add(type(import_base_map(sqlite_store, save(bytes(content)))))
        except KaimuError as error:
            assert str(error).endswith("Nothing was changed")
            outcomes.add(KaimuError)

    assert KaimuError in outcomes
