import json
import subprocess
import sys
from datetime import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.errors import KaimuError
from pipelines.timeslots.cues import SLOTS
from pipelines.timeslots.day_order import in_day_order
from pipelines.timeslots.languages import chinese
from pipelines.timeslots.posts import LONGEST_SENTENCE, sentence_spans
from pipelines.timeslots.tagger import LONGEST_POST, tag_time_slots

DINNER = [
    "這天晚上我們跟朋友來到霧島食堂吃晚餐。",
    "店內的裝潢走日式風格，座位很寬敞。",
    "我點了一份鮭魚定食。",
    "魚肉的口感很細緻，味道也不錯。",
    "下次想來吃午餐。",
]
TIME_TEXT = st.text("早上中午晚餐點時半一二十0129:：~-到 \n。了我", max_size=60)


def stated_slots(text):
    return [SLOTS[cue.slot] for cue in chinese().cues.find(text)]


def sentences_of(text):
    return [text[start:end] for start, end in sentence_spans(text, 0, len(text))]


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("早上11點到店", ["daytime"]),
        ("下午一點到店", ["daytime"]),
        ("下午 5 點到店", ["evening"]),
        ("下午５時抵達", ["evening"]),
        ("傍晚六點半", ["night"]),
        ("晚上大約12點", ["night"]),
        ("凌晨2點", ["night"]),
        ("凌晨5點", ["morning"]),
        ("中午12:30到", ["daytime"]),
        ("我們17:15抵達", ["evening"]),
        ("七點到店", ["night"]),
        ("七點到店吃早餐", ["morning", "morning"]),
        ("早上7點到下午2點", []),
        ("晚餐17:00~21:00", []),
        ("11:00到14:00", []),
        ("甜一點的早午餐", []),
        ("集滿100點", []),
        ("三不五時就來，第二點是週五時段", []),
    ],
)
def test_explicit_expressions(text, slots):
    assert stated_slots(text) == slots


@settings(derandomize=True, deadline=None)
@given(TIME_TEXT)
def test_cues_lie_in_order_within_the_text(text):
    cues = chinese().cues.find(text)
    assert all(0 <= cue.start < cue.end <= len(text) and cue.slot < len(SLOTS) for cue in cues)
    assert [cue.start for cue in cues] == sorted({cue.start for cue in cues})


@pytest.mark.parametrize(
    ("diary", "slots"),
    [
        ("八點起床。三點出門。晚上看戲。兩點才睡。", ["morning", "daytime", "night", "night"]),
        ("早上去了醫院。中午吃麵。回到家已經九點。", ["morning", "daytime", "night"]),
        ("晚上睡不著。早上補眠。", ["night", "morning"]),
        ("整天在家。", []),
    ],
)
def test_bare_hours_follow_the_order_of_a_day_and_stated_times_stay(diary, slots):
    assert [SLOTS[cue.slot] for cue in in_day_order(chinese().cues.find(diary), len(diary))] == slots


def test_sentences_end_at_stops_tildes_and_lines_but_not_in_ranges_or_after_commas():
    text = "好吃！！老闆說「再來。」開到11:00~14:00喔～走進店裡，\n點了麵\nhttp://x.test/a"
    assert sentences_of(text) == ["好吃！！", "老闆說「再來。」", "開到11:00~14:00喔～", "走進店裡，\n點了麵"]


def test_a_run_with_no_stops_is_cut_and_none_of_it_is_lost():
    pieces = sentences_of("吃" * 1000)
    assert max(map(len, pieces)) == LONGEST_SENTENCE
    assert "".join(pieces) == "吃" * 1000


def test_a_time_carries_to_the_events_of_the_same_outing_only():
    tagged = tag_time_slots("".join(DINNER))
    assert [found.text for found in tagged] == DINNER
    assert [found.event for found in tagged] == [True, False, True, False, False]
    assert [found.slot for found in tagged] == ["night", "unknown", "night", "unknown", "unknown"]


