"""Divides a list among its entries, whether each one's text comes after its name and address or before."""

import re
from itertools import islice, pairwise

from pipelines.records import Page, Pair, Span
from pipelines.taiwan import event_words as words

#: A line of running text, as against a field (電話：…), a rating or a button.
PROSE = re.compile(r"^(?![^\n，。]{0,8}[:：])(?=[^\n]{12})[^\n]*[，。！]", re.MULTILINE)
#: An entry's text starts within this many lines of its address, if it follows at all.
LINES_OF_DETAILS = 5
LINE_END = re.compile("\n")
#: The last entry has no next one to end it. It may run this much beyond twice the longest of the others.
LAST_ENTRY_SLACK = 200
RANK_REACH = 400
#: A shorter link is a button, such as 繼續閱讀.
SHORTEST_TITLE, LINES_OF_TITLE = 8, 2


def entry_spans(page: Page, pairs: dict[int, Pair]) -> dict[int, Span]:
    """In the page's order."""
    order = sorted(pairs, key=lambda index: pairs[index].section)
    spans = {index: pairs[index].section for index in order}
    if len(order) < 2 or any(spans[one][1] > spans[other][0] for one, other in pairwise(order)):
        return spans
    headings = {start for start, _, _ in page.headings}
    for previous, index in pairwise(order):
        start = _with_heading(page.text, headings, spans[index][0], pairs[previous])
        spans[previous], spans[index] = (spans[previous][0], start), (start, spans[index][1])
    longest = max(spans[index][1] - spans[index][0] for index in order[:-1])
    start, end = spans[order[-1]]
    end = min([end, *(first for first, _ in page.furniture if first > start)])
    if len(order) > 2:
        end = min(end, start + 2 * longest + LAST_ENTRY_SLACK)
    spans[order[-1]] = start, end
    entries = [(pairs[index], spans[index]) for index in order]
    return dict(
        zip(order, _text_first(page, headings, entries) or [span for _, span in entries], strict=True)
    )


def _with_heading(text: str, headings: set[int], start: int, previous: Pair) -> int:
    """An entry opens with its rank, or with 竹北店 or a heading, where these stand before its full name."""
    floor = max((found.end for found in previous.statements if found.end <= start), default=start)
    if ranks := list(words.RANK.finditer(text, max(floor, start - RANK_REACH), start)):
        return ranks[-1].start() + 1
    above = text.rfind("\n", 0, max(0, start - 1)) + 1
    is_free = above > previous.section[0] and all(
        not above < found.end <= start for found in previous.statements
    )
    is_heading = above in headings or words.BRANCH_HEADING.match(text, above)
    return above if is_free and is_heading else start


def _text_first(page: Page, headings: set[int], entries: list[tuple[Pair, Span]]) -> list[Span] | None:
    """The entries, if text stands before most blocks of name and address, and none after the last."""
    text, block_ends = page.text, []
    for pair, (start, end) in entries:
        address_end = next((found.end for found in pair.statements if start <= found.start < end), None)
        if address_end is None:
            return None
        block_ends.append(address_end)
    list_end = entries[-1][1][1]
    line_ends = LINE_END.finditer(text, block_ends[-1], list_end)
    details_end = next((found.start() for found in islice(line_ends, LINES_OF_DETAILS, None)), list_end)
    if PROSE.search(text, block_ends[-1], details_end):
        return None
    openings = [start for _, (start, _) in entries]
    texts = [PROSE.search(text, first, last) for first, last in pairwise(block_ends)]
    if 2 * sum(map(bool, texts)) <= len(texts):
        return None
    starts = [
        min(opening, _with_title(page, headings, floor, prose.start())) if prose else opening
        for floor, prose, opening in zip(block_ends, texts, openings[1:], strict=False)
    ]
    # What comes before the first entry may introduce the whole list, so it gets only its last paragraph.
    floor = max(len(page.title), block_ends[0] - (block_ends[1] - block_ends[0]) - LAST_ENTRY_SLACK)
    if not (leading := list(PROSE.finditer(text, floor, block_ends[0]))):
        return None
    first = min(openings[0], _with_title(page, headings, floor, leading[-1].start()))
    return list(pairwise([first, *starts, details_end]))


def _with_title(page: Page, headings: set[int], floor: int, start: int) -> int:
    """The start of a heading or a link that stands over an entry's text, with at most a byline between."""
    line = start
    for _ in range(LINES_OF_TITLE):
        line = page.text.rfind("\n", 0, line - 1) + 1
        if line <= floor:
            break
        link = page.link_at(page.text.index("\n", line) - 1)
        if (link and link[1] - link[0] >= SHORTEST_TITLE) or line in headings:
            return line
    return start
