"""Hashed n-grams of short strings, and linear scores over them, a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

BUCKET_BITS = 18
BUCKETS = 2**BUCKET_BITS
LONGEST_GRAM = 3
MIXER = np.uint32(0x9E3779B1)
#: Keeps a very short view from weighing too much when its counts are scaled by its length.
LENGTH_PRIOR = 8

#: Several strings about one item. The same n-gram in another view is another feature.
Views = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Grams:
    """A column for each character of each view, with a row of `buckets` for each length of n-gram."""

    item_count: int
    items: NDArray[np.intp]
    values: NDArray[np.float64]
    buckets: NDArray[np.uint32]

    def scores(self, weights: NDArray[np.float32]) -> NDArray[np.float64]:
        """`weights` has one for each bucket, and then the bias."""
        terms = weights.take(self.buckets).sum(axis=0) * self.values
        return np.bincount(self.items, terms, self.item_count).astype(np.float64) + float(weights[-1])


def hash_grams(items: Sequence[Views]) -> Grams:
    view_count = len(items[0]) if items else 1
    views = [view for item in items for view in item]
    # Padding gives each view its own first and last n-grams, and keeps any from spanning two views.
    padding = "\0" * (LONGEST_GRAM - 1)
    joined = padding + padding.join(views) + padding
    codes = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, views), np.intp, len(views)) + len(padding)
    view = np.repeat(np.arange(len(views)), lengths)
    hashes = (view % view_count + 1).astype(np.uint32) << 24
    buckets = np.empty((LONGEST_GRAM, len(view)), np.uint32)
    for back in range(LONGEST_GRAM):
        start = len(padding) - back
        hashes = (hashes ^ codes[start : start + len(view)]) * MIXER
        hashes ^= hashes >> 15
        buckets[back] = hashes * MIXER >> 32 - BUCKET_BITS
    return Grams(len(items), view // view_count, 1 / np.sqrt(lengths + LENGTH_PRIOR)[view], buckets)
