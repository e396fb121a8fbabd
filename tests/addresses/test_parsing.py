import pytest

from pipelines.taiwan.numerals import read_numeral, write_numeral


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("台北市大同區市民大道一段209號5樓", "臺北市大同區市民大道一段209號5樓"),
        ("新竹市東區西大路323號8樓", "新竹市東區西大路323號8樓"),
        ("苗栗縣苗栗市聯大2號", "苗栗縣苗栗市聯大2號"),
        ("蘆洲區鷺江街17號", "新北市蘆洲區鷺江街17號"),
        ("新莊區新樹路69-109號", "新北市新莊區新樹路69-109號"),
        ("台北市研究院路二段12巷14弄4號", "臺北市南港區研究院路二段12巷14弄4號"),
        ("桃園市平鎮區環南路二十號", "桃園市平鎮區環南路20號"),
        ("臺南市新市區中興街一百二十三號", "臺南市新市區中興街123號"),
        ("高雄市前鎮區中華五路三八0號", "高雄市前鎮區中華五路380號"),
        ("臺中市南　區樹義里８鄰大慶街２段６之１６巷３９號１樓", "臺中市南區大慶街二段6-16巷39號1樓"),
        ("台北市 大安區 忠孝東路 4 段 216 巷 5 號之 3", "臺北市大安區忠孝東路四段216巷5-3號"),
        ("台北市大安區忠孝東路四段216巷5號2F-1", "臺北市大安區忠孝東路四段216巷5號2樓之1"),
        ("台北市信義區松高路11號地下二樓", "臺北市信義區松高路11號B2"),
        ("台北市信義區松高路11號（1、2樓）", "臺北市信義區松高路11號1、2樓"),
        ("106台灣台北市大安區通化街7號", "臺北市大安區通化街7號"),
        ("花蓮縣974壽豐鄉鹽寮村大橋9號", "花蓮縣壽豐鄉大橋9號"),
        ("台北縣板橋市文化路1段5號", "新北市板橋區文化路一段5號"),
        ("桃園縣桃園市民生路5號", "桃園市桃園區民生路5號"),
        ("台中西區公益路5號", "臺中市西區公益路5號"),
        ("北市信義區永吉路5號", "臺北市信義區永吉路5號"),
        ("台北市板橋區文化路一段5號", "新北市板橋區文化路一段5號"),
        ("台北市万华区汉中街5号", "臺北市萬華區汉中街5號"),
        ("台北市萬華區峨嵋街5號", "臺北市萬華區峨眉街5號"),
        ("臺南市安平區健康3街5號", "臺南市安平區健康三街5號"),
        ("臺中市西屯區永安1巷5號", "臺中市西屯區永安一巷5號"),
        ("高雄市大樹區久堂路城隍巷5號", "高雄市大樹區久堂路城隍巷5號"),
        ("桃園市龍潭區中豐路上林段5號", "桃園市龍潭區中豐路上林段5號"),
        ("竹北市光明六路東2段5號", "新竹縣竹北市光明六路東二段5號"),
        ("臺南市新化區清水里中山路5號", "臺南市新化區中山路5號"),
        ("桃園市楊梅區埔心中興路5號", "桃園市楊梅區中興路5號"),
        ("新北市永和區竹林路中興里6巷5號", "新北市永和區竹林路6巷5號"),
        ("花蓮縣豐濱鄉新社村5號", "花蓮縣豐濱鄉新社5號"),
        ("台南市七股區星芒里5號", "臺南市七股區星芒里5號"),
        ("台中市北屯區星芒東街5號", "臺中市北屯區星芒東街5號"),
        ("No. 5號新市街北投區台北市", "臺北市北投區新市街5號"),
        ("5號 B1樓, 中華五路 前鎮區 高雄市", "高雄市前鎮區中華五路5號B1"),
        ("臺中市西屯區福科路502", "臺中市西屯區福科路502號"),
        ("臺中市大甲區黎明路(中山路口)5號", "臺中市大甲區黎明路5號"),
        ("台北市復興南路二段", "臺北市大安區復興南路二段"),
        ("台北市大安區通化街39巷口", "臺北市大安區通化街39巷"),
        ("\u202a台北市中山區伊通街6\u200b6\xad號\u202c", "臺北市中山區伊通街66號"),
        ("台中市北區", "臺中市北區"),
    ],
)
def test_spellings_become_one_canonical_address(finder, written, canonical):
    assert str(finder.parse(written)) == canonical
    assert str(finder.parse(canonical)) == canonical


def test_parts(finder):
    address = finder.parse("10691台北市大安區建安里3鄰忠孝東路四段216巷19弄7、9號3樓之2")
    assert (address.village, address.road, address.section) == ("建安里", "忠孝東路", "4")
    assert (address.lane, address.alley, address.number, address.other_numbers) == ("216", "19", "7", ("9",))
    assert (address.floor, address.unit, address.postcode) == ("3", "2", "10691")
    assert address.door == "臺北市大安區忠孝東路四段216巷19弄7號"


@pytest.mark.parametrize(
    ("written", "county", "district"),
    [
        ("中山路5號", None, None),
        ("新北市中山路5號", "新北市", None),
        ("中正區中正路5號", "基隆市", "中正區"),
        ("松高路5號", "臺北市", "信義區"),
        ("臺北市忠孝東路四段100號", "臺北市", "大安區"),
        ("臺北市忠孝東路四段553巷5號", "臺北市", "信義區"),
        ("251新北市中正路5號", "新北市", "淡水區"),
    ],
)
def test_an_area_is_inferred_only_where_one_fits(finder, written, county, district):
    assert finder.parse(written)[:2] == (county, district)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "   ",
        "hello",
        "5號",
        "請來電洽詢",
        "上海市黃浦區南京東路100號",
        "香港旺角花園街10號",
        "重慶市渝中區",
        "\x00\ud800號",
    ],
)
def test_a_field_with_no_address(finder, text):
    assert finder.parse(text) is None


def test_doors_agree_unless_a_stated_part_differs(finder):
    full = finder.parse("新北市淡水區中正路5號2樓")
    assert full.may_be_same_door(finder.parse("中正路五號"))
    assert not full.may_be_same_door(finder.parse("新北市永和區中正路5號"))
    assert not full.may_be_same_door(finder.parse("新北市淡水區中正路5之1號"))


@pytest.mark.parametrize(
    ("numeral", "value"),
    [("十", 10), ("廿三", 23), ("一百二", 120), ("一百零二", 102), ("二〇五", 205), ("007", 7)],
)
def test_numerals(numeral, value):
    assert read_numeral(numeral) == value


def test_written_numerals_read_back():
    assert all(read_numeral(write_numeral(number)) == number for number in range(3000))
