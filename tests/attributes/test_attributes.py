import json
import random

import phonenumbers
import pytest

from pipelines.attributes.phones import read_phone
from pipelines.attributes.stage import AttributeReader
from pipelines.attributes.websites import read_website
from pipelines.taiwan.categories import CATEGORIES, HIERARCHIES
from tests.support.paired import paired_page

FIRST, SECOND = "台北市信義區松高路11號", "台北市大安區通化街7號"


@pytest.fixture(scope="module")
def read():
    reader = AttributeReader()
    return lambda html, *names, **options: reader([paired_page(html, *names, **options)])[0]


@pytest.mark.parametrize(
    ("written", "county", "expected"),
    [
        ("（０２）２７００－１２３４", "臺北市", "+886227001234"),
        ("+886 (0)4 2200 1234#12", "臺中市", "+886422001234"),
        ("0912-345-678 11:00-21:00", "花蓮縣", "+886912345678"),
        ("2700-1234", "臺北市", "+886227001234"),
        ("2 2700 1234", "臺北市", "+886227001234"),
        ("2700-1234", None, None),
        ("02-2700-123", "臺北市", None),
        ("02-2700-1234", "高雄市", None),
        ("+81-3-2700-1234", "臺北市", None),
        ("無", "臺北市", None),
    ],
)
def test_phones(written, county, expected):
    assert read_phone(written, county) == expected


def test_phones_agree_with_libphonenumber():
    generator = random.Random(5)
    for _ in range(1000):
        written = f"0{generator.choice('2345679')}{generator.randrange(10**6, 10**8)}"
        number = phonenumbers.parse(written, "TW")
        expected = f"+886{written[1:]}" if phonenumbers.is_valid_number(number) else None
        assert read_phone(written, None) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("https://Shop.example/ 歡迎", "https://shop.example/"),
        ("www.shop.example", "http://www.shop.example"),
        ("https://www.facebook.com/", None),
        ("https://guide.example/台北/蒲公英", None),
        ("javascript:alert(1)", None),
    ],
)
def test_websites(written, expected):
    assert read_website(written, home_page_only=True) == expected


def test_labelled_details(read):
    lines = [
        "蒲公英食堂",
        f"地址：{FIRST}",
        "傳真電話：02-2700-9999",
        "電話：02-2700-1234",
        "營業時間：11:00-21:00",
    ]
    [found] = read("<br>".join([*lines, "公休日：週一", "官網：https://shop.example/about"]), "蒲公英食堂")
    assert (found.phone, found.opening_hours) == ("+886227001234", "Tu-Su 11:00-21:00")
    assert found.website == "https://shop.example/about"


def test_unlabelled_details(read):
    [found] = read(f"<p>蒲公英食堂<p>{FIRST} 02-2700-1234 11:00~21:00", "蒲公英食堂")
    assert (found.phone, found.opening_hours) == ("+886227001234", "Mo-Su 11:00-21:00")


@pytest.mark.parametrize(
    ("html", "phones"),
    [
        (f"晨露咖啡 地址：{FIRST} 蒲公英食堂 電話：02-2700-2222 地址：{SECOND}", [None, "+886227002222"]),
        (f"晨露咖啡 地址：{FIRST} 電話：02-2700-1111 蒲公英食堂 地址：{SECOND}", ["+886227001111", None]),
        (f"<p>晨露咖啡 {FIRST}<p>蒲公英食堂 {SECOND}<footer>電話：02-2700-3333</footer>", [None, None]),
        (
            f"<p>晨露咖啡 {FIRST} 傳真 02-2700-1111<p>蒲公英食堂 {SECOND} 好，吃，極，了，電話：0912345678",
            [None, None],
        ),
    ],
)
def test_a_neighbours_phone_is_not_taken(read, html, phones):
    assert [found.phone for found in read(html, "晨露咖啡", "蒲公英食堂")] == phones


