"""Tags each sentence of a post: whether it reports an event, and at what time of day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import time
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal

from pipelines.errors import KaimuError
from pipelines.records import TimeSlot
from pipelines.timeslots.cues import NO_EVENT, SLOTS, UNKNOWN
from pipelines.timeslots.features import read_batch
from pipelines.timeslots.japanese import japanese
from pipelines.timeslots.languages import Language, LanguageCode, chinese
from pipelines.timeslots.model import TimeSlotModel
from pipelines.timeslots.posts import Post, sentence_spans

LANGUAGES = {"zh": chinese, "ja": japanese}
#: A longer post is tagged in pieces of this many sentences, which bounds memory.
LONGEST_POST = 1000


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    text: str
    event: bool
    #: Always unknown where there is no event.
    slot: TimeSlot | Literal["unknown"]
    #: The chance that `event` and `slot` are both right.
    probability: float


class Tagger:
    def __init__(self, language: LanguageCode, models: Path | None) -> None:
        self._language = language_of(language)
        self._model = TimeSlotModel.load(models, language)

    def __call__(self, posts: Sequence[Post]) -> list[list[TaggedSentence]]:
        tagged = (sentence for batch in _batches(posts) for sentence in self._tag(batch))
        return [list(islice(tagged, len(post.sentences))) for post in posts]

    def _tag(self, posts: list[Post]) -> Iterator[TaggedSentence]:
        labels, chances = self._model.tag(read_batch(self._language, posts))
        texts = (text for post in posts for text in post.sentences)
        for text, label, chance in zip(texts, labels.tolist(), chances.round(3).tolist(), strict=True):
            yield TaggedSentence(
                text, label != NO_EVENT, SLOTS[label] if label < UNKNOWN else "unknown", chance
            )


def _batches(posts: Sequence[Post]) -> Iterator[list[Post]]:
    batch: list[Post] = []
    size = 0
    for post in posts:
        for start in range(0, len(post.sentences), LONGEST_POST):
            batch.append(Post(post.sentences[start : start + LONGEST_POST], post.posted))
            size += len(batch[-1].sentences)
            if size >= LONGEST_POST:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def tag_time_slots(
    text: str, language: LanguageCode = "zh", posted: time | None = None, models: Path | None = None
) -> list[TaggedSentence]:
    """Tag the sentences of one post, given as plain text. `posted` is its local time of publication."""
    encodable = text.encode(errors="replace").decode()
    lines = "\n".join(line.strip() for line in encodable.splitlines())
    sentences = [lines[start:end] for start, end in sentence_spans(lines, 0, len(lines))]
    return _tagger(language, models)([Post(sentences, posted)])[0]


@lru_cache(maxsize=4)
def _tagger(language: LanguageCode, models: Path | None) -> Tagger:
    return Tagger(language, models)


def language_of(code: LanguageCode) -> Language:
    if code not in LANGUAGES:
        raise KaimuError(f"no time-slot model for the language {code!r}: use {' or '.join(LANGUAGES)}")
    return LANGUAGES[code]()
