"""Decides which of a page's places a cue could be about."""

from bisect import bisect_left

from pipelines.events import asides
from pipelines.events.bounds import paragraph_around, sentence_around
from pipelines.events.cues import Cue
from pipelines.events.layout import LIKELY_PAIR, LONGEST_NON_LIST, Layout, Marker, holds
from pipelines.records import Span
from pipelines.taiwan import event_words as words
from pipelines.taiwan.cue_words import PLAIN_FAMILIES, ROUNDUP_FAMILIES

#: A name this soon after a cue is what the cue describes, as in 新開幕的日式食堂….
NAME_REACH = 24
LONGEST_TEASED_ENTRY = 400
MOST_ROUNDUP_ENTRIES = 100


def owners_of(layout: Layout, cue: Cue) -> list[int]:
    """One owner at most, unless the cue heads a roundup."""
    if _heads_roundup(layout, cue):
        return layout.likely[:MOST_ROUNDUP_ENTRIES]
    if layout.is_furniture(cue):
        return []
    start, end = sentence_around(layout.page.text, cue.start, cue.end)
    link = None if layout.is_in_title(cue) else layout.page.link_at(cue.start)
    markers = layout.within(max(start, link[0]), min(end, link[1])) if link else layout.within(start, end)
    named = [marker for marker in markers if marker.pair not in layout.former]
    if cue.family not in PLAIN_FAMILIES and any(holds(marker[:2], cue) for marker in markers):
        return []  # 日新旅店 is no 新旅店.
    alluded = [] if named else _alluded(layout, cue, link)
    if link and not (layout.within(*link) or alluded or _is_teaser(layout, cue)):
        return []
    is_unnamed = not alluded and all(marker.start > cue.end + NAME_REACH for marker in named)
    if is_unnamed and _is_other_post(layout, cue):
        return []
    candidates = _nearest(layout, cue, named) if named else alluded or _enclosing(layout, cue)
    if cue.kind == "closed" and layout.is_in_title(cue):
        candidates = _with_branches(layout, candidates)
    if len(candidates) < 2:
        return candidates
    claims = {index: _claim(layout, cue, index) for index in sorted(candidates)}
    strongest = max(claims.values())
    tied = [index for index, claim in claims.items() if claim == strongest]
    # A guess among a chain's branches could close a live one.
    return [] if cue.kind == "closed" and len(tied) > 1 else tied[:1]


def _alluded(layout: Layout, cue: Cue, link: Span | None) -> list[int]:
    """The place of a list that the cue's link or paragraph names in part."""
    if not layout.is_list:
        return []
    # Part of a name may be a common word, so it moves a cue no further than to the next entry.
    order = list(layout.entries)
    inside = next((at for at, span in enumerate(layout.entries.values()) if holds(span, cue)), None)
    among = layout.entries if inside is None else order[inside : inside + 2]
    span = link or paragraph_around(layout.page.text, cue.start)
    return layout.allusions.nearest(layout.page.text, span, cue, among)


def _heads_roundup(layout: Layout, cue: Cue) -> bool:
    """A title such as 台北10間新開幕咖啡廳 says that every entry is new."""
    return (
        cue == layout.first_cue
        and cue.start < layout.title_end
        and cue.family in ROUNDUP_FAMILIES
        and len(layout.likely) > LONGEST_NON_LIST
        and len(layout.in_title) != 1
        and words.ROUNDUP.search(layout.page.title) is not None
        and len({layout.pairs[index].name for index in layout.likely}) > 1
        and not words.MIXED_ROUNDUP.search(layout.page.title)
    )


def _nearest(layout: Layout, cue: Cue, markers: list[Marker]) -> list[int]:
    """Several pairs tie where the branches of a chain share a name."""

    def distance(marker: Marker) -> tuple[bool, int]:
        gap = cue.start - marker.end if marker.start < cue.start else 2 * (marker.start - cue.end)
        return layout.pairs[marker.pair].confidence < LIKELY_PAIR, gap

    least = min(map(distance, markers))
    return [marker.pair for marker in markers if distance(marker) == least]


def _with_branches(layout: Layout, candidates: list[int]) -> list[int]:
    """A title that names a chain could mean any branch, however the page names each."""
    chains = tuple(name.partition(" ")[0] for index in candidates for name in layout.pairs[index].names)
    return [*candidates, *(i for i in layout.likely if (layout.pairs[i].name or "").startswith(chains))]


def _enclosing(layout: Layout, cue: Cue) -> list[int]:
    if len(layout.likely) == 1:
        return layout.likely
    inside = [index for index, span in layout.entries.items() if holds(span, cue)]
    return inside or [index for index in layout.likely if index in layout.in_title]


def _claim(layout: Layout, cue: Cue, index: int) -> tuple[int, bool, bool]:
    pair = layout.pairs[index]
    nearby = layout.page.text[slice(*sentence_around(layout.page.text, cue.start, cue.end))]
    address = pair.address.address
    county = (address.county or "")[:2].replace("臺", "台")
    # A chain's bare name tells no branch from another.
    branch = next(filter(words.BRANCH.search, pair.names), None)
    in_body = not layout.is_in_title(cue)
    parts = (pair.address.text, address.road, (address.district or "")[:-1], county, branch)
    echoes = sum(part in nearby for part in parts if part)
    is_inside = in_body and holds(layout.entries.get(index, pair.section), cue)
    return echoes, is_inside, index in layout.in_title and (in_body or cue.kind != "closed")


def _is_other_post(layout: Layout, cue: Cue) -> bool:
    """Nothing that stands before a place's last mention makes a later cue another post's."""
    if layout.is_in_title(cue):
        return False
    passed = bisect_left(layout.markers, (cue.start,))
    floor = max(layout.title_end, layout.markers[passed - 1].end if passed else 0)
    return asides.is_related_post(layout.page.text, floor, cue) or (
        asides.is_post_title(layout.page.text, floor, cue) and not _is_teaser(layout, cue)
    )


def _is_teaser(layout: Layout, cue: Cue) -> bool:
    """In a directory, each entry quotes a post about its own place."""
    return layout.is_list and any(
        holds(span, cue) and span[1] - span[0] < LONGEST_TEASED_ENTRY for span in layout.entries.values()
    )
