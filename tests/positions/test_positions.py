import json

import numpy as np
import pytest

from pipelines.positions.fitting import Doors, fit_line, is_ordered, without_strays
from pipelines.positions.geometry import to_point
from pipelines.positions.locator import Locator
from pipelines.positions.stage import PositionReader
from tests.support.paired import paired_page, shared_finder

ADDRESS = "台北市信義區松高路11號"
UNKNOWN_ROAD = "台北市信義區星芒東街5號"


@pytest.fixture(scope="module")
def locate():
    locator = Locator()
    return lambda text: locator.locate(shared_finder().parse(text))


@pytest.fixture(scope="module")
def positions():
    reader = PositionReader()
    return lambda html, *names: reader([paired_page(html, *names)])[0]


@pytest.mark.parametrize(
    ("address", "lat", "lon"),
    [
        ("台北市信義區市府路1號", 25.0375, 121.5637),
        ("台北市大安區忠孝東路四段45號", 25.0419, 121.5448),
        ("台南市中西區南門路2號", 22.9905, 120.2045),
        ("澎湖縣馬公市治平路32號", 23.5700, 119.5665),
    ],
)
def test_landmarks(locate, address, lat, lon):
    position = locate(address)
    assert position.precision == "interpolated"
    assert abs(to_point(position.lat, position.lon) - to_point(lat, lon)) < 200


def test_precision_falls_with_what_is_known(locate):
    written = ("台北市信義區松高路", "台北市信義區松高路3001號", UNKNOWN_ROAD)
    assert [locate(text).precision for text in written] == ["road", "road", "district"]
    assert locate("中山路5號") is None
    assert locate("新北市中山路5號") is None


def test_a_road_is_found_in_the_district_next_door(locate):
    misplaced, right = locate("台北市中山區赤峰街9號"), locate("台北市大同區赤峰街9號")
    assert (misplaced.lat, misplaced.lon, misplaced.precision) == (right.lat, right.lon, "road")
    assert locate("台北市文山區赤峰街9號").precision == "district"


def test_a_district_centre_is_no_pin(positions):
    assert positions(f"<p>蒲公英食堂 {UNKNOWN_ROAD}", "蒲公英食堂") == [None]


@pytest.mark.parametrize(
    "url",
    [
        "https://www.google.com/maps/place/x/@25.0395,121.5640,17z/data=!3m1!8m2!3d25.03951!4d121.56521",
        "https://www.google.com/maps/search/?api=1&query=25.03951%2C121.56521",
        "https://maps.google.com/maps?q=25.03951,121.56521",
    ],
)
def test_a_pin_that_agrees_with_the_address_is_used(positions, url):
    [position] = positions(f'<p>蒲公英食堂 {ADDRESS} <a href="{url}">地圖</a><p>好吃', "蒲公英食堂")
    assert (position.lat, position.lon) == (25.03951, 121.56521)
    assert (position.precision, position.source) == ("house", "page")


def test_a_pin_elsewhere_is_ignored(positions):
    link = '<a href="https://maps.google.com/maps?q=25.04781,121.51701">地圖</a>'
    assert positions(f"<p>蒲公英食堂 {ADDRESS} {link}<p>好吃", "蒲公英食堂")[0].source == "road_model"


def test_json_ld_places_a_shop_on_a_new_road(positions):
    shop = {
        "name": "蒲公英食堂",
        "address": UNKNOWN_ROAD,
        "geo": {"latitude": "25.03111", "longitude": 121.57111},
    }
    [position] = positions(f'<script type="application/ld+json">{json.dumps(shop)}</script>', "蒲公英食堂")
    assert (position.lat, position.lon, position.source) == (25.03111, 121.57111, "page")


def test_an_embedded_map_places_only_what_the_model_cannot(positions):
    embed = (
        '<iframe src="https://www.google.com/maps/embed?pb=!1m3!1d3614.9!2d121.56421!3d25.03951"></iframe>'
    )
    [on_new_road] = positions(f"<p>蒲公英食堂 {UNKNOWN_ROAD}{embed}<p>好吃", "蒲公英食堂")
    assert (on_new_road.source, on_new_road.precision) == ("page", "road")
    assert on_new_road.lon == pytest.approx(121.5666, abs=0.0002)
    assert positions(f"<p>蒲公英食堂 {ADDRESS}{embed}<p>好吃", "蒲公英食堂")[0].source == "road_model"


def test_a_neighbours_pin_is_not_taken(positions):
    link = '<a href="https://maps.google.com/maps?q=25.03951,121.56521">地圖</a>'
    html = f"<h2>晨露咖啡</h2><p>{UNKNOWN_ROAD}<h2>蒲公英食堂</h2><p>{ADDRESS} {link}<p>好吃"
    first, second = positions(html, "晨露咖啡", "蒲公英食堂")
    assert first is None
    assert second.source == "page"


def test_a_line_bends_only_where_the_road_does():
    numbers = np.arange(1, 200, 20)
    points = np.minimum(numbers, 101) * 3 + 3j * np.maximum(numbers - 101, 0)
    line = fit_line(Doors(numbers, points), doors_per_piece=1)
    assert line.numbers == [1, 101, 181]
    assert line.at(151)[0] == pytest.approx(303 + 150j)


def test_strays_and_unordered_numbers_are_noticed():
    numbers = np.arange(1, 40, 2)
    points = numbers * 3 + 0j
    points[7] += 5000
    assert set(numbers) - set(without_strays(Doors(numbers, points)).numbers) == {15}
    assert not is_ordered(Doors(numbers, np.resize([0, 900, 900j, 400], len(numbers))))