def test_a_wish_straight_after_an_event_is_not_one():
    tagged = tag_time_slots(DINNER[0] + DINNER[2] + DINNER[4])
    assert [found.event for found in tagged] == [True, True, False]


def test_an_event_with_no_hint_of_its_time_is_unknown():
    [found] = tag_time_slots(DINNER[2])
    assert (found.event, found.slot) == (True, "unknown")


def test_a_day_is_followed_through_its_slots():
    day = "今天早上八點我們先去吃了早餐。中午跟同事到麵店吃了午餐。"
    day += "傍晚五點我們來到河邊散步。晚上九點我們才回到飯店。"
    assert [found.slot for found in tag_time_slots(day, posted=time(23))] == list(SLOTS)


def test_japanese_is_told_by_its_script():
    pytest.importorskip("janome")
    tagged = tag_time_slots("朝七時に起きて朝食を食べた。京都には寺が多い。夜は友人と居酒屋へ行った。")
    assert [(found.event, found.slot) for found in tagged] == [
        (True, "morning"),
        (False, "unknown"),
        (True, "night"),
    ]


def test_a_japanese_diary_runs_from_morning_to_night():
    pytest.importorskip("janome")
    diary = "八時に起きた。三時に友人を訪ねた。夜は芝居を見た。二時に帰って寝た。"
    assert [found.slot for found in tag_time_slots(diary)] == ["morning", "daytime", "night", "night"]


def test_a_japanese_shop_name_leaves_a_post_chinese():
    post = "這天晚上我們跟朋友來到きりの食堂吃晚餐。我點了一份鮭魚定食。"
    assert tag_time_slots(post) == tag_time_slots(post, "zh")


def test_an_unknown_language_is_named():
    with pytest.raises(KaimuError, match="'ko': use zh or ja"):
        tag_time_slots("안녕", "ko")


@settings(derandomize=True, deadline=None, max_examples=50)
@given(TIME_TEXT | st.text(st.characters(), max_size=20) | st.just("晚上\ud800吃了\0飯"))
def test_any_text_gets_chances(text):
    for found in tag_time_slots(text, "zh"):
        assert 0 <= found.probability <= 1
        assert found.event or found.slot == "unknown"


def test_a_very_long_post_loses_no_sentence():
    tagged = tag_time_slots("今天中午我們去吃了麵。" * (LONGEST_POST + 5))
    assert [found.slot for found in tagged] == ["daytime"] * (LONGEST_POST + 5)


def test_the_command_goes_on_past_a_damaged_file_and_then_fails(tmp_path):
    text, damaged = tmp_path / "post.txt", tmp_path / "cut.warc.gz"
    text.write_text(DINNER[0], encoding="utf-8")
    damaged.write_bytes(b"\x1f\x8b\x08")
    command = [sys.executable, "-m", "kaimu", "timeslots", text, damaged, text]
    done = subprocess.run(command, capture_output=True, check=False, encoding="utf-8")
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 2)
    assert "cut.warc.gz is cut short" in done.stderr


def test_the_command_reads_html_and_big5_text_and_goes_on_past_a_refused_page(tmp_path):
    page, huge, text = tmp_path / "post.html", tmp_path / "huge.html", tmp_path / "post.txt"
    page.write_text(f"<meta charset=utf-8><nav>回首頁</nav><p>{''.join(DINNER)}</p>", encoding="utf-8")
    huge.write_bytes(b"<p>" * 2_000_000)
    text.write_bytes("\r\n".join(DINNER).encode("big5"))
    command = [sys.executable, "-m", "kaimu", "timeslots", page, huge, text]
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line.pop("url") for line in lines] == [page.as_uri()] * 5 + [text.as_uri()] * 5
    assert lines[:5] == lines[5:]
    assert lines[0] | {"probability": 1} == {
        "text": DINNER[0],
        "event": True,
        "slot": "night",
        "probability": 1,
    }
    assert "huge.html: larger than" in done.stderr
