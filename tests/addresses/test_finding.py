import pytest

from pipelines.addresses.finder import MOST_NUMBERS
from pipelines.errors import PageRefusedError


@pytest.mark.parametrize(
    "marked",
    [
        "地址：106[台北市大安區通化街7號1F]電話：02-2700-0000",
        "好吃到不行的小店就在[板橋文化路一段 5 之 1 號 B1]下次再來",
        "位於[台北市大安區通\n化街7號]的小店",
        "位於[台北市大安區通化街1\n7號]的小店",
        "店家資訊蒲公英食堂[高雄市左營區明華一路５號]營業時間",
        "原本在[松高路5號]，二樓有座位",
        "地址：[星芒東街5號]",
        "地址：[台中市東區自由路三段19-5]\n電話：04-2200-0000",
        "地址：[嘉義縣竹崎鄉中和村奮起湖5號]",
        "[台北市大安區的通化街7號]",
        "[台北市大安區通化街7號]線上訂位",
        "[新北市中和區員山路419號421號1樓]與[板橋區縣民大道二段7號]",
        "老上海湯包 地址：[永康街5號]",
        "地址：[No. 5號新市街北投區台北市]",
    ],
)
def test_boundaries(finder, marked):
    text = marked.replace("[", "").replace("]", "")
    found = finder.find(text)
    assert [match.text for match in found] == [part.partition("]")[0] for part in marked.split("[")[1:]]
    assert all(text[match.start : match.end] == match.text for match in found)


@pytest.mark.parametrize(
    "text",
    [
        "捷運忠孝東路3號出口",
        "在中山路5號公車站下車",
        "可搭乘臺南市2號、19號公車",
        "沿國道1號南下，再接市道171號",
        "台北市大安區店3月5號開幕",
        "我們點了10號餐，拿到73號",
        "北市東區 一號基地炭火食堂",
        "新市區新科段108號土地",
        "台南成功路郵局第39號信箱",
        "地址：香港旺角花園街10號",
        "地址：中環金融街8號",
        "地址：上海市黃浦區南京東路100號",
        "地址：重慶市渝中區八一路17號",
        "地址：江蘇省無錫市中山路26號",
        "地址：大阪市北区梅田1丁目1番3号",
        "上網路5號就能買到",
    ],
)
def test_look_alikes(finder, text):
    assert finder.find(text) == []


def test_the_same_words_are_an_address_only_where_they_are_labelled(finder):
    text = "作品：星芒東街5號\n地址：星芒東街5號\n作品：星芒東街5號"
    assert [match.start for match in finder.find(text)] == [13]


def areas(finder, text):
    return [group.fullest.address[:2] for group in finder.find_grouped(text)]


def test_statements_of_one_address_are_grouped(finder):
    [group] = finder.find_grouped("食記\n就在中正路5號。\n地址：新北市淡水區中正路五號\n淡水中正路5號2樓")
    assert len(group.statements) == 3
    assert str(group.fullest.address) == "新北市淡水區中正路5號2樓"


def test_other_floors_and_districts_stay_apart(finder):
    text = "分店\n新北市淡水區中正路5號2樓\n新北市淡水區中正路5號3樓\n新北市永和區中正路5號"
    assert len(finder.find_grouped(text)) == 3


def test_the_page_completes_an_address(finder):
    assert areas(finder, "[食記] 新北 淡水 蒲公英食堂\n地址：中正路5號") == [("新北市", "淡水區")]
    assert areas(finder, "[食記] 台北永和 蒲公英食堂\n地址：中正路5號") == [("新北市", "永和區")]


def test_a_page_in_doubt_completes_nothing(finder):
    assert areas(finder, "蒲公英食堂\n台南和高雄都有分店。\n地址：中正路5號") == [(None, None)]
    assert areas(finder, "[食記] 花蓮 蒲公英食堂\n地址：松高路5號") == [(None, None)]


def test_a_page_of_nothing_but_house_numbers_is_refused(finder):
    with pytest.raises(PageRefusedError, match="house numbers"):
        finder.find("中山路1號" * (MOST_NUMBERS + 1))
