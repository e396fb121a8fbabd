"""What the classifier sees of a cue: its words, its date, its branch and its place on the page."""

from bisect import bisect
from collections.abc import Iterator

from pipelines.events.classifier import Reading
from pipelines.events.closings import closing_features
from pipelines.events.contexts import Context
from pipelines.events.dates import precision_of
from pipelines.events.guards import RULES_OUT, doubts
from pipelines.events.layout import Layout
from pipelines.events.wording import TITLE_REACH, Wording, classes_of, wording_of
from pipelines.taiwan import event_words as words

PAGE_DOUBTS = ("denial", "continuing", "mistaken", "temporary")
AGE_STEPS = (-120, -1, 45, 100, 190, 370, 740, 3650)
#: Days that a date's period lies wholly beyond, or reaches beyond.
LEAST_AGES, MOST_AGES = (-200, -60, 0, 20, 60, 90, 120, 150), (0, 30, 60, 90, 120, 150, 200, 300, 400)
LATE_AGES = ("age 1", "age 2", "age 3")
ORNAMENTS = " 　「」『』【】《》[]"
NO_ORNAMENTS = str.maketrans("", "", ORNAMENTS)


def cue_features(layout: Layout, contexts: list[Context]) -> list[tuple[Context, Reading]]:
    """The reading of each context of a page, leaving out those that cannot be events."""
    title_classes, readings = classes_of(layout.page.title[:TITLE_REACH]), []
    for context in contexts:
        age, wording = _age(context), wording_of(context, layout.pairs[context.owner])
        when = "recent" if age in LATE_AGES else "dated" if context.dates else "undated"
        features = ["bias", age, *_own_features(layout, context, wording)]
        readings.append(Reading(context.cue.family, when, features, wording.views(title_classes)))
    if len(contexts) > 1:
        _share_facts(contexts, [reading.features for reading in readings])
    return [
        (context, reading)
        for context, reading in zip(contexts, readings, strict=True)
        if not context.is_history and RULES_OUT[context.cue.kind].isdisjoint(reading.features)
    ]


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
    for doubt in PAGE_DOUBTS if kind == "closed" else ():
        if f"<2 {doubt}" in features or f">2 {doubt}" in features:
            yield f"also {kind} {doubt}"


def _own_features(layout: Layout, context: Context, wording: Wording) -> list[str]:
    word = layout.page.text[context.cue.start : context.cue.end].replace("\n", "")
    left, right = wording.left.rstrip(ORNAMENTS), wording.right[:8].translate(NO_ORNAMENTS)
    features = [
        *(f"={word}", f"{left[-1:]}={word}", f"={word}={right[:1]}"),
        *(f"{left[-1:]}<", f"{left[-2:]}<", f">{right[:1]}", f">{right[:2]}"),
        *(f"{wording.left_classes[-1:]}<<", f">>{wording.right_classes[:1]}"),
        *_branch_features(layout, context),
        *_page_features(layout, context),
    ]
    if context.dates and (days_ago := context.dates[0].days_ago):
        features += [f"all of {days}" for days in LEAST_AGES if days_ago[0] > days]
        features += [f"some of {days}" for days in MOST_AGES if days_ago[1] > days]
    if context.cue.kind == "closed":
        features += closing_features(layout, context, word)
    else:
        features += doubts(word, wording, layout, context.owner)
    return list(dict.fromkeys(features))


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


def _branch_features(layout: Layout, context: Context) -> Iterator[str]:
    """Whether a branch or a road that is named beside the cue is this place's."""
    pair = layout.pairs[context.owner]
    if words.BRANCHING.search(layout.page.text, max(0, context.cue.start - 8), context.cue.end + 12):
        yield f"branches, is one {bool(words.BRANCH.search(f'{pair.name} {layout.page.title[:80]}'))}"
    for label, found in (
        ("branch before", words.BRANCH.findall(context.left[-16:])[-1:]),
        ("branch after", words.BRANCH.findall(context.right[:10])),
        ("road before", words.ROAD.findall(context.left[-12:])[-1:]),
        ("road after", words.ROAD.findall(context.right[:14])),
    ):
        if found:
            yield f"{label} {found[0][:2] in f'{pair.name} {pair.address.text} {layout.page.title}'}"


def _page_features(layout: Layout, context: Context) -> list[str]:
    # In a list, each entry is the subject of its own part.
    start, is_subject = context.cue.start, layout.is_list or context.owner in layout.in_title
    nearby = [marker for marker in layout.within(start - 150, start + 100) if marker.pair == context.owner]
    in_name = f"in name {any(marker.start <= start < marker.end for marker in nearby)}"
    if layout.is_headline(context.cue):
        return ["in title", f"in title, named {is_subject}", in_name]
    opening = layout.entries.get(context.owner, layout.headline)[0] if layout.is_list else layout.headline[1]
    return [
        f"early {start - opening < 500}",
        f"named in title {is_subject}",
        f"named nearby {any(not marker.is_address for marker in nearby)}",
        in_name,
    ]
