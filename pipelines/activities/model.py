"""One language's taggers, filter and extended CRF, kept in one model file."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from pipelines.activities.analysis import Analyser
from pipelines.activities.extended_crf import ExtendedCrf, SlotCounts, Thresholds
from pipelines.activities.languages import Language
from pipelines.activities.records import Chunk, Filler
from pipelines.activities.tagger import Tagger
from pipelines.activities.verb_features import around, slot_rows
from pipelines.activities.verb_filter import VerbFilter
from pipelines.model_files import load_model, save_model

PAPER_THRESHOLDS = Thresholds()


@dataclass(frozen=True, slots=True)
class ActivityModel:
    analyser: Analyser
    verb_filter: VerbFilter
    crf: ExtendedCrf

    def fillers(
        self, chunks: list[Chunk], verb: int, thresholds: Thresholds | None = PAPER_THRESHOLDS
    ) -> list[Filler]:
        """The slots of the verb that is chunk number `verb`."""
        chunks, verb = around(chunks, verb)
        return self.crf.fill(chunks, slot_rows(chunks, verb, self.analyser.language), thresholds)

    def save(self, folder: Path) -> None:
        analyser = self.analyser
        save_model(
            folder,
            f"activities_{analyser.language.code}",
            {},
            **(analyser.segmenter.to_arrays("words") if analyser.segmenter else {}),
            **analyser.word_tagger.to_arrays("tags"),
            **analyser.chunker.to_arrays("chunks"),
            **self.crf.tagger.to_arrays("slots"),
            **asdict(self.crf.counts),
            entities=np.array(sorted(self.verb_filter.entities), np.uint32),
            filter=self.verb_filter.weights,
        )

    @classmethod
    def load(cls, folder: Path | None, language: Language) -> Self:
        model = load_model(folder, f"activities_{language.code}")
        segmenter = None if language.has_spaces else Tagger.load(model, "words")
        counts = SlotCounts(*(model.arrays[part.name] for part in fields(SlotCounts)))
        return cls(
            Analyser(language, segmenter, Tagger.load(model, "tags"), Tagger.load(model, "chunks")),
            VerbFilter(language, frozenset(model.arrays["entities"].tolist()), model.arrays["filter"]),
            ExtendedCrf(Tagger.load(model, "slots"), counts),
        )
