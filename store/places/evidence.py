"""A place's mentions, and how many independent voices they amount to."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from pipelines.records import EventKind, GeoPrecision
from store.batches import for_keys, has_key
from store.places.sites import voice_of
from store.schema.places import mentions

#: Texts whose fingerprints differ in no more bits than this are one text.
REPOST_BITS = 10
#: Further voices would add nothing, and each is compared with all the others.
MOST_TEXTS = 50
#: A footer can repeat one listing on every page of a site. Only this many of its strongest mentions are
#: read, and as many of its latest events.
MOST_MENTIONS = 100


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


class Loaded(NamedTuple):
    """Both by listing id."""

    evidence: dict[int, list[Evidence]]
    counts: dict[int, int]


_EVIDENCE = select(*(mentions.c[name] for name in Evidence._fields))
_OF_LISTINGS = _EVIDENCE.where(has_key(mentions.c.listing_id))
_COUNTS = (
    select(mentions.c.listing_id, func.count())
    .where(has_key(mentions.c.listing_id))
    .group_by(mentions.c.listing_id)
)


def load_evidence(connection: Connection, listing_ids: Collection[int]) -> Loaded:
    counts = {row[0]: row[1] for row in for_keys(connection, _COUNTS, listing_ids)}
    few = [key for key, count in counts.items() if count <= MOST_MENTIONS]
    rows = list(for_keys(connection, _OF_LISTINGS, few))
    for listing_id in [key for key, count in counts.items() if count > MOST_MENTIONS]:
        own = _EVIDENCE.where(mentions.c.listing_id == listing_id).limit(MOST_MENTIONS)
        strongest = own.where(mentions.c.event.is_(None)).order_by(
            mentions.c.confidence.desc(), mentions.c.url_key.desc()
        )
        latest = mentions.c.published.desc().nulls_last(), mentions.c.url_key
        rows += [
            *connection.execute(strongest),
            *connection.execute(own.where(mentions.c.event.is_not(None)).order_by(*latest)),
        ]
    found = defaultdict(list)
    for row in rows:
        found[row[0]].append(Evidence._make(row))
    return Loaded(found, counts)


def strongest_first(evidence: Iterable[Evidence]) -> list[Evidence]:
    """An order that owes nothing to when the pages arrived. Every tie is settled by it."""
    return sorted(evidence, key=lambda one: (-one.confidence, one.url, one.listing_id, one.address_text))


def originals(evidence: list[Evidence]) -> list[Evidence]:
    """The first mention of each distinct text: a repost, or a page that says it twice, counts once."""
    if len(evidence) < 2:
        return evidence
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
