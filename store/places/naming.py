"""Chooses a place's name and aliases from its spellings."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from pipelines.matching.names import parse_name, words_of
from pipelines.taiwan.trade_words import VENUES
from store.places.evidence import Evidence
from store.places.voting import poll

MOST_ALIASES = 8


def other_names(name: str, spellings: Iterable[str]) -> list[str]:
    """The spellings that differ from `name`, and from each other, in more than case and punctuation."""
    distinct = {parse_name(name).whole: name}
    for spelling in spellings:
        distinct.setdefault(parse_name(spelling).whole, spelling)
    return sorted(list(distinct.values())[1 : MOST_ALIASES + 1])


def best_name(evidence: list[Evidence]) -> str:
    """The best attested name, where each also gains from the longer and shorter ones that bear it out."""
    if len(evidence) == 1:
        return evidence[0].name
    spellings = {parse_name(mention.name).whole: mention.name for mention in reversed(evidence)}
    polled = Counter(poll(evidence, lambda mention: spellings[parse_name(mention.name).whole]))
    votes = dict(polled.most_common(MOST_ALIASES))

    def standing(name: str) -> float:
        backing = sum(vote for other, vote in votes.items() if _bears_out(other, name))
        return votes[name] + min(backing, votes[name]) / 2

    return max(votes, key=standing)


def _bears_out(other: str, name: str) -> bool:
    if _completes(name, other):
        return True
    # Words set apart after a whole name are mostly a slogan or a dish, unless that name is a venue's.
    whole, starts = parse_name(name).whole, list(accumulate(words_of(other)))[:-1]
    return whole in starts and not _completes(other, name) and not whole.endswith(tuple(VENUES.split()))


def _completes(fuller: str, shorter: str) -> bool:
    """Whether a name adds a branch, a trade or the other language."""
    full, short = parse_name(fuller), parse_name(shorter)
    return short.whole != full.whole and short.whole in full.whole and short.han in ("", full.han)
