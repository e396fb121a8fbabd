"""A place's mentions, and how many independent voices they amount to."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from pipelines.records import EventKind, GeoPrecision
from store.places.batches import for_keys, has_key
from store.places.sites import voice_of
from store.schema.places import mentions

#: Texts whose fingerprints differ in no more bits than this are one text.
REPOST_BITS = 10
#: Further voices would add nothing, and each is compared with all the others.
MOST_TEXTS = 200


class Evidence(NamedTuple):
    """A row of `mentions`."""

    listing_id: int
    url: str
    site: str
    name: str
    address_text: str
    confidence: float
    excerpt: str
    published: date | None
    fetched_at: datetime
    model_version: str
    fingerprint: int
    event: EventKind | None
    event_confidence: float | None
    event_sentence: str | None
    event_date: str | None
    event_planned: bool | None
    event_cause: str | None
    lat: float | None
    lon: float | None
    geo_precision: GeoPrecision | None
    geo_source: str | None
    phone: str | None
    opening_hours: str | None
    brand: str | None
    branch: str | None
    website: str | None
    category: str | None
    visit_slots: str | None


_OF_LISTINGS = select(*(mentions.c[name] for name in Evidence._fields)).where(has_key(mentions.c.listing_id))


def load_evidence(connection: Connection, listing_ids: Collection[int]) -> dict[int, list[Evidence]]:
    found = defaultdict(list)
    for row in for_keys(connection, _OF_LISTINGS, listing_ids):
        found[row[0]].append(Evidence._make(row))
    return found


def strongest_first(evidence: Iterable[Evidence]) -> list[Evidence]:
    """An order that owes nothing to when the pages arrived. Every tie is settled by it."""
    return sorted(evidence, key=lambda one: (-one.confidence, one.url, one.listing_id, one.address_text))


def originals(evidence: list[Evidence]) -> list[Evidence]:
    """The first mention of each distinct text: a repost, or a page that says it twice, counts once."""
    kept: list[Evidence] = []
    for mention in evidence:
        if not any(_is_one_text(mention, earlier) for earlier in kept):
            kept.append(mention)
            if len(kept) == MOST_TEXTS:
                break
    return kept


def voices(texts: list[Evidence]) -> list[Evidence]:
    """The first of `originals` from each site, or on a forum from each thread."""
    if len(texts) == 1:
        return texts
    firsts: dict[str, Evidence] = {}
    for mention in texts:
        firsts.setdefault(voice_of(mention.url, mention.site), mention)
    return list(firsts.values())


def _is_one_text(first: Evidence, second: Evidence) -> bool:
    if first.url == second.url:
        return True
    differing = (first.fingerprint ^ second.fingerprint) & (2**64 - 1)
    return bool(first.fingerprint and second.fingerprint) and differing.bit_count() <= REPOST_BITS
