"""Both models, trained on a small invented gazetteer."""

import gzip

import pytest

from pipelines.addresses import training as address_training
from pipelines.addresses.finder import AddressFinder
from pipelines.positions import training as position_training
from pipelines.positions.locator import Locator

AREAS = ("臺北市,大安區", "臺北市,信義區", "澎湖縣,馬公市")


def write_registry(folder):
    def along(number):
        return f"{25 + number % 2 * 0.0002:.5f},{121.5 + number * 0.00003:.5f}"

    plates = [f"{AREAS[number > 200]},星芒路,,{number},{along(number)}" for number in range(1, 400, 21)]
    shops = [f"店{number},臺北市大安區晨露街{number}號,{along(number)},shops" for number in range(1, 200, 7)]
    tables = {
        "gazetteer/districts.csv": [
            "county,district,zip3,code,lat,lon",
            f"{AREAS[0]},106,1,25.03,121.54",
            f"{AREAS[1]},110,2,25.03,121.57",
            f"{AREAS[2]},880,3,23.57,121.58",
        ],
        "gazetteer/villages.csv.gz": ["county,district,village", f"{AREAS[0]},星芒里"],
        "gazetteer/old_names.csv": ["old_county,old_district,county,district"],
        "gazetteer/roads.csv.gz": [
            "county,district,road,section,lat,lon,door_plates",
            *(f"{area},星芒路,,,," for area in AREAS[:2]),
        ],
        "gazetteer/zip_rules_2021.csv.gz": ["county,district,road,scope", f"{AREAS[1]},星芒路,單 201號以上"],
        "gazetteer/house_number_anchors.csv.gz": ["county,district,road,section,number,lat,lon", *plates],
        "pois.csv.gz": [
            "name,address,lat,lon,source",
            *shops,
            "孤店,臺北市大安區孤雲街5號,25.1,121.6,shops",
            *(f"診所,臺北市大安區留白街{number}號,{along(number)},nhi_2026" for number in range(1, 50)),
        ],
    }
    for name, lines in tables.items():
        path, content = folder / "registry" / name, "\n".join(lines).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)


@pytest.fixture(scope="module")
def locate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registry")
    write_registry(folder)
    address_training.train(folder, folder)
    position_training.train(folder, folder)
    finder, locator = AddressFinder(folder), Locator(folder)
    return lambda text: (finder.parse(text), locator.locate(finder.parse(text)))


def test_the_number_tells_the_district(locate):
    assert [locate(f"星芒路{number}號")[0].district for number in (51, 999)] == ["大安區", "信義區"]


@pytest.mark.parametrize("road", ["星芒路", "晨露街"])
def test_numbers_are_interpolated_between_plates_or_registered_places(locate, road):
    position = locate(f"臺北市大安區{road}100號")[1]
    assert position.precision == "interpolated"
    assert (position.lat, position.lon) == pytest.approx((25, 121.503), abs=0.00015)


def test_a_lane_leads_away_from_the_road_on_its_own_side(locate):
    odd, even = (locate(f"臺北市大安區星芒路{lane}巷30號")[1] for lane in (101, 100))
    assert odd.lat > 25.0007
    assert even.lat < 24.9995
    assert odd.lon == pytest.approx(121.503, abs=0.0002)


@pytest.mark.parametrize("address", ["臺北市大安區孤雲街5號", "臺北市大安區留白街5號"])
def test_a_lone_or_held_out_row_leaves_no_trace(locate, address):
    assert locate(address)[1].precision == "district"


def test_penghu_is_moved_back_into_the_strait(locate):
    assert locate("馬公市")[1].lon == pytest.approx(119.58, abs=0.001)
