"""The 22 counties and cities in the terms of map data."""

COUNTRY = "TW"
#: South, west, north and east, from Pratas Island to Matsu and from Kinmen to Pengjia Islet.
BOUNDS = (20.5, 116.5, 26.5, 122.3)
#: ISO 3166-2.
REGION_CODES = {
    "臺北市": "TW-TPE",
    "新北市": "TW-NWT",
    "基隆市": "TW-KEE",
    "桃園市": "TW-TAO",
    "新竹市": "TW-HSZ",
    "新竹縣": "TW-HSQ",
    "苗栗縣": "TW-MIA",
    "臺中市": "TW-TXG",
    "彰化縣": "TW-CHA",
    "南投縣": "TW-NAN",
    "雲林縣": "TW-YUN",
    "嘉義市": "TW-CYI",
    "嘉義縣": "TW-CYQ",
    "臺南市": "TW-TNN",
    "高雄市": "TW-KHH",
    "屏東縣": "TW-PIF",
    "宜蘭縣": "TW-ILA",
    "花蓮縣": "TW-HUA",
    "臺東縣": "TW-TTT",
    "澎湖縣": "TW-PEN",
    "金門縣": "TW-KIN",
    "連江縣": "TW-LIE",
}
#: Without "City" or "County".
ENGLISH_NAMES = {
    "臺北市": "Taipei",
    "新北市": "New Taipei",
    "基隆市": "Keelung",
    "桃園市": "Taoyuan",
    "新竹市": "Hsinchu",
    "新竹縣": "Hsinchu",
    "苗栗縣": "Miaoli",
    "臺中市": "Taichung",
    "彰化縣": "Changhua",
    "南投縣": "Nantou",
    "雲林縣": "Yunlin",
    "嘉義市": "Chiayi",
    "嘉義縣": "Chiayi",
    "臺南市": "Tainan",
    "高雄市": "Kaohsiung",
    "屏東縣": "Pingtung",
    "宜蘭縣": "Yilan",
    "花蓮縣": "Hualien",
    "臺東縣": "Taitung",
    "澎湖縣": "Penghu",
    "金門縣": "Kinmen",
    "連江縣": "Lienchiang",
}


def _spellings() -> dict[str, str]:
    stems = [county[:-1] for county in REGION_CODES]
    spellings: dict[str, str] = {}
    for county, code in REGION_CODES.items():
        spellings |= dict.fromkeys((county, code, code.removeprefix(f"{COUNTRY}-")), county)
        if stems.count(county[:-1]) == 1:
            spellings[county[:-1]] = county
    return spellings


_SPELLINGS = _spellings()


def county_named(text: str) -> str | None:
    """臺北市 for 台北市, 台北, TW-TPE or TPE. 新竹 and 嘉義 each name two, and so give None."""
    return _SPELLINGS.get(text.strip().upper().replace("台", "臺"))


def is_in_taiwan(lat: float, lon: float) -> bool:
    south, west, north, east = BOUNDS
    return south <= lat <= north and west <= lon <= east
