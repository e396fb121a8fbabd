from datetime import date

import pytest

from pipelines.addresses.finder import AddressFinder
from pipelines.events.cues import MAX_CUES, find_cues
from pipelines.events.examples import pair_up
from pipelines.events.stage import EventReader
from pipelines.records import Page

NAME, ADDRESS, FORMER = "鹿角巷弄咖啡", "台南市東區長榮路一段77號", "台南市北區開元路12號"
WEDNESDAY = date(2026, 10, 14)


@pytest.fixture(scope="module")
def read():
    reader, finder = EventReader(None), AddressFinder(None)

    def events(body, places=((NAME, ADDRESS),), title=NAME, published=WEDNESDAY, furniture=""):
        text = f"{title}\n{body}\n{furniture}"
        page = Page("https://blog.test/", text, title, published=published)
        page.furniture = [(len(text) - len(furniture), len(text))]
        labels = [{"names": [name] if name else [], "address": address} for name, address in places]
        return reader([pair_up(page, labels, finder)])[0]

    return events


@pytest.fixture
def event_of(read):
    return lambda sentence, **page: read(f"{sentence}\n店名：{NAME}\n地址：{ADDRESS}", **page)[0]


@pytest.mark.parametrize(
    ("sentence", "kind", "iso", "precision", "planned"),
    [
        (f"{NAME}是最近新開的店。", "opened", None, None, False),
        (f"今天來吃新開幕的{NAME}。", "opened", None, None, False),
        (f"{NAME}在10/5正式開幕。", "opened", "2026-10-05", "day", False),
        (f"{NAME}於民國115年9月20日開幕。", "opened", "2026-09-20", "day", False),
        (f"{NAME}上個月才剛開幕。", "opened", "2026-09", "month", False),
        (f"{NAME}將在下週六開幕。", "opened", "2026-10-24", "day", True),
        (f"{NAME}是今年9月才在成大旁邊開的。", "opened", "2026-09", "month", False),
        (f"{NAME}10月3日正式登場。", "opened", "2026-10-03", "day", False),
        (f"開幕日期：10/5，{NAME}等你來。", "opened", "2026-10-05", "day", False),
        (f"{NAME}的實體門市將於10月底結束營業。", "closed", "2026-10", "month", True),
        (f"{NAME}即將開幕，敬請期待。", "opened", None, None, True),
        (f"{NAME}已在去年底結束營業。", "closed", "2025-12", "month", False),
        (f"{NAME}10月1日公告，將於11月30日歇業。", "closed", "2026-11-30", "day", True),
        (f"{NAME}只營業到月底，謝謝大家。", "closed", "2026-10", "month", True),
        (f"2019年開業的{NAME}已經結束營業。", "closed", None, None, False),
        (f"{NAME}從2019年開業五年後搬遷至長榮路。", "moved", None, None, False),
        (f"屹立近20年的{NAME}現在搬到長榮路了。", "moved", None, None, False),
        (f"{NAME}今年八月搬到長榮路了。", "moved", "2026-08", "month", False),
    ],
)
def test_an_event_comes_with_its_date_and_sentence(event_of, sentence, kind, iso, precision, planned):
    event = event_of(f"甜點很好吃。{sentence}店貓很親人。")

    assert (event.kind, event.date, event.date_precision, event.planned) == (kind, iso, precision, planned)
    assert event.sentence == sentence


@pytest.mark.parametrize(
    "sentence",
    [
        f"{NAME}開幕至今將近一年，生意一直很好。",
        f"{NAME}於2019年5月盛大開幕。",
        f"我們從新店區出發，到{NAME}吃早餐。",
        f"{NAME}剛開門就有人排隊。",
        f"台南咖啡節昨天盛大開幕，{NAME}也有擺攤。",
        f"{NAME}每週一公休，平日營業到晚上九點。",
        f"聽說{NAME}要歇業了。",
        f"網傳{NAME}即將歇業，老闆出面否認。",
        f"{NAME}因內部整修，暫時歇業兩週。",
        f"{NAME}即日起整修暫停營業，11月20日重新開幕。",
        f"咖啡嘉年華10月17日在{NAME}登場。",
        f"{NAME}的秋季菜單10月登場。",
        f"商圈店家接連倒閉，{NAME}靠網購撐住。",
        "2026台南新開幕餐廳懶人包",
        f"{NAME}不是新開的店。",
        f"{NAME}並沒有搬家。",
        f"{NAME}把京都的街景搬到店裡。",
        f"{NAME}之後會搬到離車站更近的地方。",
        f"{NAME}週日不再營業。",
        f"{NAME}本日已結束營業。",
        f"{NAME}開店至今也有三十餘年了。",
        "開幕年份：2012",
        "【高雄】巷口甜點二店新開幕囉",
        f"{NAME}的高雄店將於下個月開幕。",
        f"{NAME}的頂樓酒吧已經停止營業。",
        f"{NAME}的高雄店已經結束營業。",
        f"這裡原本是阿吉火鍋，火鍋店歇業後才變成{NAME}。",
        "延伸閱讀：\n巷口甜點店10月新開幕",
        "【台南甜點推薦】巷口甜點。10/5隆重開幕，全面九折",
    ],
)
def test_look_alikes_are_no_events(event_of, sentence):
    assert event_of(sentence) is None


