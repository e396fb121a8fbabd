"""What the classifier sees of a cue: its words, its subject, its date and its place on the page."""

from bisect import bisect
from collections.abc import Iterator
from functools import cache

from pipelines.events.classifier import Reading
from pipelines.events.clauses import Clause, Likeness, read_clauses
from pipelines.events.contexts import Context
from pipelines.events.dates import precision_of
from pipelines.events.guards import RULES_OUT, closing_doubts, opening_doubts
from pipelines.events.owners import Owners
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
PAGE_DOUBTS = ("denial", "continuing", "mistaken", "temporary")
AGE_STEPS = (-120, -1, 45, 100, 190, 370, 740, 3650)
#: Days that a date's period lies wholly beyond, or reaches beyond.
LEAST_AGES, MOST_AGES = (-200, -60, 0, 20, 60, 90, 120, 150), (0, 30, 60, 90, 120, 150, 200, 300, 400)
LATE_AGES = ("age 1", "age 2", "age 3")
LATELY = frozenset(("recent", "just", "now", "surprise"))
PLAIN = str.maketrans("123456789", "000000000", " 　「」『』【】《》[]")


def cue_features(owners: Owners, contexts: list[Context]) -> list[tuple[Context, Reading]]:
    """The features of each context of a page, leaving out those that cannot be events."""
    likenesses = {owner: _likeness(owners, owner) for owner in {context.owner for context in contexts}}
    rows = [_own_features(owners, context, likenesses[context.owner]) for context in contexts]
    if len(contexts) > 1:
        _share_facts(contexts, rows)
    return [
        (context, Reading(context.cue.family, _timing(context), row))
        for context, row in zip(contexts, rows, strict=True)
        if not context.is_history and RULES_OUT[context.cue.kind].isdisjoint(row)
    ]


def _timing(context: Context) -> str:
    when = "recent" if _age(context) in LATE_AGES else "dated" if context.dates else "undated"
    return f"{context.cue.kind}, {when}"


def _likeness(owners: Owners, owner: int) -> Likeness:
    pair = owners.pairs[owner]
    return Likeness([pair.name or "", *pair.aliases], f"{pair.address.text} {owners.page.title[:80]}")


def _share_facts(contexts: list[Context], rows: list[list[str]]) -> None:
    """A denial or an old opening date anywhere bears on all of a place's cues."""
    sources: dict[int, dict[str, set[int]]] = {}
    for index, context in enumerate(contexts):
        for fact in _facts(context, rows[index]):
            sources.setdefault(context.owner, {}).setdefault(fact, set()).add(index)
    for index, context in enumerate(contexts):
        rows[index] += [fact for fact, tellers in sources[context.owner].items() if tellers != {index}]


def _facts(context: Context, features: list[str]) -> Iterator[str]:
    kind = context.cue.kind
    yield f"also {context.cue.family}"
    yield f"also {kind}"
    if context.dates:
        yield f"also {kind} {_age(context)}"
    for doubt in PAGE_DOUBTS:
        if f"<2 {doubt}" in features or f">2 {doubt}" in features:
            yield f"also {kind} {doubt}"


def _own_features(owners: Owners, context: Context, likeness: Likeness) -> list[str]:
    word = owners.page.text[context.cue.start : context.cue.end].replace("\n", "")
    left, right = context.left[-6:].translate(PLAIN), context.right[:6].translate(PLAIN)
    before = [clause[::-1] for clause in read_clauses(context.left, likeness)[:-5:-1]]
    after = read_clauses(context.right, likeness)[:3]
    district = owners.pairs[context.owner].address.address.district
    features = [
        *("bias", _age(context), f"={word}", f"{left[-1:]}={word}", f"={word}={right[:1]}"),
        *(f"{left[-1:]}<", f"{left[-2:]}<", f"|{right[:1]}", f"|{right[:2]}"),
        *["negated"] * ("not" in before[0][:2]),
        *(f"{character}<<" for character in left[:-1]),
        *(f"||{character}" for character in right[1:5]),
        *(closing_doubts(word, context, before + after) if context.cue.kind == "closed" else ()),
        *(opening_doubts(word, context, district, before) if context.cue.kind == "opened" else ()),
        *_side_features("<", before),
        *_side_features(">", after),
        *_topic_features(before, after, words.LEADS_TO_TOPIC[context.cue.kind].match(right) is not None),
        *_time_features(context, before, after),
        *_branch_features(owners, context),
        *_page_features(owners, context),
    ]
    return list(dict.fromkeys(features))


