"""Scores cues with a linear model over named features and the n-grams of the words around them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.grams import Views, hash_grams
from pipelines.model_files import load_model, save_model
from pipelines.records import EventKind
from pipelines.taiwan.cue_words import CUE_FAMILIES

MODEL = "event_cues"


class Reading(NamedTuple):
    """A cue as the classifier sees it."""

    family: str
    #: Whether it has a recent date, another or none.
    when: str
    features: list[str]
    views: Views

    @property
    def kind(self) -> EventKind:
        return CUE_FAMILIES[self.family][0]

    @property
    def timing(self) -> str:
        return f"{self.kind}, {self.when}"


@dataclass(frozen=True, slots=True)
class CueClassifier:
    #: Each named feature's weight, in a table for each family and one for each timing.
    weights: dict[str, dict[str, float]]
    gram_weights: dict[EventKind, NDArray[np.float32]]
    #: The confidence from which an event of each kind is reported.
    thresholds: dict[EventKind, float]

    def probabilities(self, readings: Sequence[Reading]) -> list[float]:
        """The chance that each cue states an event of its kind about its owner."""
        scores = np.array(list(map(self._named_score, readings)), float)
        kinds = [cue.kind for cue in readings]
        for kind in set(kinds):
            rows = [row for row, own in enumerate(kinds) if own == kind]
            scores[rows] += hash_grams([readings[row].views for row in rows]).scores(self.gram_weights[kind])
        return [1 / (1 + math.exp(-score)) for score in scores.tolist()]

    def _named_score(self, cue: Reading) -> float:
        tables = self.weights[cue.family], self.weights.get(cue.timing, {})
        return sum(sum(filter(None, map(table.get, cue.features))) for table in tables)

    def save(self, folder: Path) -> None:
        names = sorted({name for weights in self.weights.values() for name in weights})
        table = [[weights.get(name, 0) for name in names] for weights in self.weights.values()]
        header = {"tables": list(self.weights), "features": names, "thresholds": self.thresholds}
        grams = {str(kind): weights.astype(np.float16) for kind, weights in self.gram_weights.items()}
        save_model(folder, MODEL, header, weights=np.array(table, np.float16), **grams)

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        model = load_model(folder, MODEL)
        names, weights = np.array(model.header["features"], object), {}
        for table, row in zip(model.header["tables"], model.arrays["weights"], strict=True):
            weights[table] = dict(zip(names[row != 0], row[row != 0].tolist(), strict=True))
        thresholds = model.header["thresholds"]
        return cls(weights, {kind: model.arrays[kind].astype(np.float32) for kind in thresholds}, thresholds)


def any_of(chances: Iterable[float]) -> float:
    """A place has an event if any one of its cues says so."""
    return 1 - math.prod(1 - chance for chance in chances)
