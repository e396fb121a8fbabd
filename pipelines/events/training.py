"""Trains the cue classifier, and sets its thresholds by cross-validation."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pipelines.addresses.finder import AddressFinder
from pipelines.events.classifier import CueClassifier, Reading
from pipelines.events.contexts import read_contexts
from pipelines.events.examples import Example, labelled_examples
from pipelines.events.features import cue_features
from pipelines.events.fitting import Bag, Design, Vector
from pipelines.events.written import written_examples
from pipelines.records import EventKind

WRITTEN_WEIGHT = 0.2
#: The cross-validated precision that each threshold must give. A false closing removes a live shop.
WANTED_PRECISION: dict[EventKind, float] = {"opened": 0.88, "closed": 0.98, "moved": 0.85}


def train(data: Path, out: Path) -> dict[str, float]:
    finder = AddressFinder(out)
    real = [example for example in labelled_examples(data, finder) if not example.held_out]
    bags = bags_of(real, 1.0) + bags_of(written_examples(finder), WRITTEN_WEIGHT)
    design = Design(bags)
    chances = design.cross_validate()
    thresholds: dict[EventKind, float] = {}
    figures: dict[str, float] = {}
    for kind in WANTED_PRECISION:
        # Real closings are too few to set a threshold alone.
        chosen = [
            i for i, bag in enumerate(bags) if bag.kind == kind and (bag.weight == 1 or kind == "closed")
        ]
        thresholds[kind], precision, recall = _threshold([bags[i] for i in chosen], chances[chosen], kind)
        figures |= {f"{kind}_precision": precision, f"{kind}_recall": recall}
    CueClassifier(design.tables(), thresholds).save(out)
    return figures


def bags_of(examples: Iterable[Example], weight: float) -> list[Bag]:
    bags: list[Bag] = []
    for example in examples:
        if not (read := read_contexts(example.paired)):
            continue
        grouped: dict[tuple[int, EventKind], list[Reading]] = {}
        for context, reading in cue_features(*read):
            grouped.setdefault((context.owner, context.cue.kind), []).append(reading)
        bags += [
            Bag(cues, kind, example.places[owner]["event"] == kind, weight, example.group)
            for (owner, kind), cues in grouped.items()
            # The new door of a move may fairly be said to open.
            if example.only in (None, kind) and (kind, example.places[owner]["event"]) != ("opened", "moved")
        ]
    return bags


def _threshold(bags: list[Bag], chances: Vector, kind: EventKind) -> tuple[float, float, float]:
    """The lowest threshold from one half up that is precise enough, with its precision and recall."""
    importance = np.array([bag.weight for bag in bags])
    events = importance * [bag.is_event for bag in bags]
    for threshold in np.arange(50, 96) / 100:
        reported = chances >= threshold
        precision = events[reported].sum() / max(importance[reported].sum(), 1e-9)
        if precision >= WANTED_PRECISION[kind]:
            break
    return float(threshold), float(precision), float(events[reported].sum() / max(events.sum(), 1e-9))
