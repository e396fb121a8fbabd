"""Lays a corpus's frames over predicted chunks, for training and for measuring."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipelines.activities.analysis import Analyser
from pipelines.activities.conversion import Frame
from pipelines.activities.corpora import Sentence
from pipelines.activities.records import Chunk
from pipelines.activities.verb_features import around


class Instance(NamedTuple):
    """One verb of a sentence, whether the corpus or the chunker says that it is one."""

    sentence: int
    chunks: list[Chunk]
    verb: int
    frame: Frame

    @property
    def is_candidate(self) -> bool:
        """False where the chunker missed the verb, so that extraction never asks about it."""
        return self.chunks[self.verb].kind == "VP"


def instances_of(sentences: Iterable[Sentence], analyser: Analyser) -> Iterator[Instance]:
    frames_every_verb = analyser.language.frames_every_verb
    for number, sentence in enumerate(sentences):
        chunks = analyser.chunks(sentence.text)
        for index, chunk in enumerate(chunks):
            frame = next(
                (frame for frame in sentence.frames if chunk.start <= frame.verb[0] < chunk.end), None
            )
            if not frame and chunk.kind == "VP" and (frames_every_verb or not sentence.has_verb(chunk)):
                frame = Frame((chunk.start, chunk.end), [], False)
            if frame:
                yield Instance(number, *around(chunks, index), frame)
