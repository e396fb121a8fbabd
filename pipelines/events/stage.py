"""The mining stage that gives each pair its event, if the page states one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipelines.events.classifier import CueClassifier, any_of
from pipelines.events.contexts import read_contexts
from pipelines.events.details import Evidence, describe
from pipelines.events.features import cue_features
from pipelines.events.layout import Layout
from pipelines.records import Event, EventKind, PairedPage


class Weighed(NamedTuple):
    """A pair's cues by kind, with the chance that each states an event."""

    layout: Layout
    evidence: dict[EventKind, Evidence]


class EventReader:
    def __init__(self, models: Path | None) -> None:
        self.models, self.classifier = models, CueClassifier.load(models)

    def __call__(self, batch: Sequence[PairedPage]) -> list[list[Event | None]]:
        events: list[list[Event | None]] = [[None] * len(paired.pairs) for paired in batch]
        for (page, pair), (layout, evidence) in self.weigh(batch).items():
            if kind := self._kind(evidence):
                events[page][pair] = describe(layout, evidence, kind, self.models)
        return events

    def weigh(self, batch: Sequence[PairedPage]) -> dict[tuple[int, int], Weighed]:
        """Each pair that has a cue, under the positions of its page and itself."""
        pages = [(page, *read) for page, read in enumerate(map(read_contexts, batch)) if read]
        cues = [(page, layout, *cue) for page, layout, found in pages for cue in cue_features(layout, found)]
        chances = self.classifier.probabilities([reading for *_, reading in cues])
        weighed: dict[tuple[int, int], Weighed] = {}
        for (page, layout, context, _), chance in zip(cues, chances, strict=True):
            evidence = weighed.setdefault((page, context.owner), Weighed(layout, {})).evidence
            evidence.setdefault(context.cue.kind, []).append((chance, context))
        return weighed

    def _kind(self, evidence: dict[EventKind, Evidence]) -> EventKind | None:
        confidences = {kind: any_of(chance for chance, _ in cues) for kind, cues in evidence.items()}
        stated = [kind for kind, chance in confidences.items() if chance >= self.classifier.thresholds[kind]]
        if "moved" in stated:  # A move closes one door and opens another.
            return "moved"
        return max(stated, key=confidences.__getitem__, default=None)
