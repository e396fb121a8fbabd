"""A linear-chain CRF over hashed features, decoded over arrays.

A batch is one row of feature buckets for each item, with sequences laid end to end: sequence `k`
covers rows `bounds[k]` to `bounds[k + 1]`. Bucket 0 means "no feature" and never has a weight.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled

Indices = NDArray[np.intp]
Integers = NDArray[np.int32]
Scores = NDArray[np.float32]
Probabilities = NDArray[np.float64]
WeightRows = NDArray[np.bytes_]
ITEMS_AT_ONCE = 1024


@dataclass(frozen=True, slots=True)
class Chain:
    weights: Scores  # bucket, tag
    transitions: Scores  # tag before, tag after

    def scores(self, features: Integers) -> Scores:
        return self.scores_of_blocks([features], len(features))

    def scores_of_blocks(self, blocks: Iterable[Integers], item_count: int) -> Scores:
        """Each block has some of the feature columns, and is best stored by column."""
        totals, rows = np.zeros((item_count, self.weights.shape[1]), np.float32), as_rows(self.weights)
        for block in blocks:
            add_weights(totals.ravel(), rows, np.ascontiguousarray(block.T))
        return totals

    def best_tags(self, scores: Scores, bounds: Integers) -> Integers:
        return _viterbi(scores, self.transitions, bounds)

    def marginals(self, scores: Scores, bounds: Integers) -> Probabilities:
        forward, backward, _ = self.lattice(scores, bounds)
        return forward * backward

    def lattice(self, scores: Scores, bounds: Integers) -> tuple[Probabilities, Probabilities, Probabilities]:
        """Forward and backward messages, and item potentials scaled to match them.

        The chance that tags `y` cover items `i..j` is `forward[i, y[i]]`, times
        `exp(transitions[y[k-1], y[k]]) * potentials[k, y[k]]` for each later `k`, times `backward[j, y[j]]`.
        """
        potentials = np.exp(scores - scores[:, :1], dtype=np.float64)
        forward, backward = forward_backward(potentials, np.exp(self.transitions, dtype=np.float64), bounds)
        return forward, backward, potentials

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        used = self.weights.any(axis=1)
        return {
            f"{prefix}_used": np.packbits(used),
            f"{prefix}_weights": self.weights[used].astype(np.float16),
            f"{prefix}_transitions": self.transitions,
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]], prefix: str) -> Self:
        used, transitions = np.unpackbits(arrays[f"{prefix}_used"]), arrays[f"{prefix}_transitions"]
        weights = np.zeros((len(used), len(transitions)), np.float32)
        weights[np.flatnonzero(used)] = arrays[f"{prefix}_weights"]
        return cls(weights, transitions)


def bounds_of(lengths: list[int]) -> Integers:
    return np.cumsum([0, *lengths], dtype=np.int32)


def as_rows(weights: Scores) -> WeightRows:
    """A view in which a bucket's weights are one element, and so are fetched as one."""
    return weights.view(f"S{weights[0].nbytes}").ravel()


@compiled
def add_weights(totals: Scores, rows: WeightRows, columns: Integers) -> None:
    """`totals` is flat, with each item's tags together."""
    fetched, tag_count = np.empty(ITEMS_AT_ONCE, rows.dtype), rows.itemsize // 4
    weights, size = fetched.view(np.float32), columns.shape[1]
    for column in range(len(columns)):
        for first in range(0, size, ITEMS_AT_ONCE):
            count = min(size - first, ITEMS_AT_ONCE)
            # Fetching has a loop of its own, so short that the CPU waits for many rows together.
            for item in range(count):
                fetched[item] = rows[np.uint32(columns[column, np.uint64(first + item)])]
            for at in range(count * tag_count):
                totals[np.uint64(first * tag_count + at)] += weights[at]


@compiled
def _viterbi(scores: Scores, transitions: Scores, bounds: Integers) -> Integers:
    tag_count = len(transitions)
    best, came_from = scores.copy(), np.zeros(scores.shape, np.int32)
    tags = np.zeros(len(scores), np.int32)
    for sequence in range(len(bounds) - 1):
        first, last = bounds[sequence], bounds[sequence + 1] - 1
        for item in range(first + 1, last + 1):
            for tag in range(tag_count):
                top = -np.inf
                for before in range(tag_count):
                    score = best[item - 1, before] + transitions[before, tag]
                    if score > top:
                        top, came_from[item, tag] = score, before
                best[item, tag] += top
        if first <= last:
            tags[last] = best[last].argmax()
        for item in range(last, first, -1):
            tags[item - 1] = came_from[item, tags[item]]
    return tags


@compiled
def forward_backward(
    potentials: Probabilities, steps: Probabilities, bounds: Integers
) -> tuple[Probabilities, Probabilities]:
    """Rescales `potentials` in place, so that each forward message sums to one."""
    tag_count = len(steps)
    forward, backward = np.empty(potentials.shape), np.ones(potentials.shape)
    for sequence in range(len(bounds) - 1):
        first, last = bounds[sequence], bounds[sequence + 1] - 1
        for item in range(first, last + 1):
            total = 0.0
            for tag in range(tag_count):
                arriving = 1.0 if item == first else 0.0
                for before in range(0 if item == first else tag_count):
                    arriving += forward[item - 1, before] * steps[before, tag]
                forward[item, tag] = arriving * potentials[item, tag]
                total += forward[item, tag]
            scale = 1 / total
            for tag in range(tag_count):
                forward[item, tag] *= scale
                potentials[item, tag] *= scale
        for item in range(last - 1, first - 1, -1):
            for tag in range(tag_count):
                leaving = 0.0
                for after in range(tag_count):
                    leaving += steps[tag, after] * potentials[item + 1, after] * backward[item + 1, after]
                backward[item, tag] = leaving
    return forward, backward
