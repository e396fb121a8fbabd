import pytest

from pipelines.positions.locator import Locator
from store.basemap.importing import import_base_map
from tests.support.evidence import ELSEWHERE, HOME, event, finder, mention, page
from tests.support.shop_web import shop
from tests.support.tables import CAFE, PIN, RAMEN, TOWN, places_by_name

HEADER = "id,name,address,lat,lon,phone\n"
NEARBY = "臺北市大安區溫州街5號"


def verdicts(store, **wanted):
    rows = places_by_name(store, **wanted)
    return {name: (row["novelty"], row["base_id"], row["base_change"]) for name, row in rows.items()}


@pytest.fixture(params=["import first", "crawl first"])
def meet(request, save):
    """Gives a store a base map and some pages, in either order."""

    def meet(table, rows, *pages):
        steps = [lambda: import_base_map(table.store, save(HEADER + rows)), lambda: table.add(*pages)]
        for step in steps if request.param == "import first" else reversed(steps):
            step()
        return verdicts(table.store)

    return meet


def test_each_place_is_newly_opened_missing_or_known(table, meet):
    assert meet(table, "A7,稻浪米食店,花蓮縣富里鄉無名路５號", *TOWN) == {
        "霧鹿咖啡": ("newly_opened", None, None),
        "石階拉麵": ("missing", None, None),
        "稻浪米食": ("known", "A7", "closed"),
    }
    assert places_by_name(table.store, new=True).keys() == {"霧鹿咖啡", "石階拉麵"}


@pytest.mark.parametrize(
    ("as_of", "window_days", "novelty"),
    [
        ("2026-10-04", 90, "missing"),
        ("2026-10-05", 90, "newly_opened"),
        ("2027-01-03", 90, "newly_opened"),
        ("2027-01-04", 90, "missing"),
        ("2026-10-20", 14, "missing"),
    ],
)
def test_the_window_ends_on_a_day_that_can_be_set(quick_table, as_of, window_days, novelty):
    quick_table.add(page("a", CAFE))

    assert verdicts(quick_table.store, as_of=as_of, window_days=window_days)["霧鹿咖啡"][0] == novelty


def test_an_old_post_fetched_today_is_not_news_but_a_planned_opening_is(quick_table):
    planned = event("opened", "2026-12-01", planned=True)
    quick_table.add(
        page("a", mention("霧鹿咖啡", published="2021-03-01", event=event("opened"))),
        page("b", mention("石階拉麵", ELSEWHERE, published="2026-10-19", event=planned)),
    )

    assert verdicts(quick_table.store, novelty="newly_opened").keys() == {"石階拉麵"}


@pytest.mark.parametrize(
    ("row", "known"),
    [
        ("霧鹿珈琲,106台北市大安區永康里永康街十二號二樓", True),
        ("Misty Deer,臺北市永康街12號", True),
        (f'霧鹿咖啡,"No. 12, Yongkang St",{PIN.lat + 0.0004},{PIN.lon}', True),
        (f"霧鹿咖啡,,{PIN.lat + 0.004},{PIN.lon}", False),
        (f"山嵐麵屋,,{PIN.lat},{PIN.lon}", False),
        (f"山嵐咖啡,{HOME}", False),
        (f"霧鹿咖啡,{ELSEWHERE}", False),
        ("霧鹿咖啡,臺中市北區永康街12號", False),
    ],
)
def test_a_row_is_the_place_only_if_both_name_and_site_agree(quick_table, meet, row, known):
    assert meet(quick_table, f"1,{row}", page("a", CAFE))["霧鹿咖啡"][1] == ("1" if known else None)


def test_a_namesake_in_an_unnamed_county_is_told_apart_by_its_pin(quick_table, meet):
    place = mention("霧鹿咖啡", "臺北市中正區中山南路20號", position=PIN._replace(precision="road"))
    rows = f"far,霧鹿咖啡,中山南路20號,22.99,120.25\nnear,霧鹿珈琲,中山南路20號,{PIN.lat},{PIN.lon}"

    assert meet(quick_table, rows, page("a", place))["霧鹿咖啡"][1] == "near"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("霧鹿咖啡 星河廣場店", "星河廣場-霧鹿咖啡"),
        ("霧鹿咖啡 星河廣場店", None),
        ("7-11 永康門市", "統一超商股份有限公司永康門市"),
    ],
)
def test_a_shop_in_a_mall_is_found_by_its_own_name_not_the_malls(quick_table, meet, ours, theirs):
    tenants = [f"{number},{shop(number)[0]}股份有限公司星河廣場店,{HOME}\n" for number in range(40)]

    found = meet(
        quick_table, "".join(tenants) + (f"it,{theirs},{HOME}" if theirs else ""), page("a", mention(ours))
    )

    assert found[ours][1] == ("it" if theirs else None)


def moved(former=None, to=HOME):
    return page(
        "news", mention("霧鹿咖啡", to, published="2026-10-01", event=event("moved", former_address=former))
    )


@pytest.mark.parametrize(
    ("rows", "news", "expected"),
    [
        (f"old,霧鹿咖啡,{ELSEWHERE}", moved(ELSEWHERE), ("known", "old", "moved")),
        (f"old,霧鹿咖啡,{HOME}", moved(HOME, to=HOME.replace("12", "16")), ("known", "old", "moved")),
        (f"new,霧鹿咖啡,{HOME}", moved(ELSEWHERE), ("known", "new", None)),
        (f"new,霧鹿咖啡,{HOME}\nold,霧鹿咖啡,{ELSEWHERE}", moved(ELSEWHERE), ("known", "new", None)),
        (f"old,霧鹿咖啡,{NEARBY}", moved(), ("known", "old", "moved")),
        (f"one,霧鹿咖啡,{NEARBY}\ntwo,霧鹿咖啡,{ELSEWHERE}", moved(), ("missing", None, None)),
    ],
    ids=["stated", "two doors along", "followed", "both", "lone namesake", "two namesakes"],
)
def test_a_move_is_reported_against_the_row_that_has_yet_to_follow(quick_table, meet, rows, news, expected):
    assert meet(quick_table, rows, news)["霧鹿咖啡"] == expected


def test_a_move_is_found_from_the_old_pin_alone(quick_table, meet):
    old = Locator().locate(finder().parse(ELSEWHERE))

    found = meet(quick_table, f"old,霧鹿咖啡,,{old.lat},{old.lon}", moved(ELSEWHERE))

    assert found["霧鹿咖啡"] == ("known", "old", "moved")


def test_importing_again_judges_every_place_again(table, save):
    table.add(page("a", CAFE), page("b", RAMEN))
    import_base_map(table.store, save(f"{HEADER}1,石階拉麵,{ELSEWHERE}"))

    imported = import_base_map(table.store, save(f"{HEADER}2,霧鹿咖啡,{HOME}"))

    assert imported.known == 1
    assert verdicts(table.store) == {"霧鹿咖啡": ("known", "2", None), "石階拉麵": ("missing", None, None)}
