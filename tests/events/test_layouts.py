"""Whole HTML pages, where an event's owner depends on the layout."""

import pytest

from pipelines.mining import Miner
from pipelines.records import RawPage
from pipelines.settings import MiningSettings

NAMES = ("山丘麵包", "鹿角巷弄咖啡", "福記豆花")
ADDRESSES = ("台南市東區林森路5號", "台南市東區長榮路一段77號", "台南市北區開元路12號")
DETAILS = [f"<p>{name}<br>地址：{address}</p>" for name, address in zip(NAMES, ADDRESSES, strict=True)]
SITE = '<meta property="og:site_name" content="山丘麵包">'
DATED = '<meta property="article:published_time" content="2026-10-14">'


@pytest.fixture(scope="module")
def events_of():
    miner = Miner(MiningSettings())

    def events(title, body, head=DATED, above=""):
        html = f"<meta charset=utf-8><title>{title}</title>{head}<body>{above}<h1>{title}</h1>{body}"
        mentions = miner.mine([RawPage("https://site.test/", html.encode())])[0].mentions
        return [mention.event for mention in mentions]

    return events


@pytest.fixture
def kinds_of(events_of):
    return lambda *page, **parts: [event and event.kind for event in events_of(*page, **parts)]


@pytest.mark.parametrize("layout", ["<p>{text}</p>{details}", "{details}<p>{text}</p>"])
def test_an_entry_owns_its_text_on_either_side_of_its_address(kinds_of, layout):
    texts = (
        "可頌外酥內軟，下午常常就賣完了。",
        "上個月才剛開幕，手沖單品的選擇很多。",
        "傳承三代的老味道，糖水自己熬。",
    )
    body = "".join(layout.format(text=t, details=d) for t, d in zip(texts, DETAILS, strict=True))

    assert kinds_of("台南散步", body) == [None, "opened", None]


def test_a_directory_quotes_a_post_about_each_entry(kinds_of):
    teasers = ("可頌很酥", "成大旁新開幕咖啡廳", "古早味甜湯")
    body = "".join(f"{d}<a href=/p>【台南美食】{t}...</a>" for t, d in zip(teasers, DETAILS, strict=True))

    assert kinds_of("東區人氣餐廳", body) == [None, "opened", None]


def test_what_follows_a_list_at_a_distance_belongs_to_no_entry(kinds_of):
    body = "".join(DETAILS) + "<p>以上是這次散步的路線，提供給大家參考。</p>" * 30 + "<p>最近新開幕的店</p>"

    assert kinds_of("台南散步", body) == [None] * 3


@pytest.mark.parametrize(
    ("title", "kind"), [("台南新開幕甜點推薦", "opened"), ("台南甜點推薦｜名店、新開幕一次看", None)]
)
def test_a_roundup_needs_no_count_in_its_title(kinds_of, title, kind):
    assert kinds_of(title, "".join(DETAILS)) == [kind] * 3


@pytest.mark.parametrize("tag", ["h3", "p"])
def test_a_branch_owns_the_line_above_its_address(kinds_of, tag):
    lines = ("林森店（2026/10/1 新開幕）", "長榮店", "開元店（已結束營業）")
    body = "".join(f"<{tag}>{line}</{tag}><p>地址：{a}</p>" for line, a in zip(lines, ADDRESSES, strict=True))

    assert kinds_of("門市資訊 | 山丘麵包", body, head=DATED + SITE) == ["opened", None, "closed"]


def test_a_closing_in_a_chains_title_spares_the_branch_that_stays(kinds_of):
    body = (
        f"山丘麵包 林森店（{ADDRESSES[0]}）將於10/31結束營業，請改至 山丘麵包 開元店（{ADDRESSES[2]}）選購。"
    )

    assert kinds_of("門市結束營業公告 | 山丘麵包", body) == ["closed", None]


def test_a_notice_may_give_the_new_address_before_the_former(events_of):
    body = f"<p>山丘麵包自10月1日起遷至新址。</p><p>新址：{ADDRESSES[0]}</p><p>舊址：{ADDRESSES[2]}</p>"
    at_new, at_former = events_of("搬遷公告 | 山丘麵包", body)

    assert (at_new.kind, at_new.former_address, at_former) == ("moved", ADDRESSES[2], None)


