"""What the classifiers need to know of a language."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pipelines.taiwan.time_words import AFTER_MINUTES, DAY_PARTS, MEALS, NOT_TIMES, WORD_CLASSES
from pipelines.timeslots.cues import CueFinder, TimeWords
from pipelines.word_search import WordSearch

LanguageCode = Literal["zh", "ja"]
HAN_PAIR = re.compile(r"(?=([一-鿿]{2}))")


@dataclass(frozen=True, slots=True)
class Language:
    """`words` and `grammar` spell a text with one character for each unit, so n-grams are slices."""

    cues: CueFinder
    words: Callable[[str], str]
    grammar: Callable[[str], str]
    #: Nouns and verbs, for Naive Bayes.
    content_words: Callable[[str], list[str]]
    #: Whether its posts mostly tell a whole day in order. A review tells of one outing, at any hour.
    diaries: bool = False


@cache
def chinese() -> Language:
    """Characters stand in for words, and pairs of them for nouns and verbs: no segmenter is needed."""
    class_of = {
        word: chr(ord("A") + index)
        for index, words in enumerate(WORD_CLASSES.values())
        for word in words.split()
    }
    finder = WordSearch(list(class_of))

    def grammar(text: str) -> str:
        return "".join(map(class_of.__getitem__, finder.words(text)))

    cues = CueFinder(TimeWords(DAY_PARTS, MEALS, NOT_TIMES, "點時", AFTER_MINUTES))
    return Language(cues, str, grammar, HAN_PAIR.findall)
