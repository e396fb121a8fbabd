"""Reads the words around a cue, with the page's places and dates put as signs."""

import re
from dataclasses import dataclass

from pipelines.events.cues import Cue, find_cues, is_wrap
from pipelines.events.dates import DateMention, find_dates
from pipelines.events.layout import Layout
from pipelines.events.owners import owners_of
from pipelines.events.word_classes import DATE, DURATION, OTHER_ADDRESS, OTHER_NAME, OWN_ADDRESS, OWN_NAME
from pipelines.records import EventKind, PairedPage
from pipelines.taiwan import event_words as words

NEWS_FOR_DAYS: dict[EventKind, int] = {"opened": 190, "moved": 3650}
OLD_ON_ANY_PAGE = 2010
LEFT_REACH, RIGHT_REACH = 44, 32
#: A date this far ahead of its cue still belongs to it, if no sentence ends between them.
DATE_REACH = 26
#: A month or a day may follow its cue after this many characters of any kind.
LOOSE_LEAD = 4
DATE_BARRIER = re.compile(r"[。；;！…]|\n.*\n|[，,].*[，,].*[，,]")
ECHO_REACH = 10
SITE_NAME = re.compile(r"\n|\s[-|–—@:]|[|｜]")
INSIDE_WORDS = re.compile(r"\n(?<=\w\n)(?=\w)")
RANGE = re.compile(r"(?:[(（]\w{1,3}[)）])?起? ?[-~～–至到] ?")


@dataclass(slots=True)
class Context:
    cue: Cue
    owner: int
    left: str
    right: str
    #: The dates that could be this cue's, the likeliest first.
    dates: list[DateMention]
    #: The page's latest year, where an opening's date has nothing else to be compared with.
    page_year: int | None

    @property
    def is_history(self) -> bool:
        """Dated too long before the page to be news, whatever the words say."""
        if not self.dates or self.cue.kind == "closed":
            return False
        found = self.dates[0]
        if found.days_ago:
            return found.days_ago[0] > NEWS_FOR_DAYS[self.cue.kind]
        news_since = self.page_year - 1 if self.page_year else OLD_ON_ANY_PAGE
        return found.iso is not None and int(found.iso[:4]) < news_since


def read_contexts(paired: PairedPage) -> tuple[Layout, list[Context]] | None:
    """None for the many pages that have no place or no cue."""
    cues = find_cues(paired.page.text) if paired.pairs else []
    if not cues:
        return None
    layout = Layout(paired, cues)
    contexts, heard = [], set()
    for cue in cues:
        for owner in owners_of(layout, cue):
            # A title comes again as a heading, a breadcrumb and a caption, and is no surer for that.
            if (echo := (owner, _echo_key(paired.page.text, cue))) not in heard:
                heard.add(echo)
                contexts.append(_context(layout, cue, owner))
    return layout, contexts


def _echo_key(text: str, cue: Cue) -> tuple[str, str]:
    before, after = text[max(0, cue.start - ECHO_REACH) : cue.start], text[cue.start : cue.end + ECHO_REACH]
    return before[before.rfind("\n") + 1 :], SITE_NAME.split(after, maxsplit=1)[0]


def _context(layout: Layout, cue: Cue, owner: int) -> Context:
    text = layout.page.text
    in_title = cue.start < layout.title_end
    start = max(0 if in_title else layout.title_end, cue.start - LEFT_REACH)
    end = min(layout.title_end if in_title else len(text), cue.end + RIGHT_REACH)
    signs = []
    for marker in layout.within(start - LEFT_REACH, end):
        if marker.end > start and (marker.end <= cue.start or marker.start >= cue.end):
            own, other = (OWN_ADDRESS, OTHER_ADDRESS) if marker.is_address else (OWN_NAME, OTHER_NAME)
            signs.append((marker.start, marker.end, own if marker.pair == owner else other))
    dates = [
        found
        for found in find_dates(text, layout.page.published, start, end)
        if not any(first < found.end and found.start < last for first, last, _ in signs)
        and (found.end <= cue.start or found.start >= cue.end)
    ]
    signs += [(found.start, found.end, DURATION if found.is_duration else DATE) for found in dates]
    signs += [
        (*gap.span(), "") for gap in INSIDE_WORDS.finditer(text, start, end) if is_wrap(text, gap.start())
    ]
    signs.sort(key=lambda sign: (sign[0], -sign[1], sign[2]))
    left, right = _signed(text, start, cue.start, signs), _signed(text, cue.end, end, signs)
    own_dates = _dates_of(text, cue, dates)
    is_in_doubt = own_dates and not own_dates[0].days_ago and cue.kind == "opened"
    return Context(cue, owner, left, right, own_dates, layout.page_year if is_in_doubt else None)


def _signed(text: str, start: int, end: int, signs: list[tuple[int, int, str]]) -> str:
    pieces: list[str] = []
    position = start
    for first, last, sign in signs:
        if first < end and last > position:
            if first >= position or not pieces:
                pieces += [text[position:first], sign]
            position = last
    return "".join(pieces) + text[position:end]


def _leads_to(gap: str, found: DateMention) -> bool:
    is_close = found.is_explicit and len(gap) <= LOOSE_LEAD and not words.UNTIL.search(gap)
    return is_close or words.LEADS_TO_DATE.fullmatch(gap) is not None


def _dates_of(text: str, cue: Cue, dates: list[DateMention]) -> list[DateMention]:
    after = [
        found for found in dates if found.start >= cue.end and _leads_to(text[cue.end : found.start], found)
    ]
    before: list[DateMention] = []
    for found in dates:
        is_near = 0 <= cue.start - found.end <= DATE_REACH and not DATE_BARRIER.search(
            text, found.end, cue.start
        )
        ends_range = before and cue.kind != "closed" and RANGE.fullmatch(text, before[0].end, found.start)
        if is_near and not found.is_duration and not ends_range:
            before.insert(0, found)
    if cue.kind != "opened":  # 歇業三天 says how long, not how long ago.
        after = [found for found in after if not found.is_duration]
    touches_cue = before and cue.start - before[0].end <= 4 and cue.family != "last day"
    return before + after if touches_cue else after + before
