"""The paper's SVM filter: whether a verb, in its sentence, states an activity."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipelines.activities.languages import Language
from pipelines.activities.records import Chunk
from pipelines.activities.tagger import hash_names
from pipelines.activities.verb_features import filter_features, is_statement, subject_of

BUCKETS = 1 << 18
ENTITY_BUCKETS = 1 << 31


def entity_key(chunk: Chunk) -> int:
    """The set of entities is kept as hashes of their head words."""
    return hash_names(chunk.words[-1:], ENTITY_BUCKETS)[0]


@dataclass(frozen=True, slots=True)
class VerbFilter:
    language: Language
    #: The agents of the training activities: the paper's set E.
    entities: Collection[int]
    weights: NDArray[np.float32]

    def is_entity(self, chunk: Chunk) -> bool:
        """No corpus lists every entity, so any proper noun counts as one too."""
        return "NNP" in chunk.tags or entity_key(chunk) in self.entities

    def buckets(self, chunks: list[Chunk], verb: int) -> list[int]:
        return sorted(set(hash_names(filter_features(chunks, verb, self.language, self.is_entity), BUCKETS)))

    def margin(self, chunks: list[Chunk], verb: int) -> float:
        """Above zero for an activity."""
        return float(self.weights[self.buckets(chunks, verb)].sum())

    def passes_rules(self, chunks: list[Chunk], verb: int) -> bool:
        """The paper's baseline: an entity, a time, no copula, and a statement."""
        subject = subject_of(chunks, verb)
        return (
            subject is not None
            and self.is_entity(chunks[subject])
            and any(chunk.is_time for chunk in chunks)
            and chunks[verb].words[0] not in self.language.copulas
            and is_statement(chunks)
        )
