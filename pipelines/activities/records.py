"""The eight-slot activity, and the analysed sentence that it is read from."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from pipelines.records import Span

Slot = Literal["agent", "activity", "time", "object", "location", "cause", "purpose", "manner"]
SLOTS: tuple[Slot, ...] = get_args(Slot)
REQUIRED_SLOTS = SLOTS[:3]


class Phrase(NamedTuple):
    """Part of a text, with its character offsets."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Activity:
    sentence: Phrase
    language: str
    agent: Phrase
    activity: Phrase
    time: Phrase
    object: Phrase | None = None
    location: Phrase | None = None
    cause: Phrase | None = None
    purpose: Phrase | None = None
    manner: Phrase | None = None


class Filler(NamedTuple):
    """The words that fill a slot. A sentence may fill one slot more than once."""

    slot: Slot
    span: Span


class Chunk(NamedTuple):
    """A phrase with no phrase inside it."""

    start: int
    end: int
    #: NP, VP, PP, AUX, ADJ, ADV or O.
    kind: str
    #: In lower case.
    words: list[str]
    tags: list[str]
    is_time: bool
