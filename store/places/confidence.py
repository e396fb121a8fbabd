"""How likely a place is to be right, from all its evidence."""

from collections.abc import Iterable
from math import exp, log, log1p
from typing import NamedTuple

from store.places.evidence import Evidence, originals, voices

#: Pages further apart than this may each be right about a different tenant.
SAME_TENANCY_DAYS = 365
_CERTAIN = 0.999


class Support(NamedTuple):
    """What moves a place's log odds away from those of its strongest mention."""

    other_voices: float
    same_voices: float
    rivals: float


#: Two independent pages at 0.6 make 0.79. A rival says little: most are neighbours or earlier tenants.
WEIGHTS = Support(other_voices=2.0, same_voices=0.3, rivals=-0.5)


def weigh(evidence: list[Evidence], rivals: Iterable[list[Evidence]]) -> Support:
    """`evidence` is strongest first. `rivals` hold the evidence for other names at the same address."""
    texts = originals(evidence)
    own = _mass(voices(texts))
    against = max(
        (_mass(voices(originals(_contradicting(rival, evidence)))) for rival in rivals if rival), default=0.0
    )
    return Support(
        other_voices=log1p(own - texts[0].confidence),
        same_voices=min(_mass(texts) - own, 1.0),
        rivals=against and against / (own + against),
    )


def place_confidence(strongest: float, support: Support) -> float:
    """One mention with no rival keeps the confidence of its page, which is calibrated already."""
    shift = sum(weight * amount for weight, amount in zip(WEIGHTS, support, strict=True))
    if not shift:
        return strongest
    return 1 / (1 + exp(-_log_odds(strongest) - shift))


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _CERTAIN), _CERTAIN)
    return log(bounded / (1 - bounded))


def usefulness(confidence: float, threshold: float, has_news: bool) -> float:
    """Settling a doubt gains most where the place is probably right, and is new, closed or moved."""
    return round(confidence / threshold * (1.0 if has_news else 0.5), 4) if confidence < threshold else 0.0


def _mass(evidence: list[Evidence]) -> float:
    return sum(mention.confidence for mention in evidence)


def _contradicting(rival: list[Evidence], own: list[Evidence]) -> list[Evidence]:
    """Two names agree with one address if a page lists both, or if one shop followed the other."""
    if any(mention.event for mention in (*own, *rival)) or {one.url for one in own} & {
        one.url for one in rival
    }:
        return []
    days = [mention.published.toordinal() for mention in own if mention.published]
    if not days:
        return rival
    first, last = min(days) - SAME_TENANCY_DAYS, max(days) + SAME_TENANCY_DAYS
    return [one for one in rival if not one.published or first <= one.published.toordinal() <= last]