def test_a_move_that_is_ahead_counts_where_the_new_address_follows(read):
    (event,) = read(f"{NAME}即將搬遷至{ADDRESS}。")

    assert (event.kind, event.planned) == ("moved", True)


def test_a_page_is_read_alike_alone_and_in_a_batch():
    finder, reader = AddressFinder(None), EventReader(None)
    sentences = ("上個月新開幕。", "甜點很好吃。", "今年八月搬到長榮路了。", "已經結束營業。")
    pages = [Page("", f"{NAME}\n{NAME}{sentence}\n{ADDRESS}", NAME) for sentence in sentences]
    batch = [pair_up(page, [{"names": [NAME], "address": ADDRESS}], finder) for page in pages]

    assert reader(batch) == [reader([paired])[0] for paired in batch]
    assert [event and event.kind for (event,) in reader(batch)] == ["opened", None, "moved", "closed"]


def test_a_sidebar_says_nothing_of_the_place(event_of):
    assert event_of("甜點很好吃。", furniture="最近新開幕的咖啡廳") is None


def test_a_day_with_no_year_is_news_on_a_page_with_no_date(event_of):
    event = event_of(f"{NAME}在12/5正式開幕。", published=None)

    assert (event.kind, event.date) == ("opened", None)


def test_a_relative_date_stays_unknown_on_a_page_with_no_date(event_of):
    event = event_of(f"{NAME}上個月才剛開幕。", published=None)

    assert (event.kind, event.date, event.date_precision) == ("opened", None, None)


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        (f"{NAME}因租約到期，將於月底結束營業。", "租約到期"),
        (f"由於老闆年事已高，{NAME}已於9月30日歇業。", "老闆年事已高"),
        (f"{NAME}不敵高房租宣布熄燈。", "不敵高房租"),
        (f"{NAME}宣布10月底歇業。老闆說，原因是人手不足。", "人手不足"),
        (f"{NAME}已經結束營業。", None),
    ],
)
def test_a_closing_keeps_its_cause(event_of, sentence, cause):
    event = event_of(sentence)

    assert (event.kind, event.cause) == ("closed", cause)


@pytest.mark.parametrize(
    "body",
    [
        f"{NAME}上個月從{FORMER}搬到{ADDRESS}。",
        f"{NAME}搬家了！\n舊址：{FORMER}\n新址：{ADDRESS}",
        f"原本在{FORMER}的{NAME}，舊店已結束營業，現在搬到{ADDRESS}。",
    ],
)
def test_a_move_belongs_to_the_new_address_and_keeps_the_former(read, body):
    at_former, at_new = read(body, [(NAME, FORMER), (NAME, ADDRESS)])

    assert at_former is None
    assert (at_new.kind, at_new.former_address) == ("moved", FORMER)


def test_in_a_list_an_event_belongs_to_one_entry(read):
    places = [("山丘麵包", "台南市東區林森路5號"), (NAME, ADDRESS), ("福記豆花", FORMER)]
    remarks = ["可頌很酥。", "這家是上個月新開幕的咖啡廳。", "可惜已經在九月底歇業了。"]
    entries = zip(places, remarks, strict=True)
    body = "\n".join(f"{name}\n{remark}\n地址：{address}" for (name, address), remark in entries)

    assert [event and event.kind for event in read(body, places, title="台南散步")] == [
        None,
        "opened",
        "closed",
    ]


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("台南3間新開幕餐廳懶人包", "opened"),
        ("台南美食懶人包：老店與新開幕餐廳", None),
        ("台南美食懶人包", None),
    ],
)
def test_a_roundup_of_new_places_gives_each_entry_its_event(read, title, kind):
    places = [("山丘麵包", "台南市東區林森路5號"), (NAME, ADDRESS), ("福記豆花", FORMER)]
    body = "\n".join(f"{name}\n很好吃。\n地址：{address}" for name, address in places)

    assert [event and event.kind for event in read(body, places, title=title)] == [kind] * 3


def test_of_a_chain_the_branch_that_is_named_has_the_event(read):
    places = [(NAME, FORMER), (NAME, ADDRESS)]
    body = f"本店：{FORMER}\n分店：{ADDRESS}\n{NAME}在長榮路的分店上週新開幕。"

    assert [event and event.kind for event in read(body, places)] == [None, "opened"]


def test_a_cue_is_found_across_a_wrapped_line_but_not_across_two_short_ones():
    assert [cue.family for cue in find_cues("好" * 36 + "試營\n運")] == ["trial"]
    assert find_cues("招牌很新\n開水自取") == []


def test_a_page_of_nothing_but_cues_is_read_only_so_far(event_of):
    flood = "新開幕10/5歇業搬到" * 20_000

    assert len(find_cues(flood)) == MAX_CUES
    event = event_of(flood)
    assert event is None or len(event.sentence) < 200
