"""Fits the cue classifier. Labels belong to places, not cues, so it learns which cue earned each."""

import zlib
from collections import defaultdict
from itertools import product
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from pipelines.events.classifier import Reading
from pipelines.learning.chain import bounds_of
from pipelines.records import EventKind
from pipelines.taiwan.cue_words import CUE_FAMILIES, PLAIN_FAMILIES

Vector = NDArray[np.float64]

FOLDS = 5
#: A feature must occur in this many groups, which also keeps any one page's wording out of the model.
LEAST_GROUPS = 3
PENALTY = 2.0
#: Weights that some cues have for themselves are held closer to zero than those that their kind shares.
NARROW_SCALE = 0.6


class Bag(NamedTuple):
    """The cues of one kind that one place owns."""

    cues: list[Reading]
    kind: EventKind
    is_event: bool
    weight: float
    #: The page or written pattern that it came from.
    group: str


class Design:
    """The bags' cues as a matrix, with a column for each feature in each scope that shares a weight."""

    def __init__(self, bags: list[Bag]) -> None:
        self.bags = bags
        cues = [(bag.group, cue) for bag in bags for cue in bag.cues]
        keys = [list(product((*_family_scopes(cue.family), cue.timing), cue.features)) for _, cue in cues]
        groups: dict[tuple[str, str], set[str]] = defaultdict(set)
        for (group, _), own_keys in zip(cues, keys, strict=True):
            for key in own_keys:
                groups[key].add(group)
        common = (key for key, seen in groups.items() if len(seen) >= LEAST_GROUPS)
        self.columns = {key: column for column, key in enumerate(common)}
        self.scales = np.array(
            [1 if scope in get_args(EventKind) else NARROW_SCALE for scope, _ in self.columns]
        )
        rows = [[self.columns[key] for key in own_keys if key in self.columns] for own_keys in keys]
        indices = np.concatenate(rows, dtype=np.int32)
        layout = self.scales[indices], indices, bounds_of(list(map(len, rows)))
        self.rows = csr_array(layout, shape=(len(rows), len(self.columns)))
        self.bag_of_row = np.repeat(np.arange(len(bags)), [len(bag.cues) for bag in bags])
        self.importance = np.array([bag.weight for bag in bags])

    def cross_validate(self) -> Vector:
        """Each bag's chance, from weights fitted without its page or its written pattern."""
        folds = np.array([zlib.crc32(bag.group.encode()) % FOLDS for bag in self.bags])
        chances = np.zeros(len(self.bags))
        for fold in range(FOLDS):
            surprise = self._surprise(self.rows @ self._fit(self.importance * (folds != fold)))
            chances[folds == fold] = -np.expm1(-surprise)[folds == fold]
        return chances

    def tables(self) -> dict[str, dict[str, float]]:
        """The fitted weights, with all the scopes of a family summed into one table."""
        fitted: dict[str, dict[str, float]] = defaultdict(dict)
        weights = self._fit(self.importance) * self.scales
        for (scope, feature), weight in zip(self.columns, weights.tolist(), strict=True):
            fitted[scope][feature] = weight
        tables = {cue.timing: fitted[cue.timing] for bag in self.bags for cue in bag.cues}
        for family in CUE_FAMILIES:
            shared = [fitted[scope] for scope in _family_scopes(family)]
            tables[family] = {name: sum(table.get(name, 0) for table in shared) for name in shared[0]}
        return tables

    def _surprise(self, scores: Vector) -> Vector:
        """For each bag, -log P(no cue says so)."""
        return np.bincount(self.bag_of_row, np.logaddexp(0, scores)).astype(np.float64) + 1e-12

    def _fit(self, importance: Vector) -> Vector:
        """Noisy-OR logistic regression."""
        is_event = np.array([bag.is_event for bag in self.bags])

        def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
            scores = self.rows @ weights
            surprise = self._surprise(scores)
            chances = -np.expm1(-surprise)
            loss = importance @ np.where(is_event, -np.log(chances), surprise)
            slopes = importance * np.where(is_event, 1 - 1 / chances, 1)
            gradient = self.rows.T @ (slopes[self.bag_of_row] * expit(scores))
            return float(loss + PENALTY * weights @ weights), gradient + 2 * PENALTY * weights

        start = np.zeros(len(self.columns))
        return np.asarray(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6).x)


def _family_scopes(family: str) -> tuple[str, ...]:
    kind = CUE_FAMILIES[family][0]
    return kind, f"{kind}, {'plain' if family in PLAIN_FAMILIES else 'loose'} words", f"{family} family"
