import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from kaimu.cli import app
from pipelines.activities.extractor import extract_activities
from pipelines.activities.records import SLOTS
from pipelines.pages.limits import MAX_BYTES

ENGLISH = "Mr. Okafor sold the old mill in 2011. Last year, Verdana Labs opened\na clinic in Chicago."
CHINESE = "天氣很好。鹿角餐飲於2020年10月5日在台北市開設新分店。老王麵店因為房租太貴，上個月結束營業。"


def slots(activity):
    return {slot: phrase.text for slot in SLOTS if (phrase := getattr(activity, slot))}


def test_english_activities_come_from_raw_text():
    assert list(map(slots, extract_activities(ENGLISH))) == [
        {"agent": "Mr. Okafor", "activity": "sold", "time": "in 2011", "object": "the old mill"},
        {"agent": "Verdana Labs", "activity": "opened", "time": "Last year", "object": "a clinic"}
        | {"location": "in Chicago"},
    ]


def test_chinese_activities_come_from_raw_text():
    assert list(map(slots, extract_activities(CHINESE))) == [
        {
            "agent": "鹿角餐飲",
            "activity": "開設",
            "time": "於2020年10月5日",
            "object": "新分店",
            "location": "在台北市",
        },
        {"agent": "老王麵店", "activity": "結束營業", "time": "上個月", "cause": "因為房租太貴"},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Did Verdana Labs open a clinic in 2011?",
        "Verdana Labs will open a clinic next year.",
        "Verdana Labs opened a clinic.",
        "They opened a clinic in 2011.",
        "鹿角餐飲去年並未歇業。",
        "",
    ],
)
def test_questions_plans_denials_and_undated_doings_are_no_activities(text):
    assert extract_activities(text) == []


def test_a_verb_inside_a_cause_is_no_activity_of_its_own():
    found = extract_activities("鹿角餐飲於2023年10月因租約到期關閉信義店。")

    assert [(activity.activity.text, activity.cause.text) for activity in found] == [("關閉", "因租約到期")]


def test_an_entity_selects_activities_by_agent():
    found = extract_activities(f"{ENGLISH}\n{CHINESE}", ["verdana labs", "老王", "old mill"])

    assert [activity.agent.text for activity in found] == ["Verdana Labs", "老王麵店"]


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(
        st.sampled_from([ENGLISH, CHINESE, "\r\n", "開幕", "\ud800", "\x00", "…"]) | st.text(), max_size=6
    )
)
def test_offsets_hold_in_any_text(pieces):
    text = "".join(pieces)
    for activity in extract_activities(text):
        for phrase in filter(None, (getattr(activity, name) for name in (*SLOTS, "sentence"))):
            assert text[phrase.start : phrase.end] == phrase.text != ""


def test_the_command_prints_eight_slots_with_offsets_into_the_file(tmp_path):
    text = f"\n\n  {CHINESE}"
    (tmp_path / "news.txt").write_bytes(text.encode("big5"))
    (tmp_path / "news.html").write_text(f"<p>{ENGLISH}</p>")
    files = [str(tmp_path / "news.txt"), str(tmp_path / "news.html")]

    output = CliRunner().invoke(app, ["activities", "--entity", "老王", "--entity", "Okafor", *files]).stdout
    chinese, english = map(json.loads, output.splitlines())

    assert set(SLOTS) < set(chinese)
    assert (chinese["language"], chinese["object"], english["activity"]) == ("zh", None, "sold")
    assert text[slice(*chinese["offsets"]["time"])] == chinese["time"] == "上個月"


def test_a_file_past_the_size_limit_is_named_and_the_others_are_still_read(tmp_path):
    (tmp_path / "huge.txt").write_bytes(b"a " * MAX_BYTES)
    (tmp_path / "news.txt").write_text(ENGLISH)

    result = CliRunner().invoke(app, ["activities", str(tmp_path / "huge.txt"), str(tmp_path / "news.txt")])

    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 2)
    assert "huge.txt" in result.stderr
