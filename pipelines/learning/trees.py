"""Gradient-boosted trees as arrays, so that mining needs no scikit-learn import."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled

ROWS_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Trees:
    """Complete binary trees of one depth, a row each. Node `n` leads to `2n + 1` or `2n + 2`."""

    columns: NDArray[np.uint16]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]

    def log_odds(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """`rows` hold no NaN."""
        return _descend(self.columns, self.thresholds, self.leaves, rows)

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
    leaves: NDArray[np.float32],
    rows: NDArray[np.float32],
) -> NDArray[np.float32]:
    tree_count, splits = columns.shape
    totals, nodes = np.zeros(len(rows), np.float32), np.empty(ROWS_AT_ONCE, np.uint32)
    for first in range(0, len(rows), ROWS_AT_ONCE):
        block = rows[first : first + ROWS_AT_ONCE]
        for tree in range(tree_count):
            column, threshold = columns[tree], thresholds[tree]
            for row in range(len(block)):
                nodes[row] = 1 + (block[row, column[0]] > threshold[0])
            # A level for every row at a time: the steps are independent, so the CPU overlaps them.
            while nodes[0] < splits:
                for row in range(len(block)):
                    node = nodes[row]
                    nodes[row] = 2 * node + 1 + (block[row, column[node]] > threshold[node])
            for row in range(len(block)):
                totals[np.uint32(first + row)] += leaves[tree, np.uint32(nodes[row] - splits)]
    return totals
