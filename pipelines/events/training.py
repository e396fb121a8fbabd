"""Trains the cue classifier, and sets its thresholds by cross-validation."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pipelines.addresses.finder import AddressFinder
from pipelines.events.classifier import Reading
from pipelines.events.contexts import read_contexts
from pipelines.events.design import Bag, Vector
from pipelines.events.examples import Example, PlaceLabel, labelled_examples
from pipelines.events.features import cue_features
from pipelines.events.fitting import Fitting
from pipelines.events.written import written_examples
from pipelines.records import EventKind

#: What a written page counts for beside a real one.
WRITTEN_WEIGHT = 0.075
#: The cross-validated precision that each threshold must give, with the pairs as labelled. Wrong pairs then
#: cost about three points. A false closing removes a live shop.
WANTED_PRECISION: dict[EventKind, float] = {"opened": 0.88, "closed": 0.96, "moved": 0.88}
#: Cross-validation is repeated with other folds, so that no threshold hangs on how one page fell.
SPLITS = 3
#: The chance that a label which was close to a toss-up is wrong.
DOUBT = 0.35


def train(data: Path, out: Path) -> dict[str, float]:
    finder = AddressFinder(out)
    real = [example for example in labelled_examples(data, finder) if not example.held_out]
    # Mining meets only pages with an address, so the others teach but set no threshold.
    typical = bags_of(example for example in real if example.has_address)
    bags = typical + bags_of(example for example in real if not example.has_address)
    bags += [bag._replace(weight=WRITTEN_WEIGHT) for bag in bags_of(written_examples(finder))]
    fitting = Fitting(bags)
    chances = np.array([fitting.cross_validate(split) for split in range(SPLITS)])
    is_event = np.array([bag.target > 0.5 for bag in bags])
    thresholds: dict[EventKind, float] = {}
    figures: dict[str, float] = {}
    for kind, wanted in WANTED_PRECISION.items():
        # Real closings are too few to set a threshold alone.
        counts = fitting.importance * [
            bag.kind == kind and (at < len(typical) or kind == "closed") for at, bag in enumerate(bags)
        ]
        thresholds[kind], precision, recall = _threshold(chances, counts, counts * is_event, wanted)
        figures |= {f"{kind}_precision": precision, f"{kind}_recall": recall}
    fitting.classifier(thresholds).save(out)
    return figures


def bags_of(examples: Iterable[Example]) -> list[Bag]:
    bags: list[Bag] = []
    for example in examples:
        if not (read := read_contexts(example.paired)):
            continue
        grouped: dict[tuple[int, EventKind], list[Reading]] = {}
        for context, reading in cue_features(*read):
            grouped.setdefault((context.owner, context.cue.kind), []).append(reading)
        bags += [
            Bag(cues, _target(example.places[owner], kind), 1.0, example.group)
            for (owner, kind), cues in grouped.items()
            # The new door of a move may fairly be said to open.
            if example.only in (None, kind) and (kind, example.places[owner]["event"]) != ("opened", "moved")
        ]
    return bags


def _target(place: PlaceLabel, kind: EventKind) -> float:
    is_in_doubt = place.get("unsure") and (place["event"] or "opened") == kind
    return abs((place["event"] == kind) - (DOUBT if is_in_doubt else 0.0))


def _threshold(chances: Vector, counts: Vector, events: Vector, wanted: float) -> tuple[float, float, float]:
    """The lowest threshold from one half up that is precise enough, with its precision and recall."""
    for threshold in np.arange(50, 96) / 100:
        reported = (chances >= threshold).mean(axis=0)
        precision = events @ reported / max(counts @ reported, 1e-9)
        if precision >= wanted:
            break
    return float(threshold), float(precision), float(events @ reported / max(events.sum(), 1e-9))
