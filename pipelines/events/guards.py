"""What rules a cue out whatever its score. Most of it guards closings, since a false one removes a shop."""

import re
from collections.abc import Iterator

from pipelines.events.clauses import Clause
from pipelines.events.contexts import DATE, OWN_NAME, Context
from pipelines.records import EventKind
from pipelines.taiwan import event_words as words
from pipelines.taiwan.cue_words import NEEDS_TIME

#: Named as in `features`: < is before the cue and > after it; 0 is its own clause and 2 any near it.
RULES_OUT: dict[EventKind, frozenset[str]] = {
    "opened": frozenset(("<first not", "<first festival", "district", "reopening", "attraction")),
    "moved": frozenset(("<first not", ">2 denial")),
    "closed": frozenset().union(
        # It is not claimed.
        ("negated", "<2 condition", "<0 rumour", ">0 rumour", "<0 doubt", "<0 question", ">0 question"),
        # It is taken back.
        ("<2 denial", ">2 denial", "also closed denial", "<0 mistaken", ">2 mistaken", "contradicted"),
        # It is not for good.
        ("<0 temporary", ">0 temporary", ">first duration", ">first since", ">2 continuing"),
        ("time of day", "closed for the day", "<0 moving", ">2 moving"),
        # It is about something else.
        ("subject another place 0", "subject another place 1", "subject no place 0", "subject is a part"),
        ("describes another place", "describes none", "branch before False", "<0 beside a landmark"),
        (">first many", "<first offer"),
    ),
}
FOR_GOOD = frozenset(("final", "cause", "official", "surprise", "since", "recent"))
PART_OF_PLACE = re.compile(rf"{OWN_NAME}[」』]?{words.OWN_PART}[\w{DATE}]*$")


def opening_doubts(word: str, context: Context, district: str | None, before: list[Clause]) -> Iterator[str]:
    if word == "新店" and district == "新店區":
        yield "district"
    # A shop that comes back from a renovation is no new place.
    if word.startswith("重新") and any("temporary" in clause for clause in before[:3]):
        yield "reopening"
    # 登場 and its like are said of festivals and dishes more often than of places.
    if context.cue.family == NEEDS_TIME and ("thing" in before[0] or any("festival" in c for c in before)):
        yield "attraction"


def closing_doubts(word: str, context: Context, clauses: list[Clause]) -> Iterator[str]:
    if PART_OF_PLACE.search(context.left):
        yield "subject is a part"
    if words.CONTRADICTION.match(context.right):
        yield "contradicted"
    if word in words.DAILY_CLOSINGS and not context.dates and all(map(FOR_GOOD.isdisjoint, clauses)):
        yield "closed for the day"
