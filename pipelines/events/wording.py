"""The words around a cue, and their classes, as the short strings whose n-grams the classifier weighs."""

import re
from typing import NamedTuple

from pipelines.events.contexts import Context
from pipelines.events.word_classes import CLASSES, OTHER_NAME, OWN_NAME, SCANNER
from pipelines.learning.grams import Views
from pipelines.records import Pair
from pipelines.taiwan import event_words as words

#: A letter for each class of words, so that a rare word counts like a common one of its class.
LETTERS = {name: chr(0x100 + at) for at, name in enumerate(dict.fromkeys(CLASSES.values()))}
LETTERS |= {"plain": "", "style": ""}
LETTER_OF_WORD = {word: LETTERS[name] for word, name in CLASSES.items()}
BREAK = LETTERS["break"]
TITLE_REACH = 60


class Wording(NamedTuple):
    left: str
    right: str
    left_classes: str
    right_classes: str

    def views(self, title_classes: str) -> Views:
        """The nearer an n-gram is to the cue, the more views hold it."""
        left, right, before, after = self
        return (
            *(f"{left}^{right}", left[-3:], left[-8:], left[-20:], right[:3], right[:8], right[:20]),
            *(before, before.rpartition(BREAK)[2], after, after.partition(BREAK)[0]),
            title_classes,
        )


def wording_of(context: Context, pair: Pair) -> Wording:
    left, right = context.left, context.right
    for name in pair.names:
        # Writers often call a shop by the first two characters of its name.
        if not (opening := name[:2]).isascii():
            left, right = left.replace(opening, OWN_NAME), right.replace(opening, OWN_NAME)
    left, right = (words.QUOTED.sub(_as_sign, side) for side in (left, right))
    return Wording(left, right, classes_of(left), classes_of(right))


def _as_sign(quoted: re.Match[str]) -> str:
    return OWN_NAME if OWN_NAME in quoted[0] else OTHER_NAME


def classes_of(text: str) -> str:
    return "".join(map(LETTER_OF_WORD.__getitem__, SCANNER.words(text)))
