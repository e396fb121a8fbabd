"""Finds the name, the address and the event in a piece of evidence."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from pipelines.addresses.spelling import fold


class Piece(NamedTuple):
    #: `name`, `address`, `event`, or None for the text around them.
    kind: str | None
    text: str


def marked_passages(mention: Mapping[str, Any]) -> list[list[Piece]]:
    """The excerpt and, if it lies outside the excerpt, the sentence that tells of the event."""
    excerpt, sentence = mention["excerpt"], mention["event_sentence"]
    # Each paints over those before it, since the event's sentence may hold the name.
    phrases = {"event": sentence, "name": mention["name"], "address": mention["address_text"]}
    passages = [excerpt, sentence] if sentence and not _spans(sentence, excerpt) else [excerpt]
    return [_mark(re.sub(r"\n\s+", "\n", passage), phrases) for passage in passages]


def _mark(text: str, phrases: Mapping[str, str | None]) -> list[Piece]:
    kinds: list[str | None] = [None] * len(text)
    for kind, phrase in phrases.items():
        for start, end in _spans(phrase or "", text):
            kinds[start:end] = [kind] * (end - start)
    runs = groupby(zip(kinds, text, strict=True), key=lambda painted: painted[0])
    return [Piece(kind, "".join(character for _, character in run)) for kind, run in runs]


def _spans(phrase: str, text: str) -> list[tuple[int, int]]:
    """A stored phrase may differ from the page's in width, case and spacing, or else in punctuation."""
    for ignored, between in ((r"\s", r"\s*+"), (r"\W", r"\W{0,3}+")):
        pattern = between.join(map(re.escape, re.sub(ignored, "", fold(phrase))))
        if pattern and (spans := [hit.span() for hit in re.finditer(pattern, fold(text), re.IGNORECASE)]):
            return spans
    return []