def test_unnamed_entries_follow_the_layout_of_the_list(read):
    above = read(f"電話：02-2700-1111 地址：{FIRST} 電話：02-2700-2222 地址：{SECOND}", None, None)
    below = read(f"地址：{FIRST} 電話：02-2700-1111 地址：{SECOND} 電話：02-2700-2222", None, None)
    assert (
        [found.phone for found in above]
        == [found.phone for found in below]
        == ["+886227001111", "+886227002222"]
    )


def test_a_stall_with_no_number_keeps_its_phone(read):
    html = f"<p>晨露咖啡<p>地址：{FIRST}<p>無名攤<p>地址：台北市通化街39巷口<p>電話：0912-345-678"
    assert read(html, "晨露咖啡")[0].phone is None


def test_another_tenant_of_the_address_keeps_its_phone(read):
    prose = "<p>" + "很好吃，" * 30
    html = f"<p>晨露咖啡 {FIRST}{prose}<p>蒲公英食堂 {SECOND}{prose}<p>星芒茶舖 {FIRST} 電話：0912-345-678"
    assert [found.phone for found in read(html, "晨露咖啡", "蒲公英食堂")] == [None, None]


def json_ld_page(title, **properties):
    shop = {"name": "蒲公英食堂", "address": FIRST, **properties}
    return f'<title>{title}</title><script type="application/ld+json">{json.dumps(shop)}</script>'


def test_json_ld(read):
    hours = [
        {"dayOfWeek": ["Monday", "https://schema.org/Tuesday"], "opens": "11:00:00", "closes": "21:00:00"},
        {"dayOfWeek": "Sunday", "opens": "00:00", "closes": "00:00"},
    ]
    html = json_ld_page("美食", telephone=["", "+886227001234"], openingHoursSpecification=hours)
    [found] = read(html, "蒲公英食堂")
    assert (found.phone, found.opening_hours) == ("+886227001234", "Mo,Tu 11:00-21:00")


def test_json_ld_of_the_wrong_types_gives_nothing(read):
    [found] = read(
        json_ld_page("美食", telephone={}, url=7, openingHoursSpecification=[None, {}]), "蒲公英食堂"
    )
    assert (found.phone, found.opening_hours, found.website) == (None, None, None)


@pytest.mark.parametrize(("title", "website"), [("蒲公英食堂", "https://blog.example/"), ("美食指南", None)])
def test_a_sites_home_page_is_only_its_owners_website(read, title, website):
    assert read(json_ld_page(title, url="https://blog.example/"), "蒲公英食堂")[0].website == website


@pytest.mark.parametrize(
    ("name", "brand", "branch"),
    [
        ("蒲公英食堂 (信義店)", "蒲公英食堂", "信義店"),
        ("蒲公英食堂創始店", "蒲公英食堂", "創始店"),
        ("星巴克晨露門市", "星巴克", "晨露門市"),
        ("Starbucks", "星巴克", None),
        ("蒲公英 拉麵專賣店", None, None),
        ("大心蒲公英麵館", None, None),
        ("Paulina Cafe", None, None),
    ],
)
def test_brand_and_branch(read, name, brand, branch):
    [found] = read(f"<p>{name} {FIRST}", name)
    assert (found.brand, found.branch) == (brand, branch)


@pytest.mark.parametrize(
    ("name", "title", "category"),
    [
        ("晨露咖啡館", "", "cafe"),
        ("蒲公英拉麵 公園店", "", "ramen_restaurant"),
        ("晨露牙醫診所", "", "dental_clinic"),
        ("蒲公英滷肉飯", "", "taiwanese_restaurant"),
        ("蒲公英麵舖", "", "taiwanese_restaurant"),
        ("晨露書室", "", "bookstore"),
        ("蒲公英選物", "", "shopping"),
        ("晨露茶行", "", "food_and_beverage_store"),
        ("Zzyzx", "夜市旁的燒肉", "barbecue_restaurant"),
        ("Zzyzx", "週末散步", None),
    ],
)
def test_categories(read, name, title, category):
    assert read(f"<title>{title}</title><p>{name} {FIRST}", name)[0].category == category


def test_each_hierarchy_leads_through_the_basic_category():
    assert all(path[-1] == name and CATEGORIES[name].basic in path for name, path in HIERARCHIES.items())
