"""Scores cues with a linear model whose weights depend on the cue's family and on how it is dated."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from pipelines.model_files import load_model, save_model
from pipelines.records import EventKind

MODEL = "events"


class Reading(NamedTuple):
    """A cue as the classifier sees it."""

    family: str
    #: The cue's kind, and whether it has a recent date, another or none.
    timing: str
    features: list[str]


@dataclass(frozen=True, slots=True)
class CueClassifier:
    #: Each feature's weight, in a table for each family and one for each timing.
    weights: dict[str, dict[str, float]]
    #: The confidence from which an event of each kind is reported.
    thresholds: dict[EventKind, float]
    _summed: dict[tuple[str, str], dict[str, float]] = field(default_factory=dict, repr=False, compare=False)

    def probability(self, reading: Reading) -> float:
        """The chance that a cue states an event of its kind about its owner."""
        score = sum(filter(None, map(self._table(reading.family, reading.timing).get, reading.features)))
        return 1 / (1 + math.exp(-score))

    def _table(self, family: str, timing: str) -> dict[str, float]:
        """Both tables as one, which halves the look-ups."""
        if (family, timing) not in self._summed:
            first, second = self.weights[family], self.weights.get(timing, {})
            summed = first | {name: first.get(name, 0) + weight for name, weight in second.items()}
            self._summed[family, timing] = summed
        return self._summed[family, timing]

    def save(self, folder: Path) -> None:
        names = sorted({name for weights in self.weights.values() for name in weights})
        table = [[weights.get(name, 0) for name in names] for weights in self.weights.values()]
        header = {"tables": list(self.weights), "features": names, "thresholds": self.thresholds}
        save_model(folder, MODEL, header, weights=np.array(table, np.float16))

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        model = load_model(folder, MODEL)
        names, weights = np.array(model.header["features"], object), {}
        for table, row in zip(model.header["tables"], model.arrays["weights"], strict=True):
            weights[table] = dict(zip(names[row != 0], row[row != 0].tolist(), strict=True))
        return cls(weights, model.header["thresholds"])


def any_of(chances: Iterable[float]) -> float:
    """A place has an event if any one of its cues says so."""
    return 1 - math.prod(1 - chance for chance in chances)
