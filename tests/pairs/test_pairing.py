import pytest

from pipelines.records import RawPage

FIRST, SECOND, THIRD = (
    "台北市大安區復興南路二段148巷9號",
    "台中市西區民生路368號",
    "台南市中西區民權路二段77號",
)
STORY = "<p>週末跟朋友約了吃飯，巷子很安靜。</p><p>湯頭濃郁，麵條也很有嚼勁，下次還會再來。</p>"

PAGES = {
    "labelled fields": (
        f"<title>[食記] 台北 好湯</title><pre>餐廳名稱：霧鹿麵舖\n地址：{FIRST}\n電話：02-2700-0000</pre>",
        {FIRST: "霧鹿麵舖"},
    ),
    "a name only in the title": (
        f"<title>【台北美食】霧鹿麵舖｜排隊牛肉麵 - 阿咪的美食日記</title>{STORY}<p>地址：{FIRST}</p>",
        {FIRST: "霧鹿麵舖"},
    ),
    "a title about another shop": (
        f"<title>星砂咖啡休息，改吃隔壁</title>{STORY}<p>店名：霧鹿麵舖</p><p>地址：{FIRST}</p>",
        {FIRST: "霧鹿麵舖"},
    ),
    "two characters": (
        f"<title>[食記] 台北 鯨泡</title><pre>店名：鯨泡\n地址：{FIRST}\n鯨泡的湯很好喝</pre>",
        {FIRST: "鯨泡"},
    ),
    "a branch": (
        f"<title>[食記] 霧鹿麵舖(復興店)</title><pre>餐廳名稱：霧鹿麵舖(復興店)\n地址：{FIRST}</pre>",
        {FIRST: "霧鹿麵舖(復興店)"},
    ),
    "both languages": (
        "<title>[食記] 台中 星砂咖啡 Starsand Cafe</title>"
        f"<pre>店名：星砂咖啡 Starsand Cafe\n地址：{SECOND}</pre>",
        {SECOND: "星砂咖啡 Starsand Cafe"},
    ),
    "a list": (
        "<title>三間巷弄小店懶人包</title>"
        + "".join(
            f"<h2>{number}. {name}</h2>{STORY}<p>地址：{address}</p><p>營業時間：11:00-20:00</p>"
            for number, (name, address) in enumerate(
                [("霧鹿麵舖", FIRST), ("星砂咖啡", SECOND), ("雲石冰菓室", THIRD)], 1
            )
        ),
        {FIRST: "霧鹿麵舖", SECOND: "星砂咖啡", THIRD: "雲石冰菓室"},
    ),
    "a chain's other branches": (
        f"<title>[食記] 台北 霧鹿麵舖 復興店</title>{STORY}<p>店名：霧鹿麵舖 復興店</p><p>地址：{FIRST}</p>"
        f"<p>霧鹿麵舖其他分店</p><p>台中店：{SECOND}</p><p>台南店：{THIRD}</p>",
        {FIRST: "霧鹿麵舖 復興店", SECOND: "霧鹿麵舖", THIRD: "霧鹿麵舖"},
    ),
    "lost line breaks": (
        "<title>台中兩間甜點</title><pre>先去喝咖啡，拿鐵很順口。"
        f"星砂咖啡地址：{SECOND}電話：04-2300-0000營業時間：10:00-18:00晚上再南下吃冰，芒果給得很多。"
        f"雲石冰菓室地址：{THIRD}電話：06-220-0000</pre>",
        {SECOND: "星砂咖啡", THIRD: "雲石冰菓室"},
    ),
    "JSON-LD": (
        f'<title>首頁</title><script type="application/ld+json">{{"@type": "Restaurant", "name": "霧鹿麵舖", '
        f'"address": "{FIRST}"}}</script>{STORY}',
        {FIRST: "霧鹿麵舖"},
    ),
    "a car park and a publisher": (
        f"<title>霧鹿麵舖｜阿咪美食網</title><h1>霧鹿麵舖</h1>{STORY}<p>店名：霧鹿麵舖</p><p>地址：{FIRST}</p>"
        "<p>開車可停台北市大安區瑞安街71號的停車場</p>"
        f"<footer>© 2024 阿咪美食網 版權所有 地址：{SECOND}</footer>",
        {FIRST: "霧鹿麵舖"},
    ),
    "opening news": (
        "<title>台中首間室內衝浪場「浪屋」下月登場 | 中部新聞</title><p>籌備兩年的「浪屋」預定下月初迎客，"
        f"場館設在{SECOND}，可同時容納四十人。</p>",
        {SECOND: "浪屋"},
    ),
    "a move": (
        f"<title>雲石冰菓室搬家</title><p>雲石冰菓室原本開在{FIRST}，上週已經搬到{THIRD}。</p>",
        {THIRD: "雲石冰菓室"},
    ),
    "an accident": (f"<title>機車擦撞無人傷</title><p>昨晚{FIRST}前發生車禍，警方已到場。</p>", {}),
}


