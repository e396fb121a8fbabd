"""Gradient-boosted trees as arrays, so that mining needs no scikit-learn import."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled

ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Trees:
    """Complete binary trees of one depth, a row each. Node `n` leads to `2n + 1` or `2n + 2`."""

    columns: NDArray[np.uint16]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]

    def log_odds(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """`rows` hold no NaN. Quickest where they are stored by column."""
        totals = np.empty(len(rows), np.float32)
        for first in range(0, len(rows), ROWS_AT_ONCE):
            block = slice(first, first + ROWS_AT_ONCE)
            totals[block] = _descend(self.columns, self.thresholds, *self._pruned, rows[block].T.copy())
        return totals

    @cached_property
    def _pruned(self) -> tuple[NDArray[np.bool_], NDArray[np.float32]]:
        """Which nodes have leaves that differ, and the value of each of the others."""
        levels = range(self.leaves.shape[1].bit_length())
        below = [self.leaves.reshape(len(self.leaves), 2**level, -1) for level in levels]
        splits = np.hstack([(leaves != leaves[..., :1]).any(axis=2) for leaves in below[:-1]])
        return splits, np.hstack([leaves[..., 0] for leaves in below])

    def probabilities(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(1 / (1 + np.exp(-self.log_odds(rows))))

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}_{part.name}": getattr(self, part.name) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]], prefix: str) -> Self:
        return cls(*(arrays[f"{prefix}_{part.name}"] for part in fields(cls)))

    @classmethod
    def from_classifier(cls, fitted: Any) -> Self:
        """Convert a binary `HistGradientBoostingClassifier` that has a small `max_depth`."""
        # scikit-learn has no public view of these trees; a test checks that the two agree.
        trees, splits = [predictor.nodes for (predictor,) in fitted._predictors], 2**fitted.max_depth - 1
        columns = np.zeros((len(trees), splits), np.uint16)
        thresholds = np.zeros((len(trees), splits), np.float32)
        leaves = np.zeros((len(trees), splits + 1), np.float32)
        for tree, nodes in enumerate(trees):
            level = nodes[:1]
            while len(level) <= splits:
                slots = slice(len(level) - 1, 2 * len(level) - 1)
                columns[tree, slots] = level["feature_idx"]
                thresholds[tree, slots] = _rounded_down(level["num_threshold"])
                children = nodes[np.stack([level["left"], level["right"]], axis=1)]
                level = np.where(level["is_leaf"][:, None], level[:, None], children).ravel()
            leaves[tree] = level["value"]
        leaves[0] += fitted._baseline_prediction.item()
        return cls(columns, thresholds, leaves)


def _rounded_down(thresholds: NDArray[np.float64]) -> NDArray[np.float32]:
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


@compiled
def _descend(
    columns: NDArray[np.uint16],
    thresholds: NDArray[np.float32],
    splits: NDArray[np.bool_],
    values: NDArray[np.float32],
    by_column: NDArray[np.float32],
) -> NDArray[np.float32]:
    """Puts every split to every row. With vector instructions that is quicker than one path for each row."""
    size = by_column.shape[1]
    # Nodes are as wide as the features: bytes would be three times slower without AVX-512.
    totals, nodes = np.zeros(size, np.float32), np.zeros(size, np.uint32)
    for tree in range(len(splits)):
        for split in range(splits.shape[1]):
            if splits[tree, split]:
                column, threshold = columns[tree, split], thresholds[tree, split]
                here, left = np.uint32(split), np.uint32(2 * split + 1)
                for row in range(size):
                    child = np.uint32(left + (by_column[column, row] > threshold))
                    nodes[row] = child if nodes[row] == here else nodes[row]
        for row in range(size):
            totals[row] += values[tree, nodes[row]]
            nodes[row] = 0
    return totals
