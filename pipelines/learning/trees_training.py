"""Fits `Trees` with scikit-learn, and carries their boosting on for new labels."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from pipelines.learning.trees import Trees

FURTHER_TREES, FURTHER_RATE = 25, 0.3


class Rows(NamedTuple):
    features: NDArray[np.float32]
    #: True or false; to `boost_further`, any probability.
    targets: NDArray[Any]
    weights: NDArray[np.float64]


def fit_trees(parts: Sequence[Rows], **parameters: Any) -> Trees:
    features, targets, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    counted = weights > 0
    classifier = HistGradientBoostingClassifier(early_stopping=False, random_state=0, **parameters)
    return Trees.from_classifier(classifier.fit(features[counted], targets[counted], weights[counted]))


def boost_further(trees: Trees, rows: Rows) -> Trees:
    """Add Newton steps, regularised so that a few labels move the model only a little."""
    depth = trees.columns.shape[1].bit_length()
    for _ in range(FURTHER_TREES):
        chances = trees.probabilities(rows.features).clip(0.01, 0.99)
        curvature = chances * (1 - chances)
        regressor = HistGradientBoostingRegressor(
            max_iter=1, learning_rate=1, max_depth=depth, min_samples_leaf=3, l2_regularization=3.0
        ).fit(rows.features, (rows.targets - chances) / curvature, rows.weights * curvature)
        step = Trees.from_classifier(regressor)
        step = replace(step, leaves=step.leaves * FURTHER_RATE)
        trees = Trees(*map(np.concatenate, zip(astuple(trees), astuple(step), strict=True)))
    return trees
