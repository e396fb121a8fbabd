"""Scores cues: a linear model for each family of cue words."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pipelines.model_files import load_model, save_model
from pipelines.records import EventKind

MODEL = "events"


@dataclass(frozen=True, slots=True)
class CueClassifier:
    #: Each feature's weight, by cue family.
    weights: dict[str, dict[str, float]]
    #: The confidence from which an event of each kind is reported.
    thresholds: dict[EventKind, float]

    def probability(self, family: str, features: Iterable[str]) -> float:
        """The chance that a cue states an event of its kind about its owner."""
        score = sum(filter(None, map(self.weights[family].get, features)))
        return 1 / (1 + math.exp(-score))

    def save(self, folder: Path) -> None:
        names = sorted({name for weights in self.weights.values() for name in weights})
        table = [[weights.get(name, 0) for name in names] for weights in self.weights.values()]
        header = {"families": list(self.weights), "features": names, "thresholds": self.thresholds}
        save_model(folder, MODEL, header, weights=np.array(table, np.float16))

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        model = load_model(folder, MODEL)
        names, weights = np.array(model.header["features"], object), {}
        for family, row in zip(model.header["families"], model.arrays["weights"], strict=True):
            weights[family] = dict(zip(names[row != 0], row[row != 0].tolist(), strict=True))
        return cls(weights, model.header["thresholds"])


def any_of(chances: Iterable[float]) -> float:
    """A place has an event if any one of its cues says so."""
    return 1 - math.prod(1 - chance for chance in chances)
