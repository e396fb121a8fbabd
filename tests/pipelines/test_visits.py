import pytest

from pipelines.records import Page, Pair, PairedPage
from pipelines.timeslots.visits import VisitReader

LUNCH = "這天平日中午我們來到霧島食堂用餐，店內已經客滿。"
DINNER = "週六晚上我們跟朋友來到藍鵲麵館，排了半小時才入座。"


@pytest.fixture(scope="module")
def reader():
    return VisitReader(None)


def pair(section, name="霧島食堂", confidence=0.9):
    return Pair([], None, name, [], confidence, [], section)


def post(body, title="食記", **layout):
    text = f"{title}\n{body}"
    return PairedPage(Page("http://blog.test/1", text, title, **layout), [pair((0, len(text)))])


@pytest.mark.parametrize(
    ("body", "slots"),
    [
        (LUNCH, ("daytime",)),
        (DINNER, ("night",)),
        ("今天一早我們就來吃早餐，店裡已經有不少客人。", ("morning",)),
        ("我們當天下午五點到的時候還沒什麼人。\n這天我們跟朋友約好來這裡吃晚餐。", ("evening",)),
        ("營業時間：早上7:00~下午2:00，晚上5點到10點", ()),
        ("每天早上六點開始營業，賣到中午就收攤。", ()),
        ("平日提供商業午餐，晚餐套餐每人500元。", ()),
        ("下次想來吃晚餐。", ()),
        ("很適合下班後來小酌，推薦大家晚上來。", ()),
    ],
)
def test_only_visits_count(reader, body, slots):
    assert reader([post(body)]) == [[slots]]


def test_titles_and_sidebars_are_not_the_writer_speaking(reader):
    in_sidebar = post(LUNCH, furniture=[(3, 3 + len(LUNCH))])
    assert reader([post("好吃", title=LUNCH), in_sidebar]) == [[()], [()]]


def test_in_a_list_a_sentence_belongs_to_one_shop(reader):
    listed = post(f"{LUNCH}\n{DINNER}\n松風冰室的芒果冰很好吃。")
    second, third = listed.page.text.index(DINNER), listed.page.text.index("松風")
    listed.pairs = [
        pair((0, second), "旁邊的停車場", 0.1),
        pair((0, second)),
        pair((second, third), "藍鵲麵館"),
        pair((third, len(listed.page.text)), "松風冰室"),
    ]
    assert reader([listed]) == [[(), ("daytime",), ("night",), ()]]


def test_every_page_and_pair_gets_an_answer(reader):
    bare, unnamed = post(LUNCH), post(LUNCH)
    bare.pairs, unnamed.pairs[0].name = [], None
    assert reader([]) == []
    assert reader([bare, unnamed, post(DINNER)]) == [[], [()], [("night",)]]
