import random
import re

import pytest

from pipelines.attributes.hours import read_hours

DAY, CLOCK = "(?:Mo|Tu|We|Th|Fr|Sa|Su|PH)", r"(?:(?:[01]\d|2[0-3]):[0-5]\d|24:00)"
SPAN = rf"{CLOCK}(?:-{CLOCK}|\+)"
RULE = f"{DAY}(?:[-,]{DAY})* {SPAN}(?:,{SPAN})*"
OSM_SYNTAX = re.compile(f"24/7|{RULE}(?:[;,] {RULE})*(?:; PH off)?")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("11：00～21：00", "Mo-Su 11:00-21:00"),
        ("11:30-14:00、17:00-00:00（週一公休）", "Tu-Su 11:30-14:00,17:00-24:00"),
        ("平日 6:30~13:30 假日 7:30~14:00", "Mo-Fr 06:30-13:30; Sa,Su 07:30-14:00"),
        ("12:00~20:00(一、三、四)；12:00~21:00(五~日)", "Mo,We,Th 12:00-20:00; Fr-Su 12:00-21:00"),
        ("11:00~21:30(週一～週五) 10:00~22:00(週六日)", "Mo-Fr 11:00-21:30; Sa,Su 10:00-22:00"),
        ("11:00-21:00 (六日) 10:00-22:00", "Mo-Fr 11:00-21:00; Sa,Su 10:00-22:00"),
        ("週一到週五\n午間：11:30~14:30\n週六\n11:00~15:00\n好吃", "Mo-Fr 11:30-14:30; Sa 11:00-15:00"),
        ("11:00-22:00 (星期五、六到23:00)", "Mo-Th,Su 11:00-22:00; Fr,Sa 11:00-23:00"),
        ("11:00-22:00 (15:00-17:00休息)", "Mo-Su 11:00-15:00,17:00-22:00"),
        ("日~四18:00~01:00，五六18:00~02:00", "Mo-Th,Su 18:00-01:00, Fr,Sa 18:00-02:00"),
        ("下午五點半至凌晨兩點", "Mo-Su 17:30-02:00"),
        ("中午11:00-2:00 5:00-9:00", "Mo-Su 11:00-14:00,17:00-21:00"),
        ("AM11:30~PM2:30 PM5:30~PM12:00", "Mo-Su 11:30-14:30,17:30-24:00"),
        ("Tues - Sat 11am~9pm", "Tu-Sa 11:00-21:00"),
        ("0730-1400 國定假日公休", "Mo-Su 07:30-14:00; PH off"),
        ("11:30~14:0017:30~22:00今天來吃的是", "Mo-Su 11:30-14:00,17:30-22:00"),
        ("11:00-21:00(最後點餐20:30，無公休)", "Mo-Su 11:00-21:00"),
        ("16:00~賣完為止", "Mo-Su 16:00+"),
        ("24小時", "24/7"),
    ],
)
def test_hours(written, expected):
    assert read_hours(written) == expected


@pytest.mark.parametrize(
    "written",
    [
        "",
        "以粉絲頁公告為準",
        "週一公休",
        "11:00-21:00(每月第二個週一公休)",
        "11:00-14:00,17:00-21:00 六日中間不休息",
        "11:00-15:00 12:00-21:00",
        "25:00-99:00",
    ],
)
def test_hours_that_cannot_be_read_in_full_give_nothing(written):
    assert read_hours(written) is None


def test_closed_days_from_another_field():
    assert read_hours("11:00-21:00", "每週二、三") == "Mo,Th-Su 11:00-21:00"
    assert read_hours("11:00-21:00", "無") == "Mo-Su 11:00-21:00"


def test_generated_weeks_are_read_back():
    generator = random.Random(3)
    for _ in range(500):
        first, last = generator.randint(0, 2), generator.randint(4, 5)
        opens, closes = generator.randint(5, 11), generator.randint(13, 23)
        week, dash = generator.choice(["週", "周", "星期", "禮拜"]), generator.choice("-~～–至到")
        times = generator.choice(
            [
                f"{opens}:30{dash}{closes}:00",
                f"上午{opens}點半{dash}下午{closes - 12}點",
                f"{opens:02}30{dash}{closes}00",
            ]
        )
        days = f"{week}{'一二三四五六'[first]}{dash}{week}{'一二三四五六'[last]}"
        written = generator.choice([f"{days} {times}", f"{days}：{times}", f"{times}（{days}）"])
        expected = f"{['Mo', 'Tu', 'We'][first]}-{['Fr', 'Sa'][last - 4]} {opens:02}:30-{closes}:00"
        assert read_hours(written) == expected, written
        assert read_hours(expected) == expected


def test_scrambled_words_give_valid_syntax_or_nothing():
    generator = random.Random(4)
    words = "11:00 17:30 2:00 24:00 9 99 十點 半 - ~ 至 週一 週五"
    words += " 六 日 平日 國定假日 公休 休 ( ) 、 ; pm AM 晚上 售完 24h"
    pieces = [*words.split(), "11:00-14:00", "17:00-02:00", "\n", " ", "\x00"]
    answers = [
        read_hours("".join(generator.choices(pieces, k=generator.randint(1, 9)))) for _ in range(10_000)
    ]
    assert sum(map(bool, answers)) > 200
    assert [answer for answer in answers if answer and not OSM_SYNTAX.fullmatch(answer)] == []


@pytest.mark.parametrize("unit", ["1", "一", "週一", "(", "1:00-", " "])
def test_long_runs_give_nothing(unit):
    assert read_hours(unit * 200_000) is None