def raw(html):
    return RawPage("https://blog.example/post", f"<meta charset=utf-8>{html}".encode())


@pytest.mark.parametrize("layout", PAGES)
def test_each_address_gets_its_own_name_or_none(miner, layout):
    html, expected = PAGES[layout]
    [mined] = miner.mine([raw(html)])
    assert {found.address_text: found.name for found in mined.mentions if found.verified} == expected


def test_the_form_that_is_not_chosen_stays_as_an_alias(miner):
    html = f"<title>[食記] 台中 星砂咖啡</title><pre>店名：星砂咖啡 Starsand Cafe\n地址：{SECOND}</pre>"
    [found] = miner.mine([raw(html)])[0].mentions
    assert {found.name, *found.aliases} >= {"星砂咖啡", "星砂咖啡 Starsand Cafe"}


def test_an_address_in_doubt_is_kept_unverified(miner):
    [mined] = miner.mine([raw(PAGES["an accident"][0])])
    assert [(found.address_text, found.verified) for found in mined.mentions] == [(FIRST, False)]


@pytest.mark.parametrize("name", ["霧\ufffd麵舖", "\ufffd鹿麵舖"])
def test_a_name_that_lost_a_character_is_left_for_review(miner, name):
    [mined] = miner.mine([raw(f"<title>{name}</title><pre>餐廳名稱：{name}\n地址：{FIRST}</pre>")])
    assert [(bool(found.name), found.verified) for found in mined.mentions] == [(True, False)]


def test_a_name_field_that_holds_only_the_address_names_nothing(miner):
    [mined] = miner.mine([raw(f"<pre>餐廳名稱：{FIRST}</pre><h2>台中市</h2><h2>西區</h2>民生路368號")])
    assert [found.verified for found in mined.mentions] == [False, False]


def test_no_result_depends_on_the_rest_of_the_batch(miner):
    pages = [raw(html) for html, _ in PAGES.values()]
    assert miner.mine(pages) == [mined for page in pages for mined in miner.mine([page])]


def test_each_entry_of_a_list_has_a_section_of_its_own(miner):
    [paired] = miner.pairer([miner.with_addresses(miner.read(raw(PAGES["a list"][0])))])
    sections = [paired.page.text[slice(*pair.section)] for pair in paired.pairs]
    assert [[pair.name in section for pair in paired.pairs] for section in sections] == [
        [True, False, False],
        [False, True, False],
        [False, False, True],
    ]


def test_a_repost_has_nearly_the_same_fingerprint_and_another_text_does_not(miner):
    post = f"{STORY * 3}<p>店名：霧鹿麵舖</p><p>地址：{FIRST}</p>"
    other = f"<p>捷運出站走五分鐘，中午排隊的人不少，小菜自己拿，價格公道。</p><p>霧鹿麵舖 {FIRST}</p>"
    original, repost, unrelated = (
        mined.mentions[0].fingerprint
        for mined in miner.mine(
            [raw(f"<title>甲</title>{post}"), raw(f"<title>轉貼</title>{post}"), raw(other)]
        )
    )
    assert ((original ^ repost) % 2**64).bit_count() <= 3
    assert ((original ^ unrelated) % 2**64).bit_count() > 12
