"""Fits `Trees` with scikit-learn, and carries their boosting on for new labels."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from pipelines.learning.trees import Trees

FURTHER_TREES, FURTHER_RATE = 25, 0.3
LEVELS = 128


class Rows(NamedTuple):
    features: NDArray[np.float32]
    #: True or false; to `boost_further`, any probability.
    targets: NDArray[Any]
    weights: NDArray[np.float64]


def fit_trees(parts: Sequence[Rows], **parameters: Any) -> Trees:
    features, targets, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    counted = weights > 0
    classifier = HistGradientBoostingClassifier(early_stopping=False, random_state=0, **parameters)
    classifier.fit(_coarsened(features[counted]), targets[counted], weights[counted])
    return Trees.from_classifier(classifier)


def boost_further(trees: Trees, rows: Rows) -> Trees:
    """Add Newton steps, regularised so that a few labels move the model only a little."""
    depth = trees.columns.shape[1].bit_length()
    coarse = _coarsened(rows.features)
    for _ in range(FURTHER_TREES):
        chances = trees.probabilities(rows.features)
        curvature = (chances * (1 - chances)).clip(min=0.01)
        regressor = HistGradientBoostingRegressor(
            max_iter=1, learning_rate=1, max_depth=depth, min_samples_leaf=3, l2_regularization=3.0
        ).fit(coarse, (rows.targets - chances) / curvature, rows.weights * curvature)
        step = Trees.from_classifier(regressor)
        step = replace(step, leaves=step.leaves * FURTHER_RATE)
        trees = Trees(*map(np.concatenate, zip(astuple(trees), astuple(step), strict=True)))
    return trees


def _coarsened(features: NDArray[np.float32]) -> NDArray[np.float32]:
    """Round each column to a few quantiles. With weights, scikit-learn takes longer to bin than to boost."""
    coarse = features.copy()
    for column in coarse.T:
        if len(np.unique(column)) > LEVELS:
            levels = np.unique(np.quantile(column, np.linspace(0, 1, LEVELS), method="nearest"))
            column[:] = levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, column)]
    return coarse
