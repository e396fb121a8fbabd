import re

import pytest

from pipelines.activities.conversion import convert
from pipelines.activities.corpora import chunk_marks
from pipelines.activities.languages import ENGLISH


def converted(marked):
    text, roles = "", []
    for role, words, plain in re.findall(r"\[(\S+) ([^]]+)]|([^[]+)", marked):
        roles += [(role, (len(text), len(text) + len(words)))] if role else []
        text += words + plain
    frame = convert(text, dict(roles)["V"], roles, ENGLISH)
    return frame.is_activity, [(slot, text[start:end]) for slot, (start, end) in frame.fillers]


@pytest.mark.parametrize(
    ("marked", "core"),
    [
        ("[A1 The shop] [V closed]", [("agent", "The shop"), ("activity", "closed")]),
        (
            "[A1 Orbis] was [V bought] [A0 by Ann]",
            [("agent", "by Ann"), ("activity", "bought"), ("object", "Orbis")],
        ),
        (
            "[A1 Orbis] [V moved] [A2 to Hull]",
            [("agent", "Orbis"), ("activity", "moved"), ("object", "to Hull")],
        ),
        (
            "[A0 Ann] [V sold] [A1 a van] [A2 to Bo]",
            [("agent", "Ann"), ("activity", "sold"), ("activity", "a van"), ("object", "to Bo")],
        ),
        (
            "[A1 Rent] [V rose] [A2 5%] [A3 from 20] [A4 to 21]",
            [("agent", "Rent"), ("activity", "rose"), ("activity", "5%"), ("object", "from 20 to 21")],
        ),
    ],
)
def test_core_roles_become_agent_activity_and_object(marked, core):
    assert converted(f"{marked} [AM-TMP today].") == (True, [*core, ("time", "today")])


def test_modifiers_become_the_optional_slots():
    marked = (
        "[A0 Ann] [V left] [AM-MNR fast] [AM-LOC in Hull] [AM-CAU for fear] [AM-PRP to hide] [AM-ADV too]"
    )

    assert [slot for slot, _ in converted(marked)[1][2:]] == ["manner", "location", "cause", "purpose"]


@pytest.mark.parametrize(
    "marked",
    [
        "[A0 Ann] [V left] [AM-TMP today]?",
        "[A0 Ann] [AM-MOD may] [V leave] [AM-TMP today].",
        "[A0 Ann] [AM-NEG never] [V left] [AM-TMP today].",
        "[A0 She] [V left] [AM-TMP today].",
        "[A1 Ann] [V was] [A2 ill] [AM-TMP today].",
        "[V Went] [A4 home] [AM-TMP today].",
        "[A0 Ann] [V left].",
    ],
)
def test_what_is_no_activity(marked):
    assert not converted(marked)[0]


def test_chunks_come_from_dependencies():
    # The old shop closed in May
    tags = ["DT", "JJ", "NN", "VBD", "IN", "NNP"]
    relations = ["det", "amod", "nsubj", "root", "case", "obl"]

    assert chunk_marks(tags, [2, 2, 3, -1, 5, 3], relations) == [
        "B-NP",
        "I-NP",
        "I-NP",
        "B-VP",
        "B-PP",
        "B-NP",
    ]
