"""Settles what a place's mentions disagree on."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import date
from typing import TypeVar

from store.places.evidence import Evidence, originals, voices

#: Names, hours and phones change, so a mention's say in them halves with each such span of age.
HALF_LIFE_DAYS = 730
Value = TypeVar("Value", bound=Hashable)


def poll(evidence: list[Evidence], value_of: Callable[[Evidence], Value | None]) -> dict[Value, float]:
    """Each independent voice backs a value by its confidence, and less the older it is."""
    backers = defaultdict(list)
    for mention in evidence:
        if value := value_of(mention):
            backers[value].append(mention)
    if len(backers) < 2:
        return dict.fromkeys(backers, 1.0)
    days = [mention.published for mention in evidence if mention.published] or [date.min]
    oldest, newest = min(days), max(days)

    def vote(mention: Evidence) -> float:
        return mention.confidence * math.pow(
            0.5, (newest - (mention.published or oldest)).days / HALF_LIFE_DAYS
        )

    return {value: sum(map(vote, voices(originals(own)))) for value, own in backers.items()}
