from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.events.dates import find_dates, precision_of
from pipelines.taiwan.numerals import write_numeral

WEDNESDAY = date(2020, 10, 14)
days = st.dates(date(1995, 1, 1), date(2039, 12, 31))
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def resolve(text, published=WEDNESDAY):
    return [found.iso for found in find_dates(text, published)]


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("民國109年10月5日", "2020-10-05"),
        ("民國一百零九年", "2020"),
        ("民國六十二年", "1973"),
        ("109/10/5", "2020-10-05"),
        ("98年10月", "2009-10"),
        ("二〇一九年十月", "2019-10"),
        ("2013.11", "2013-11"),
        ("１０月５日", "2020-10-05"),
        ("10/5", "2020-10-05"),
        ("三月五號", "2020-03-05"),
        ("將於1/5", "2021-01-05"),
        ("已於11月", "2019-11"),
        ("上個月", "2020-09"),
        ("下個月15日", "2020-11-15"),
        ("月底", "2020-10"),
        ("去年底", "2019-12"),
        ("今年年初", "2020-01"),
        ("明年元旦", "2021-01-01"),
        ("下週六", "2020-10-24"),
        ("上禮拜日", "2020-10-11"),
        ("上週", "2020-10"),
        ("昨天", "2020-10-13"),
        ("今(13)日", "2020-10-13"),
        ("三個月前", "2020-07"),
        ("兩週後", "2020-10"),
        ("幾個月前", "2020"),
        ("多年前", None),
    ],
)
def test_dates_resolve_against_the_day_of_the_page(text, iso):
    assert resolve(text) == [iso]


@pytest.mark.parametrize(
    "text",
    [
        "2/30",
        "13月",
        "11:30",
        "第一天",
        "農曆1月5日",
        "同年5月",
        "1/2份",
        "2000元",
        "25號",
        "開業五年後",
        "五年後",
    ],
)
def test_look_alikes_are_no_dates(text):
    assert resolve(text) == []


@pytest.mark.parametrize("text", ["10/5", "上個月", "去年底", "下週六", "今天", "三個月前"])
def test_a_page_with_no_date_leaves_relative_dates_unknown(text):
    assert resolve(text, None) == [None]


@seeded
@given(days, st.none() | days)
def test_a_full_date_reads_the_same_in_every_spelling_on_any_page(day, published):
    year, month, number = day.year, day.month, day.day
    spellings = (
        f"{year}年{month}月{number}日",
        f"{year}/{month:02}/{number:02}",
        f"{year}.{month}.{number}",
        f"民國{year - 1911}年{write_numeral(month)}月{write_numeral(number)}號",
    )
    assert [resolve(f"於{text}開幕", published) for text in spellings] == [[day.isoformat()]] * 4


@seeded
@given(days, st.integers(0, 200))
def test_tense_picks_the_year_of_a_date_that_has_none(published, gap):
    before, after = published - timedelta(gap), published + timedelta(gap)

    assert resolve(f"已於{before.month}/{before.day}", published) == [before.isoformat()]
    assert resolve(f"將於{after.month}月{after.day}日", published) == [after.isoformat()]


@seeded
@given(
    st.lists(
        st.sampled_from(
            [*"0129３一二十百〇年月日號週天個多半前後上下今去底元旦/.-( )", "民國", "禮拜", "\ud800"]
        )
    ),
    st.none() | st.dates(),
)
def test_any_text_gives_well_formed_dates_in_order(pieces, published):
    text, position = "".join(pieces), 0
    for found in find_dates(text, published):
        assert position <= found.start < found.end <= len(text)
        position = found.end
        if found.iso:
            assert precision_of(found.iso) in ("day", "month", "year")
            date.fromisoformat((found.iso + "-01-01")[:10])
