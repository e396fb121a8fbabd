import json

import pytest
import shapely

from pipelines.errors import KaimuError
from store.basemap.options import ImportOptions
from store.basemap.points import import_address_points
from tests.support.evidence import ELSEWHERE, HOME, NOW, SETTINGS, page
from tests.support.tables import CAFE, PIN, TOWN, feed, places_by_name

DOOR = (25.03255, 121.52961)


def load(table, path, report=None, **options):
    return import_address_points(table.store, path, SETTINGS, ImportOptions(**options), report, NOW)


def position(table, name="霧鹿咖啡"):
    place = places_by_name(table.store)[name]
    return place["lat"], place["lon"], place["geo_precision"], place["geo_source"]


def test_points_move_the_places_at_their_doors_and_the_feed_says_so(table, save):
    table.add(*TOWN)

    imported = load(table, save(f"地址,緯度,經度\n台北市大安區永康街１２號五樓,{DOOR[0]},{DOOR[1]}\n"))

    assert (imported.loaded, imported.pinned) == (1, 1)
    assert position(table) == (*DOOR, "house", "address_points")
    (change,) = feed(table.store, after=3)
    assert (change["change"], change["previous"]["lat"]) == ("updated", PIN.lat)


def test_a_countys_door_plate_file_pins_places_found_later(quick_table, save):
    header = "省市縣市代碼,鄉鎮市區代碼,村里,鄰,街路段,地區,巷,弄,號,橫座標,縱座標\n"
    plates = save(
        header + "63000,63000030,永康里,001,永康街,,,,１２號,303445.3,2769487.6\n", encoding="cp950"
    )

    load(quick_table, plates, county="台北市", crs="EPSG:3826")
    quick_table.add(page("a", CAFE))

    assert position(quick_table) == pytest.approx((*DOOR, "house", "address_points"), abs=2e-4)


def test_overtures_addresses_are_read(quick_table, save):
    levels = [{"value": "臺北市"}, {"value": "大安區"}, {"value": "永康里"}]
    properties = {"street": "永康街", "number": "12號", "address_levels": levels}
    feature = {"properties": properties, "geometry": shapely.Point(DOOR[::-1]).__geo_interface__}
    quick_table.add(page("a", CAFE))

    load(quick_table, save(json.dumps(feature), "addresses.geojsonl"))

    assert position(quick_table)[:2] == DOOR


def test_replacing_the_points_gives_a_place_its_estimate_back(quick_table, save):
    quick_table.add(*TOWN)
    load(quick_table, save(f"address,lat,lon\n{HOME},{DOOR[0]},{DOOR[1]}"))

    load(quick_table, save(f"address,lat,lon\n{ELSEWHERE},25.0602,121.5333"), replace=True)

    assert position(quick_table) == (PIN.lat, PIN.lon, "interpolated", "road_model")
    assert position(quick_table, "石階拉麵")[3] == "address_points"


def test_points_that_would_be_wrong_pins_are_refused(table, save):
    table.add(*TOWN)
    rows = f"address,lat,lon\n{HOME},{DOOR[0]},{DOOR[1]}\n"
    rows += f"{ELSEWHERE},22.6,120.3\n中山路1號,25.0,121.5\n{HOME},0,0\n臺北市大安區12號,25.03,121.53"
    problems = []

    with pytest.raises(KaimuError, match="4 of its 5 rows are unusable"):
        load(table, save(rows), problems.append)

    assert [problem.reason for problem in problems] == [
        "the point 22.6, 120.3 is far from 臺北市中山區",
        "'中山路1號' is not a full Taiwanese address",
        "it has no coordinates",
        "'臺北市大安區12號' is not a full Taiwanese address",
    ]
    assert position(table)[3] == "road_model"


def test_the_command_loads_points(quick_table, command, save):
    quick_table.add(*TOWN)

    result = command("import", "--address-points", save(f"address,x,y\n{HOME},{DOOR[1]},{DOOR[0]}"))

    assert (
        result.stdout
        == "Address points: 1 loaded, 0 skipped.\nVerified places that stand on your points: 1.\n"
    )
