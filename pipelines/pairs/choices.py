"""Picks the name to publish for each door, from the verifier's confidence in each option."""

from itertools import groupby
from typing import NamedTuple

from pipelines.pairs.shortlist import Option

#: Below this a door is better left unnamed.
NAMEABLE = 0.05
ALIAS = 0.6
#: A longer form of the surest name replaces it when it is at most this much less sure.
FULLER_MARGIN = 0.03
SECOND_TENANT = 0.9


class Choice(NamedTuple):
    name: Option
    confidence: float
    aliases: list[Option]


def choose(options: list[Option], confidences: list[float]) -> list[Choice]:
    """A choice for each door that has a name; several where a list gives one address for several shops."""
    choices = []
    for _, of_door in groupby(zip(confidences, options, strict=True), key=lambda rated: rated[1].door):
        waiting, floor = sorted(of_door, reverse=True), NAMEABLE
        while waiting and waiting[0][0] >= floor:
            choice = _surest(waiting)
            choices.append(choice)
            for taken in (choice.name, *choice.aliases):
                waiting = [rated for rated in waiting if not _competes(rated[1], taken)]
            floor = SECOND_TENANT
    return choices


def _surest(rated: list[tuple[float, Option]]) -> Choice:
    top, best = rated[0]
    fuller = [
        (sure, option) for sure, option in rated if best.key in option.key and sure >= top - FULLER_MARGIN
    ]
    confidence, name = max(fuller, key=lambda entry: len(entry[1].key))
    aliases = [
        option
        for sure, option in rated
        if option is not name and sure >= ALIAS and (option.overlaps(name) or _translates(option, name))
    ]
    return Choice(name, confidence, aliases)


def _translates(one: Option, other: Option) -> bool:
    return one.key.isascii() != other.key.isascii()


def _competes(one: Option, other: Option) -> bool:
    """Only another statement of the address, under a name with nothing in common, can be another shop's."""
    return (
        one.statement == other.statement
        or _translates(one, other)
        or bool(_pairs(one.key) & _pairs(other.key))
    )


def _pairs(key: str) -> set[str]:
    return {key[at : at + 2] for at in range(len(key))}
