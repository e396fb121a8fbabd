"""The mining stage that gives each pair its event, if the page states one."""

from collections.abc import Sequence
from pathlib import Path

from pipelines.events.classifier import CueClassifier, any_of
from pipelines.events.contexts import Context, read_contexts
from pipelines.events.details import Evidence, describe
from pipelines.events.features import cue_features
from pipelines.events.owners import Owners
from pipelines.records import Event, EventKind, PairedPage


class EventReader:
    def __init__(self, models: Path | None) -> None:
        self.models, self.classifier = models, CueClassifier.load(models)

    def __call__(self, batch: Sequence[PairedPage]) -> list[list[Event | None]]:
        return [self._read(paired) for paired in batch]

    def _read(self, paired: PairedPage) -> list[Event | None]:
        events: list[Event | None] = [None] * len(paired.pairs)
        if read := read_contexts(paired):
            owners, contexts = read
            for owner, evidence in self.weigh(owners, contexts).items():
                if kind := self._kind(evidence):
                    events[owner] = describe(owners, evidence, kind, self.models)
        return events

    def weigh(self, owners: Owners, contexts: list[Context]) -> dict[int, dict[EventKind, Evidence]]:
        """Each pair's cues by kind, with the chance that each states an event."""
        weighed: dict[int, dict[EventKind, Evidence]] = {}
        for context, reading in cue_features(owners, contexts):
            chance = self.classifier.probability(reading)
            weighed.setdefault(context.owner, {}).setdefault(context.cue.kind, []).append((chance, context))
        return weighed

    def _kind(self, evidence: dict[EventKind, Evidence]) -> EventKind | None:
        confidences = {kind: any_of(chance for chance, _ in cues) for kind, cues in evidence.items()}
        stated = [kind for kind, chance in confidences.items() if chance >= self.classifier.thresholds[kind]]
        if "moved" in stated:  # A move closes one door and opens another.
            return "moved"
        return max(stated, key=confidences.__getitem__, default=None)
