"""How dates are written in Taiwan's running text. Every repeat is bounded, so matching is linear."""

import re

YEAR_STEPS = {"前": -2, "去": -1, "今": 0, "本": 0, "明": 1, "後": 2}
PAST_YEARS = ("前", "去")
DAY_STEPS = {"前": -2, "昨": -1, "今": 0, "本": 0, "即": 0, "明": 1, "後": 2}
STEPS = {"上上": -2, "上": -1, "這": 0, "本": 0, "下": 1, "下下": 2}
WEEKDAYS = {"一": 0, "二": 1, "三": 2, "四": 3, "五": 4, "六": 5, "日": 6, "天": 6}
#: The first and last month of each part of a year.
YEAR_PARTS = {"初": (1, 1), "底": (12, 12), "末": (12, 12)}
UNIT_DAYS = {"天": 1, "週": 7, "周": 7, "星期": 7, "禮拜": 7, "月": 30.44, "年": 365.25}
#: The least and most that each loose count stands for.
LOOSE_COUNTS = {"半": (0.5, 0.5), "幾": (2, 5), "數": (2, 5), "好幾": (3, 8), "多": (3, 20), "十幾": (11, 19)}

AHEAD = re.compile("將(?!近)|預計|預定|預告|準備|打算|計[畫劃]|[要會][在於]|倒數|敬請期待|快要|就要|籌備")
BEHIND = re.compile("已|剛|甫|當時|曾|自從|開了")
#: Dates after these words count from some other day than the page's, or by the moon.
OTHER_CALENDAR = re.compile("(?:農曆|舊曆|[同當隔翌次該那][一]?年)的?$")
#: After these, 兩週後 counts from another event.
OTHER_START = re.compile("(?:開[幕業店張]|營[運業]|經營|成立|創立|[歇停]業|休息|整修)了?$")

_FIGURE = "[〇○零一二三四五六七八九]"
_NUMBER = r"(?:\d{1,2}|[一二兩三四五六七八九十]{1,3})"
_STEP = "(?:上上|下下|[上下這本])"
_WEEK = "(?:週|周|星期|禮拜)"
_YEAR = (
    rf"(?:民國 ?(?P<republic>\d{{1,3}}|(?:{_FIGURE}|[十百]){{1,5}}) ?年"
    r"|(?P<year_step>(?<![之以目先])[前去今本明後]) ?(?:[(（]\d{3,4}[)）])? ?年(?:[(（]\d{3,4}年?[)）])?"
    rf"|(?P<year>(?:1[89]|20)\d\d|1[01]\d|1[2-9]\d(?=年\d)|\d\d(?=年\d\d?月)|(?:一九|二[〇○零]|一){_FIGURE}{{2}})"
    r" ?年(?![前來老歷]))"
)
_DAY = rf"(?: ?的? ?[(（]?(?P<day>{_NUMBER})[)）]? ?[日號])"
_SPAN = (
    rf"(?P<count>{_NUMBER}|好幾|十幾|[半幾數多])(?P<over>[多餘幾]個?|個[多半]|個)? ?"
    rf"[週周]??(?P<unit>年|天|{_WEEK}(?!年)|(?<=[個多半數])月)(?P<more>[多半])?"
)

#: Where two forms start at one place, the first listed wins.
DATE_FORMS = {
    "figures": r"(?P<year>(?:19|20)\d\d|1[0-3]\d(?=[-/.／]\d\d?[-/.／]\d|[/／]))[-/.／] ?(?P<month>\d\d?)"
    r"(?:[-/.／月] ?(?P<day>\d\d?)日?|月)?(?!\d)",
    "slashed": rf"(?:{_YEAR}[ 的]?)?(?P<month>\d\d?)[/／](?P<day>\d\d?)(?![\d/／折分杯份])",
    "worded": rf"(?:{_YEAR}[ 的/]?)?(?:(?P<month>{_NUMBER}|元) ?月|(?P<month_step>{_STEP})個?月)份?{_DAY}?",
    "new_year": rf"(?:{_YEAR}的?)?元旦",
    "year": rf"{_YEAR}(?:的?年?(?P<part>[初底末]))?",
    "bare_year": r"(?P<year>(?:19|20)\d\d)(?![\d元塊號人:：.-])",
    "year_part": "年(?P<part>[初底末])",
    "month_part": "月[初底末中]",
    "week": rf"(?P<step>{_STEP})個?{_WEEK}(?P<weekday>[一二三四五六日天])?",
    "near_day": r"(?P<step>(?<![之以目最])[前昨今本即明後]) ?"
    r"(?:[(（](?P<day>\d\d?)日?[)）][日天]?|(?<![本即])天|(?<=[昨今明])晚|(?<![前後])日|(?<=[今昨明])(?=開幕|開張|啟用|揭牌|正式))",
    "day": r"(?P<day>\d\d?) ?日",
    "distance": rf"{_SPAN}[之以]?(?P<way>[前後])",
    "past_span": rf"(?:(?P<within>這|近(?=[幾數]))|前|近(?![\d十二三四五]{{2}}|十)){_SPAN}",
    "duration": rf"(?P<near>不到|未滿|還沒|沒滿|將近|快要?|近)?(?<![第每]){_SPAN}(?![份級輕])",
}
#: The characters that can stand first and second in a date, to skip the rest quickly.
_STARTS = r"\d一二兩三四五六七八九十元民前去今本明後上下這年月昨即好半幾數多近不未還沒將快"
_SECONDS = (
    r"\d〇○零一二兩三四五六七八九十 (（/／.\-年月日天週周星禮晚旦國"
    "上下個半幾數多餘好初底末中到滿沒近要開啟揭正"
)
_GROUP_NAME = re.compile(r"\?P<\w+>")
_GROUPS = [f"(?P<{name}>{_GROUP_NAME.sub('?:', form)})" for name, form in DATE_FORMS.items()]
#: Matches any form, as a group of that form's name.
ANY_DATE = re.compile(rf"(?=[{_STARTS}][{_SECONDS}])(?<![\d/／.$十])(?<!\d[:：])(?:{'|'.join(_GROUPS)})")
#: Any word for a time, dated or not.
TIME_WORDS = re.compile(
    r"[\d一二三四五六七八九十][年月日號歲]|\d/\d|[今昨明去前][天日年]|[上下本這]個?[週周月]|[年月][初底]"
    "|星期|世紀|年代|時期|期間|後來|之後|其後|隨後|最後|最近|目前|現在"
    "|當時|同時|日前|近日|終於|再度|首次|[上下]午|[早晚]上|^[時後前]$"
)
