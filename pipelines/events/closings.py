"""A closer reading of closings, clause by clause, since a false one removes a live shop from a map."""

import re
from collections.abc import Iterator

from pipelines.events.clauses import Clause, Likeness, read_clauses
from pipelines.events.contexts import Context
from pipelines.events.layout import Layout
from pipelines.events.word_classes import DATE, DURATION, OWN_NAME
from pipelines.taiwan import event_words as words

#: Word classes pooled by what they do to a claim, so that a rare wording counts like a common one.
ROLES = {
    **dict.fromkeys(("rumour", "doubt", "mistaken", "not", "condition", "question", "denial"), "unsure"),
    **dict.fromkeys(("rival", "other", "neighbour", "former", "many", "takeover", "intended"), "elsewhere"),
    **dict.fromkeys(("own", "own part", "this", "owner"), "here"),
    **dict.fromkeys(("already", "ahead", "official", "recent", "now", "just", "date"), "asserted"),
    **dict.fromkeys(("temporary", "clock", "continuing", "duration"), "passing"),
    **dict.fromkeys(("past", "since"), "long ago"),
    **dict.fromkeys(("thing", "festival", "person"), "no place"),
}
#: The classes that tell what a clause is about.
TOPICS = {
    **dict.fromkeys(("own", "own part", "own address", "this"), "this place"),
    **dict.fromkeys(("rival", "named", "other", "neighbour", "many", "former"), "another place"),
    **dict.fromkeys(("thing", "festival"), "no place"),
    "venue": "venue",
    "person": "person",
}
FOR_GOOD = frozenset(("final", "cause", "official", "surprise", "since", "recent"))
#: 歇業三天 is a break, while 歇業半年了 tells how long the shop has been gone.
FOR_A_TIME = re.compile(f"[了約]?{DURATION}(?![多有]?了)")
PART_OF_PLACE = re.compile(rf"{OWN_NAME}[」』]?{words.OWN_PART}[\w{DATE}]*$")


def closing_features(layout: Layout, context: Context, word: str) -> list[str]:
    """< is before the cue and > after it. 0 marks its own clause, 1 the next, and 2 any that is near."""
    pair = layout.pairs[context.owner]
    likeness = Likeness(pair.names, f"{pair.address.text} {layout.page.title[:80]}")
    before = [clause[::-1] for clause in read_clauses(context.left, likeness)[:-5:-1]]
    after = read_clauses(context.right, likeness)[:3]
    return [
        *["trades until a date"] * (word.startswith(words.TRADING) and context.right.startswith(DATE)),
        *_doubts(layout.page.text, word, context, before, after),
        *_side_features("<", before),
        *_side_features(">", after),
        *_topic_features(before, after, words.LEADS_TO_TOPIC.match(context.right) is not None),
    ]


def _doubts(
    text: str, word: str, context: Context, before: list[Clause], after: list[Clause]
) -> Iterator[str]:
    if "not" in before[0][:2]:
        yield "negated"
    if PART_OF_PLACE.search(context.left):
        yield "subject is a part"
    if words.CONTRADICTION.match(context.right):
        yield "contradicted"
    if FOR_A_TIME.match(context.right):
        yield "for a time"
    is_one_days = words.ONE_DAY.search(text, max(0, context.cue.start - 4), context.cue.start)
    if is_one_days or (not context.dates and "clock" in before[0] + after[0][:2]):
        yield "time of day"
    if word in words.DAILY_CLOSINGS and not context.dates and all(map(FOR_GOOD.isdisjoint, before + after)):
        yield "closed for the day"


def _side_features(side: str, clauses: list[Clause]) -> Iterator[str]:
    """`clauses` run from the cue outwards."""
    yield f"{side}first {''.join(clauses[0][:1])}"
    for distance, clause in enumerate(clauses[:3]):
        for name in clause:
            yield f"{side}2 {name}"
            if distance == 0:
                yield f"{side}0 {name}"
            if distance < 2 and name in ROLES:
                yield f"{side}{distance} {ROLES[name]}!"


def _topic_features(before: list[Clause], after: list[Clause], topic_follows: bool) -> list[str]:
    """Chinese leaves out a subject once it is known, so look back through the clauses for the last one."""
    subject, clauses_back = next(
        ((TOPICS[name], back) for back, clause in enumerate(before) for name in clause if name in TOPICS),
        ("none", 0),
    )
    complement = next((TOPICS[name] for name in after[0] if name in TOPICS), "none")
    if topic_follows and after[0]:
        return [f"describes {complement}", f"describes {complement}, subject {subject}"]
    has_stranger = "unknown" in before[0][: next((i for i, n in enumerate(before[0]) if n in TOPICS), None)]
    return [
        f"subject {subject}",
        f"subject {subject} {min(clauses_back, 2)}",
        f"subject {subject} {has_stranger}",
        f"complement {complement}",
    ]
