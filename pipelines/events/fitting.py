"""Fits the cue classifier. Labels belong to places, not cues, so it learns which cue earned each."""

from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pipelines.events.classifier import CueClassifier
from pipelines.events.design import Bag, Design, Vector
from pipelines.records import EventKind

FOLDS = 5
PENALTY = 1.2


class Fitting:
    def __init__(self, bags: list[Bag]) -> None:
        self.bags, self._design = bags, Design(bags)
        self.importance = np.array([bag.weight for bag in bags])

    def cross_validate(self, seed: int = 0) -> Vector:
        """Each bag's chance, from weights fitted without its page or its written pattern."""
        folds = np.array([Random(f"{seed} {bag.group}").randrange(FOLDS) for bag in self.bags])
        chances = np.zeros(len(self.bags))
        for fold in range(FOLDS):
            surprise = self._surprise(self._design.rows @ self._fit(self.importance * (folds != fold)))
            chances[folds == fold] = -np.expm1(-surprise)[folds == fold]
        return chances

    def classifier(self, thresholds: dict[EventKind, float]) -> CueClassifier:
        return CueClassifier(*self._design.tables(self._fit(self.importance)), thresholds)

    def _surprise(self, scores: Vector) -> Vector:
        """For each bag, -log P(no cue says so)."""
        return np.bincount(self._design.bag_of_row, np.logaddexp(0, scores)).astype(np.float64) + 1e-12

    def _fit(self, importance: Vector) -> Vector:
        """Noisy-OR logistic regression."""
        rows, targets = self._design.rows, np.array([bag.target for bag in self.bags])

        def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
            scores = rows @ weights
            surprise = self._surprise(scores)
            chances = -np.expm1(-surprise)
            loss = importance @ ((1 - targets) * surprise - targets * np.log(chances))
            slopes = importance * (1 - targets / chances)
            gradient = rows.T @ (slopes[self._design.bag_of_row] * expit(scores))
            return float(loss + PENALTY * weights @ weights), gradient + 2 * PENALTY * weights

        start = np.zeros(rows.shape[1])
        return np.asarray(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6).x)