@pytest.mark.parametrize(("day", "kind"), [("2026/10/01", "opened"), ("2016/10/01", None)])
def test_a_page_with_no_date_is_judged_by_its_copyright_year(kinds_of, day, kind):
    body = f"{DETAILS[0]}<p>開幕日期：{day}</p><footer>© 2026</footer>"

    assert kinds_of("山丘麵包", body, head="") == [kind]


def test_a_menu_above_the_post_says_nothing_of_the_place(kinds_of):
    menu = "<div>最近新開幕的餐廳</div><div>咖啡廳</div><div>旅遊</div>"

    assert kinds_of("山丘麵包的可頌", DETAILS[0], above=menu) == [None]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("<p>上週剛開幕，排隊的人不少</p>", "opened"),
        ("<a href=/2>上週剛開幕，排隊的人不少</a>", None),
        ("<a href=/2>山丘麵包上週剛開幕，排隊的人不少</a>", "opened"),
        ("<p><a href=/1>山丘麵包</a><a href=/2>上週剛開幕的拉麵店</a></p>", None),
    ],
)
def test_a_link_speaks_only_of_a_place_that_it_names(kinds_of, line, kind):
    assert kinds_of("山丘麵包的可頌", DETAILS[0] + line) == [kind]


def test_a_heading_that_links_to_its_own_post_is_still_its_title(kinds_of):
    heading = "<h1><a href=/1>成大旁新開幕的可頌專賣店</a></h1>"

    assert kinds_of("成大旁新開幕的可頌專賣店", DETAILS[0], above=heading) == ["opened"]


def test_a_paragraph_belongs_to_the_entry_that_it_names_in_part(kinds_of):
    body = "<p>這次最期待鹿角巷那一間。上個月才剛開幕，店裡還很新。</p>" + "".join(DETAILS)

    assert kinds_of("台南散步", body) == [None, "opened", None]


def test_with_the_addresses_at_the_end_a_cue_goes_to_the_place_last_alluded_to(kinds_of):
    body = "<p>山丘的可頌很酥。轉個彎就是福記，老闆說才剛開幕兩個禮拜。</p>" + "".join(DETAILS)

    assert kinds_of("台南散步", body) == [None, None, "opened"]


def test_a_feed_gives_each_card_the_title_and_excerpt_above_it(kinds_of):
    posts = (
        ("東區可頌推薦，下午就賣完", "外酥內軟，奶油的香氣很足，值得排隊。"),
        ("成大旁新開幕的老宅咖啡廳", "手沖單品的選擇很多，甜點也有水準。"),
        ("開元路上的古早味甜湯店", "傳承三代的老味道，糖水都是自己熬的。"),
    )
    body = "".join(
        f"<div><a href=/p>{title}</a></div><p>by 阿明</p><p>{excerpt}</p>{details}<p>4.5分</p>"
        for (title, excerpt), details in zip(posts, DETAILS, strict=True)
    )

    assert kinds_of("文章動態", body) == [None, "opened", None]


def test_a_loose_cue_inside_a_name_is_none(kinds_of):
    assert kinds_of("日新旅店", f"<p>日新旅店<br>地址：{ADDRESSES[0]}</p>") == [None]


def test_an_entry_of_a_ranking_opens_with_its_rank(kinds_of):
    titles = ("可頌控必吃", "成大旁新開幕老宅咖啡廳", "古早味甜湯")
    body = "".join(
        f"<p>第{rank}名</p><a href=/p>{title}</a><p>觀看：{rank}00</p>{details}"
        for rank, title, details in zip("一二三", titles, DETAILS, strict=True)
    )

    assert kinds_of("本月排行榜", body) == [None, "opened", None]


@pytest.mark.parametrize(("day", "kind"), [("2026-09-28", "opened"), ("2019-06-17", None)])
def test_a_review_is_judged_by_the_latest_one_on_its_page(kinds_of, day, kind):
    body = f"{DETAILS[0]}<p>阿明 2026-10-02</p><p>可頌很酥。</p><p>小安 {day}</p><p>新開的店，人還不多。</p>"

    assert kinds_of("山丘麵包", body, head="") == [kind]


def test_a_repeated_title_is_no_surer(events_of):
    title = "山丘麵包｜成大旁新開幕的可頌專賣店"
    (once,), (thrice,) = (events_of(title, f"<p>{title}</p>" * more + DETAILS[0]) for more in (0, 2))

    assert thrice.confidence <= once.confidence < 0.99
