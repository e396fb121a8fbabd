"""Finds the places that a paragraph names in part: 鹿角巷 for 鹿角巷咖啡 Antler Cafe(東區店)."""

import re

from pipelines.events.word_classes import CLASSES
from pipelines.records import Pair

#: The first Chinese characters of a name, and its first Latin word.
STEMS = re.compile("[\u3040-\u9fff]{2,3}"), re.compile("[a-z]{4,}")


class Allusions:
    def __init__(self, pairs: dict[int, Pair]) -> None:
        self._pairs_of: dict[str, set[int]] = {}
        for index, pair in pairs.items():
            for name in filter(None, (pair.name, *pair.aliases)):
                for found in filter(None, (stem.search(name.lower()) for stem in STEMS)):
                    if found[0] not in CLASSES and found[0][:2] not in pair.address.text:
                        self._pairs_of.setdefault(found[0], set()).add(index)

    def in_text(self, text: str) -> set[int]:
        text = text.lower()
        return {index for stem, pairs in self._pairs_of.items() if stem in text for index in pairs}
