"""Trains the cue classifier. Labels belong to places, not cues, so it learns which cue earned each."""

import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from pipelines.addresses.finder import AddressFinder
from pipelines.events.classifier import CueClassifier, any_of
from pipelines.events.contexts import read_contexts
from pipelines.events.examples import Example, labelled_examples, written_examples
from pipelines.events.features import cue_features
from pipelines.records import EventKind
from pipelines.taiwan.cue_words import CUE_FAMILIES

Vector = NDArray[np.float64]

FOLDS = 5
#: A feature must occur in this many groups, which also keeps any one page's wording out of the model.
LEAST_GROUPS = 3
PENALTY = 1.0
#: Weights that one family has for itself are held closer to zero than those that its kind shares.
FAMILY_SCALE = 0.5
WRITTEN_WEIGHT = 0.2
#: The cross-validated precision that each threshold must give. A false closing removes a live shop.
WANTED_PRECISION: dict[EventKind, float] = {"opened": 0.88, "closed": 0.97, "moved": 0.8}


class Bag(NamedTuple):
    """The cues of one kind that one place owns, each as its family and features."""

    cues: list[tuple[str, list[str]]]
    kind: EventKind
    is_event: bool
    weight: float
    example: Example


def train(data: Path, out: Path) -> dict[str, float]:
    finder = AddressFinder(out)
    real = [example for example in labelled_examples(data, finder) if example.held_out != "closings"]
    bags = bags_of(real, 1.0) + bags_of(written_examples(finder), WRITTEN_WEIGHT)
    chances = cross_validate(bags)
    thresholds: dict[EventKind, float] = {}
    figures: dict[str, float] = {}
    for kind in get_args(EventKind):
        # Real closings are too few to set a threshold alone.
        chosen = [
            i for i, bag in enumerate(bags) if bag.kind == kind and (bag.weight == 1 or kind == "closed")
        ]
        thresholds[kind], precision, recall = _threshold([bags[i] for i in chosen], chances[chosen], kind)
        figures |= {f"{kind}_precision": precision, f"{kind}_recall": recall}
    CueClassifier(fit(bags), thresholds).save(out)
    return figures


def bags_of(examples: Iterable[Example], weight: float) -> list[Bag]:
    bags: list[Bag] = []
    for example in examples:
        if not (read := read_contexts(example.paired)):
            continue
        grouped: dict[tuple[int, EventKind], list[tuple[str, list[str]]]] = {}
        for context, features in cue_features(*read):
            grouped.setdefault((context.owner, context.cue.kind), []).append((context.cue.family, features))
        bags += [
            Bag(cues, kind, example.places[owner]["event"] == kind, weight, example)
            for (owner, kind), cues in grouped.items()
            # The new door of a move may fairly be said to open.
            if example.only in (None, kind) and (kind, example.places[owner]["event"]) != ("opened", "moved")
        ]
    return bags


def cross_validate(bags: list[Bag]) -> Vector:
    """Each bag's chance, from a model that saw nothing of its page or of its written pattern."""
    folds = [zlib.crc32(bag.example.group.encode()) % FOLDS for bag in bags]
    chances = np.zeros(len(bags))
    for fold in range(FOLDS):
        classifier = CueClassifier(
            fit([bag for bag, own in zip(bags, folds, strict=True) if own != fold]), {}
        )
        for index in np.flatnonzero(np.equal(folds, fold)):
            chances[index] = any_of(classifier.probability(*cue) for cue in bags[index].cues)
    return chances


def fit(bags: list[Bag]) -> dict[str, dict[str, float]]:
    columns = _columns(bags)
    indices, bounds = [], [0]
    for bag in bags:
        for family, features in bag.cues:
            keys = ((scope, feature) for scope in (bag.kind, f"{family} family") for feature in features)
            indices += [columns[key] for key in keys if key in columns]
            bounds.append(len(indices))
    scales = np.array([FAMILY_SCALE if scope.endswith("family") else 1 for scope, _ in columns])
    rows = csr_array((scales[indices], indices, bounds), shape=(len(bounds) - 1, len(columns)))
    fitted = _noisy_or_regression(rows, bags) * scales
    weights: dict[str, Counter[str]] = {family: Counter() for family in CUE_FAMILIES}
    for (scope, feature), weight in zip(columns, fitted.tolist(), strict=True):
        for family, (kind, _) in CUE_FAMILIES.items():
            if scope in (kind, f"{family} family"):
                weights[family][feature] += weight
    return {family: dict(table) for family, table in weights.items()}


def _columns(bags: list[Bag]) -> dict[tuple[str, str], int]:
    groups: dict[tuple[str, str], set[str]] = {}
    for bag in bags:
        for family, features in bag.cues:
            for scope in (bag.kind, f"{family} family"):
                for feature in features:
                    groups.setdefault((scope, feature), set()).add(bag.example.group)
    common = [key for key, seen in groups.items() if len(seen) >= LEAST_GROUPS]
    return {key: column for column, key in enumerate(common)}


def _noisy_or_regression(rows: csr_array, bags: list[Bag]) -> Vector:
    bag_of_row = np.repeat(np.arange(len(bags)), [len(bag.cues) for bag in bags])
    is_event, importance = np.array([bag.is_event for bag in bags]), np.array([bag.weight for bag in bags])

    def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
        scores = rows @ weights
        surprise = np.bincount(bag_of_row, np.logaddexp(0, scores)) + 1e-12  # -log P(no cue says so)
        chances = -np.expm1(-surprise)
        loss = importance @ np.where(is_event, -np.log(chances), surprise)
        slopes = importance * np.where(is_event, 1 - 1 / chances, 1)
        gradient = rows.T @ (slopes[bag_of_row] * expit(scores))
        return loss + PENALTY * weights @ weights, gradient + 2 * PENALTY * weights

    start = np.zeros(rows.shape[1])
    return np.asarray(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6).x)


def _threshold(bags: list[Bag], chances: Vector, kind: EventKind) -> tuple[float, float, float]:
    """The lowest threshold from one half up that is precise enough, with its precision and recall."""
    importance = np.array([bag.weight for bag in bags])
    events = importance * [bag.is_event for bag in bags]
    for threshold in np.arange(50, 96, 5) / 100:
        reported = chances >= threshold
        precision = events[reported].sum() / max(importance[reported].sum(), 1e-9)
        if precision >= WANTED_PRECISION[kind]:
            break
    return float(threshold), float(precision), float(events[reported].sum() / max(events.sum(), 1e-9))
