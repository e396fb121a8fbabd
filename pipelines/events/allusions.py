"""Finds where a list's running text calls a place by part of its name: 鹿角 or 東區店 for 鹿角咖啡 東區店."""

import re
from collections.abc import Collection

from pipelines.events.cues import Cue
from pipelines.events.word_classes import CLASSES
from pipelines.records import Pair, Span
from pipelines.taiwan.event_words import BRANCH

#: A name's first two Chinese characters, its first Latin word, and its branch.
STEMS = re.compile("[\u3040-\u9fff]{2}"), re.compile("[A-Za-z]{4,}"), BRANCH


class Allusions:
    def __init__(self, pairs: dict[int, Pair]) -> None:
        bearers: dict[str, set[int]] = {}
        for index, pair in pairs.items():
            for name in pair.names:
                for found in filter(None, (stem.search(name) for stem in STEMS)):
                    if found[0] not in CLASSES and found[0] not in pair.address.text:
                        bearers.setdefault(found[0], set()).add(index)
        self._stems = {stem: indices.pop() for stem, indices in bearers.items() if len(indices) == 1}

    def nearest(self, text: str, span: Span, cue: Cue, among: Collection[int]) -> list[int]:
        """The place last alluded to before the cue, or else first after it; none if there is none."""
        passage, at = text[slice(*span)], cue.start - span[0]
        found = [(stem, index) for stem, index in self._stems.items() if stem in passage and index in among]
        found.sort(key=lambda entry: (-passage.rfind(entry[0], 0, at), passage.find(entry[0])))
        return [index for _, index in found[:1]]
