"""Tells a post's own words from the site's menus and its links to other posts."""

from pipelines.events.cues import Cue
from pipelines.records import Page, Span
from pipelines.taiwan import event_words as words

HEADINGS_BEFORE_POST, SHORT_HEADING = 6, 3
RELATED_POSTS_REACH, LINKED_TITLE_REACH = 1500, 70
#: A heading for related posts may hold the cue itself, as in 附近新開幕餐廳.
HEADING_OVERHANG = 8


def title_heading(page: Page) -> Span | None:
    """The heading that repeats the title, less the site's name."""
    for start, end, _ in page.headings[:HEADINGS_BEFORE_POST]:
        heading = page.text[start:end]
        is_most = 2 * len(heading) > len(page.title) and heading in page.title
        if is_most or (len(heading) > SHORT_HEADING and page.title.startswith(heading)):
            return start, end
    return None


def masthead(page: Page, heading: Span) -> Span:
    """All above the post's heading but the last line, which is its category unless it lists several."""
    above = page.text.rfind("\n", 0, max(0, heading[0] - 1))
    return len(page.title), heading[0] if page.text.count(" ", above, heading[0]) > 1 else above


def is_related_post(text: str, floor: int, cue: Cue) -> bool:
    """Under a heading for related posts that stands after `floor`, or in the title of a roundup."""
    start = max(floor, cue.start - RELATED_POSTS_REACH)
    heading = words.RELATED_POSTS.search(text, start, cue.end + HEADING_OVERHANG)
    return bool((heading and heading.start() < cue.start) or words.LINKED_ROUNDUP.match(text, cue.end))


def is_post_title(text: str, floor: int, cue: Cue) -> bool:
    return words.LINKED_TITLE.search(text, max(floor, cue.start - LINKED_TITLE_REACH), cue.start) is not None
