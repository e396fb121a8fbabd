"""Tells a place's category from its name, with a linear model over the name's character n-grams."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipelines.addresses.spelling import fold
from pipelines.taiwan.categories import CATEGORIES

#: Weights are stored as whole multiples of this.
WEIGHT_STEP = 0.1
#: Below this probability the category is left empty.
SURE = 0.6
_LONGEST_NAME = 40

_CATEGORY_OF_WORD = {
    fold(word): name for name, category in CATEGORIES.items() for word in category.trade_words.split()
}
_TRADE_WORD = re.compile(
    "|".join(
        f"(?<![a-z]){word}(?![a-z])" if word.isascii() else word
        for word in sorted(_CATEGORY_OF_WORD, key=len, reverse=True)
    )
)
_PIECE = re.compile("[a-zà-ÿ]{2,}|[\u3040-\u9fff]+")


def name_grams(name: str) -> set[str]:
    """Latin words, and runs of one to three other characters; those that end a run count apart as well."""
    grams = set()
    for piece in _PIECE.findall(fold(name[:_LONGEST_NAME]).lower()):
        if piece[0] < "\u3040":
            grams.add(piece)
            continue
        grams.update(piece, map("".join, zip(piece, piece[1:], strict=False)))
        grams.update(
            map("".join, zip(piece, piece[1:], piece[2:], strict=False)), (f"{piece[-1]}$", f"{piece[-2:]}$")
        )
    return grams


def categories_named(text: str) -> list[str]:
    """The categories of the trade words in a text, in order. 餐廳 counts only if nothing says more."""
    named = [_CATEGORY_OF_WORD[word] for word in _TRADE_WORD.findall(fold(text).lower())]
    return [name for name in named if name != "restaurant"] or named


class Categoriser:
    def __init__(self, categories: Sequence[str], grams: Sequence[str], weights: NDArray[np.int8]) -> None:
        """`weights` has a row for each gram and then the intercepts, and a column for each category."""
        self._categories = categories
        self._rows = {gram: row for row, gram in enumerate(grams)}
        self._weights = weights
        self._restaurants = np.array(
            [CATEGORIES[name].basic == "restaurant" for name in categories], np.float64
        )

    def classify(self, name: str) -> str | None:
        rows = [self._rows[gram] for gram in name_grams(name) if gram in self._rows]
        odds = np.exp(self._weights.take([*rows, -1], axis=0).sum(axis=0) * WEIGHT_STEP)
        best, enough = int(odds.argmax()), SURE * odds.sum()
        if odds[best] >= enough:
            return self._categories[best]
        return "restaurant" if odds @ self._restaurants >= enough else None
