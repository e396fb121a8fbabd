"""The cheap first check: where a page uses any word for opening, closing or moving."""

from typing import NamedTuple

from pipelines.records import EventKind
from pipelines.taiwan.cue_words import CUE_FAMILIES, NEEDS_TIME, NOT_CUES, TIME_BEFORE_CUE
from pipelines.word_search import WordSearch

#: Cues after this many on a page are not read.
MAX_CUES = 500
TIME_REACH = 18
WRAPPED_LINE = range(30, 56)


def _spellings(listed: str) -> list[str]:
    """Each word whole, and as a forum's line wrapping may break it."""
    words = [word.replace("_", " ") for word in listed.split()]
    return words + [
        f"{word[:at]}\n{word[at:]}" for word in words if not word.isascii() for at in range(1, len(word))
    ]


FAMILY_OF = {word: family for family, (_, words) in CUE_FAMILIES.items() for word in _spellings(words)}
SEARCH = WordSearch([*FAMILY_OF, *_spellings(NOT_CUES)])


class Cue(NamedTuple):
    start: int
    end: int
    family: str
    kind: EventKind


def is_wrap(text: str, line_end: int) -> bool:
    """Whether a line is as long as those that forums break at a fixed width, even inside a word."""
    return line_end - text.rfind("\n", max(0, line_end - WRAPPED_LINE.stop), line_end) in WRAPPED_LINE


def find_cues(text: str) -> list[Cue]:
    cues = []
    for word, start, end in SEARCH.find(text):
        family = FAMILY_OF.get(word)
        if not family or ("\n" in word and not is_wrap(text, text.index("\n", start))):
            continue
        if family != NEEDS_TIME or TIME_BEFORE_CUE.search(text, max(0, start - TIME_REACH), start):
            cues.append(Cue(start, end, family, CUE_FAMILIES[family][0]))
            if len(cues) == MAX_CUES:
                break
    return cues
