"""Tells a place's category from its name, with a linear model over the name's character n-grams."""

import re
from collections.abc import Sequence
from itertools import pairwise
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
        grams.update(piece, map("".join, pairwise(piece)))
        grams.update(
            map("".join, zip(piece, piece[1:], piece[2:], strict=False)), (f"{piece[-1]}$", f"{piece[-2:]}$")
        )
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
        is_restaurant = [CATEGORIES[name].basic == "restaurant" for name in categories]
        self._families = np.array([[True] * len(categories), is_restaurant], np.float64)

    def classify(self, name: str) -> Guess:
        rows = [*filter(None, map(self._rows.get, name_grams(name))), 0]
        odds = np.exp(np.add.reduce(self._weights.take(rows, axis=0), dtype=np.float64) * WEIGHT_STEP)
        best = int(odds.argmax())
        total, as_restaurant = (self._families @ odds).tolist()
        if odds[best] >= LIKELY * total:
            return Guess(self._categories[best], certain=odds[best] >= CERTAIN * total)
        return Guess("restaurant" if as_restaurant >= CERTAIN * total else None)
