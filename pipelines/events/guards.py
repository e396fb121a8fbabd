"""What rules a cue out whatever its score."""

from collections.abc import Iterator

from pipelines.events.layout import Layout
from pipelines.events.word_classes import OWN_ADDRESS
from pipelines.events.wording import LETTERS, Wording
from pipelines.records import EventKind
from pipelines.taiwan import event_words as words

FESTIVAL_REACH, THING_REACH, AHEAD_REACH, ADDRESS_REACH = 12, 18, 4, 10
RULES_OUT: dict[EventKind, frozenset[str]] = {
    "opened": frozenset(("negated", "festival", "district", "reopening")),
    "moved": frozenset(("negated", "denied", "moves a thing", "yet to happen")),
    # These are named in `closings`.
    "closed": frozenset().union(
        # It is not claimed.
        ("negated", "<0 condition", "<0 rumour", ">0 rumour", "<0 doubt", "<0 question", ">0 question"),
        # It is taken back.
        ("<2 denial", ">2 denial", "also closed denial", "<0 mistaken", ">2 mistaken", "contradicted"),
        # It is not for good.
        ("<0 temporary", ">0 temporary", "for a time", ">0 continuing"),
        ("time of day", "<0 moving", ">0 moving"),
        # It is about something else.
        ("subject another place 0", "subject no place 0", "subject is a part"),
        ("describes another place", "describes none", "branch before False"),
        (">first many", "<first offer"),
    ),
}


def doubts(word: str, wording: Wording, layout: Layout, owner: int) -> Iterator[str]:
    """Of an opening or a move."""
    if wording.left.endswith(words.NEGATIONS):
        yield "negated"
    if LETTERS["denial"] in wording.right_classes:
        yield "denied"
    if words.FESTIVAL.search(wording.left[-FESTIVAL_REACH:]):
        yield "festival"
    if words.MOVED_THING.search(wording.left[-THING_REACH:]):
        yield "moves a thing"
    # A shop that has yet to move is still at its old address, unless the page gives the new one.
    has_new_address = layout.former or OWN_ADDRESS in wording.right[:ADDRESS_REACH]
    if words.MOVE_AHEAD.search(wording.left[-AHEAD_REACH:]) and not has_new_address:
        yield "yet to happen"
    if word == "新店" and layout.pairs[owner].address.address.district == "新店區":
        yield "district"
    # A shop that comes back from a renovation is no new place.
    if word.startswith("重新") and LETTERS["temporary"] in wording.left_classes:
        yield "reopening"