def _side_features(side: str, clauses: list[Clause]) -> list[str]:
    """`clauses` run from the cue outwards."""
    features = list(_first_class_features(side, *clauses[0][:2]))
    for distance, clause in enumerate(clauses[:3]):
        for name in clause:
            features += _class_features(side, distance, name)
    return features


@cache
def _first_class_features(side: str, first: str = "", second: str = "") -> tuple[str, str]:
    return f"{side}first {first}", f"{side}first two {first}, {second}"


@cache
def _class_features(side: str, distance: int, name: str) -> list[str]:
    """0 marks the cue's own clause, 1 the next, and 2 any."""
    features = [f"{side}2 {name}", f"{side}0 {name}"] if distance == 0 else [f"{side}2 {name}"]
    return [*features, f"{side}{distance} {ROLES[name]}!"] if distance < 2 and name in ROLES else features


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


def _time_features(context: Context, before: list[Clause], after: list[Clause]) -> Iterator[str]:
    is_lately = not LATELY.isdisjoint(before[0][:4]) or "recent" in after[0][:2] or "offer" in after[0][:1]
    if is_lately or _age(context) in LATE_AGES:
        yield "lately"
    if context.dates and (days_ago := context.dates[0].days_ago):
        yield from (f"all of {days}" for days in LEAST_AGES if days_ago[0] > days)
        yield from (f"some of {days}" for days in MOST_AGES if days_ago[1] > days)
    if not context.dates and "clock" in before[0] + after[0][:2]:
        yield "time of day"


def _age(context: Context) -> str:
    if not context.dates:
        return "undated"
    found = context.dates[0]
    if not found.days_ago:
        if not found.iso:  # Writers leave out the year of a day that is near.
            return "age 2"
        if context.page_year and int(found.iso[:4]) >= context.page_year:
            return "age 2"
        return f"age unknown, to the {precision_of(found.iso)}"
    fewest, most = found.days_ago
    if most >= 0:  # 今年 takes in days still to come, which an opening in it seldom does.
        fewest = max(fewest, 0)
    return f"age {bisect(AGE_STEPS, (fewest + most) / 2)}"


def _branch_features(owners: Owners, context: Context) -> Iterator[str]:
    """Whether a branch or a road that is named beside the cue is this place's."""
    pair = owners.pairs[context.owner]
    if words.BRANCHING.search(owners.page.text, max(0, context.cue.start - 8), context.cue.end + 12):
        yield f"branches, is one {bool(words.BRANCH.search(f'{pair.name} {owners.page.title[:80]}'))}"
    for label, found in (
        ("branch before", words.BRANCH.findall(context.left[-16:])[-1:]),
        ("branch after", words.BRANCH.findall(context.right[:10])),
        ("road before", words.ROAD.findall(context.left[-12:])[-1:]),
        ("road after", words.ROAD.findall(context.right[:14])),
    ):
        if found:
            yield f"{label} {found[0][:2] in f'{pair.name} {pair.address.text} {owners.page.title}'}"


def _page_features(owners: Owners, context: Context) -> list[str]:
    # In a list, each entry is the subject of its own part.
    start, is_subject = context.cue.start, owners.is_list or context.owner in owners.in_title
    nearby = [marker for marker in owners.within(start - 150, start + 100) if marker.pair == context.owner]
    in_name = f"in name {any(marker.start <= start < marker.end for marker in nearby)}"
    if start < owners.title_end or start in range(*owners.headline):
        return ["in title", f"in title, named {is_subject}", in_name]
    return [
        f"early {start - owners.headline[1] < 500}",
        f"named in title {is_subject}",
        f"named nearby {any(not marker.is_address for marker in nearby)}",
        in_name,
    ]
