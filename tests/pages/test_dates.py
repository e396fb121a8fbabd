from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.pages.dates import parse_moment
from pipelines.pages.reader import read_page
from pipelines.records import RawPage

DAY = date(2026, 10, 5)


def meta(value):
    return f'<meta property="article:published_time" content="{value}">'


@pytest.mark.parametrize(
    ("html", "day", "clock"),
    [
        (meta("2026-10-05T09:30:00+08:00"), DAY, time(9, 30)),
        (meta("2026-10-04T18:30:00Z"), DAY, time(2, 30)),
        (meta("2026-10-05T00:00:00Z"), DAY, None),
        (meta("2026/10/5 09:30"), DAY, time(9, 30)),
        (meta("0001-01-01T00:00:00Z") + "<time datetime=2026-10-05>", DAY, None),
        ('<script type="application/ld+json">{"datePublished": "2026-10-05"}</script>', DAY, None),
        ("<time datetime=2026-11-01></time><time class=published datetime=2026-10-05>", DAY, None),
        ("<p>發布日期：115年10月5日", DAY, None),
        ("<p>發表 新品的那一天到了<p>發布時間：2026.10.05 09:30", DAY, time(9, 30)),
        ("<p>Posted on October 5, 2026 by 巷口", DAY, None),
        ("<pre>作者 巷口\n時間 Mon Oct  5 21:04:33 2026\n湯", DAY, time(21, 4)),
        ("<h1>霧鹿麵舖</h1><p>2026-10-05<p>湯", DAY, None),
        ("<h1>霧鹿麵舖</h1><p>2026-10-05 開幕", None, None),
        (meta("2026-02-30"), None, None),
        (meta("1970-01-01"), None, None),
        (meta("1970/01/01"), None, None),
    ],
)
def test_when_a_page_was_published(html, day, clock):
    page = read_page(RawPage("http://blog.test/", html.encode()))
    assert (page.published, page.published_time) == (day, clock)


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(2011, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["{}-{:02}-{:02}", "{}/{}/{}", "{}年{}月{}日"]),
)
def test_each_spelling_of_a_date_reads_back(day, spelling):
    for year in (day.year, day.year - 1911):
        assert parse_moment(spelling.format(year, day.month, day.day)) == (day, None)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"0129９-/T:+Z年月 ", "2026", "Oct", "23:59", "2026-10-05"])).map("".join))
def test_any_text_gives_a_likely_date_or_none(text):
    moment = parse_moment(text)
    assert moment is None or 1990 < moment[0].year <= 2100
