"""Tags each sentence of a post: whether it reports an event, and at what time of day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pipelines.errors import KaimuError
from pipelines.records import TimeSlot
from pipelines.timeslots.cues import NO_EVENT, SLOTS, UNKNOWN
from pipelines.timeslots.features import read_batch
from pipelines.timeslots.japanese import japanese
from pipelines.timeslots.languages import Language, LanguageCode, chinese
from pipelines.timeslots.model import TimeSlotModel
from pipelines.timeslots.posts import HAN_OR_KANA, Post, sentence_spans

LANGUAGES = {"zh": chinese, "ja": japanese}
#: A longer post is tagged in pieces of this many sentences, which bounds memory.
LONGEST_POST = 1000
HIRAGANA = re.compile("[ぁ-ゖ]")
#: Taiwanese posts borrow の and the names of Japanese shops, which stay under this share of their letters.
JAPANESE_SHARE = 0.2

Slot = TimeSlot | Literal["unknown"]


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    text: str
    event: bool
    #: Always unknown where there is no event.
    slot: Slot
    #: The chance that `event` and `slot` are both right.
    probability: float


def tag_post(post: Post, language: LanguageCode | None, models: Path | None) -> Iterator[TaggedSentence]:
    """With no `language`, the post's script decides."""
    reader, model = _load(language or _language_by_script(post), models)
    for start in range(0, len(post.sentences), LONGEST_POST):
        piece = Post(post.sentences[start : start + LONGEST_POST], post.posted)
        labels, chances = model.tag(read_batch(reader, [piece]))
        for text, label, chance in zip(piece.sentences, labels.tolist(), chances.tolist(), strict=True):
            slot: Slot = SLOTS[label] if label < UNKNOWN else "unknown"
            yield TaggedSentence(text, label != NO_EVENT, slot, round(chance, 3))


def tag_time_slots(
    text: str, language: LanguageCode | None = None, posted: time | None = None, models: Path | None = None
) -> list[TaggedSentence]:
    """Tag the sentences of one post, given as plain text. `posted` is its local time of publication."""
    encodable = text.encode(errors="replace").decode()
    lines = "\n".join(line.strip() for line in encodable.splitlines())
    sentences = [lines[start:end] for start, end in sentence_spans(lines, 0, len(lines))]
    return list(tag_post(Post(sentences, posted), language, models))


def _language_by_script(post: Post) -> LanguageCode:
    text = "".join(post.sentences)
    return "ja" if len(HIRAGANA.findall(text)) > JAPANESE_SHARE * len(HAN_OR_KANA.findall(text)) else "zh"


@lru_cache(maxsize=4)
def _load(language: LanguageCode, models: Path | None) -> tuple[Language, TimeSlotModel]:
    return language_of(language), TimeSlotModel.load(models, language)


def language_of(code: LanguageCode) -> Language:
    if code not in LANGUAGES:
        raise KaimuError(f"no time-slot model for the language {code!r}: use {' or '.join(LANGUAGES)}")
    return LANGUAGES[code]()
