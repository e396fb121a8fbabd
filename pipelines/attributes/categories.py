"""Tells a place's category from its name, with a linear model over the name's character n-grams."""

import re
from collections.abc import Sequence
from operator import add
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind
from numpy.typing import NDArray

from pipelines.addresses.spelling import fold
from pipelines.taiwan.categories import CATEGORIES

#: Weights are stored as whole multiples of this.
WEIGHT_STEP = 0.1
#: The probabilities below which a category is left empty, and from which the name alone decides.
LIKELY, CERTAIN = 0.7, 0.85
_LONGEST_NAME = 40

_CATEGORY_OF_WORD = {
    fold(word): name for name, category in CATEGORIES.items() for word in category.trade_words.split()
}
_TRADE_WORDS = AhoCorasick(list(_CATEGORY_OF_WORD), matchkind=MatchKind.LeftmostLongest)
_LATIN_WORD = re.compile("[a-z]+")
_PIECE = re.compile("[a-zà-ÿ]{2,}|[\u3040-\u9fff]+")


def name_grams(name: str) -> set[str]:
    """Latin words, and runs of one to three other characters; those that end a run count apart as well."""
    grams = set()
    for piece in _PIECE.findall(fold(name[:_LONGEST_NAME]).lower()):
        if piece[0] < "\u3040":
            grams.add(piece)
            continue
        marked = f"{piece}$"
        pairs = list(map(add, piece, marked[1:]))
        grams.update(piece, pairs, map(add, pairs, marked[2:]))
    return grams


def categories_named(text: str) -> list[str]:
    """The categories of the trade words in a text, in order. 餐廳 counts only if nothing says more."""
    text = fold(text).lower()
    words = _TRADE_WORDS.find_matches_as_strings(text)
    named = [
        _CATEGORY_OF_WORD[word] for word in words if not word.isascii() or word in _LATIN_WORD.findall(text)
    ]
    return [name for name in named if name != "restaurant"] or named


class Guess(NamedTuple):
    category: str | None
    #: No other evidence need be asked.
    certain: bool = False


class Categoriser:
    def __init__(self, categories: Sequence[str], grams: Sequence[str], weights: NDArray[np.int8]) -> None:
        """`weights` has the intercepts and then a row for each gram, and a column for each category."""
        self._categories = categories
        self._rows = {gram: row for row, gram in enumerate(grams, 1)}
        self._weights = weights
        self._is_restaurant = np.array([CATEGORIES[name].basic == "restaurant" for name in categories])

    def classify(self, names: Sequence[str]) -> list[Guess]:
        if not names:
            return []
        rows: list[int] = []
        firsts = []
        for name in names:
            firsts.append(len(rows))
            rows += 0, *filter(None, map(self._rows.get, name_grams(name)))
        scores = np.add.reduceat(self._weights.take(rows, axis=0), firsts, dtype=np.int16)
        odds = np.exp(scores * WEIGHT_STEP)
        chances = odds / odds.sum(axis=1, keepdims=True)
        columns = chances.argmax(axis=1), chances.max(axis=1), chances.sum(axis=1, where=self._is_restaurant)
        return list(map(self._guess, *(column.tolist() for column in columns)))

    def _guess(self, best: int, chance: float, as_restaurant: float) -> Guess:
        if chance >= LIKELY:
            return Guess(self._categories[best], chance >= CERTAIN)
        return Guess("restaurant" if as_restaurant >= CERTAIN else None)
