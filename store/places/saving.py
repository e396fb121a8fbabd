"""Stores what mining found, in place of what the same pages said before."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from pipelines.addresses.records import Address
from pipelines.matching.keys import digest
from pipelines.matching.listing import Listing
from pipelines.records import Mention, MinedPage
from store.batches import AnyRow, for_keys, has_key, insert_rows
from store.database import lock
from store.places import models
from store.places.entries import PLACES_LOCK, Claim, listing_row, queue_listings
from store.places.sites import site_of
from store.schema.places import evidence, listings, mentions

MOST_ALIASES = 4

_EARLIER = (
    select(
        mentions.c.url_key,
        mentions.c.fetched_at,
        listings.c.id,
        listings.c.door_key,
        listings.c.street_key,
        listings.c.name_key,
        func.coalesce(listings.c.place_id, listings.c.former_place_id).label("place_id"),
    )
    .select_from(evidence)
    .where(has_key(mentions.c.url_key))
)


class FetchedMentions(NamedTuple):
    page: MinedPage
    fetched_at: datetime


def save_pages(
    connection: Connection, pages: Sequence[FetchedMentions], model_version: str, now: datetime
) -> int:
    """Replace these pages' mentions, queue them for `resolve_pending`, and return how many they are."""
    latest = {digest(fetched.page.url): fetched for fetched in pages if not fetched.page.refusal}
    listing_rows, mention_rows = {}, []
    for url_key, (page, fetched_at) in latest.items():
        named = [(mention, mention.name) for mention in page.mentions if mention.name]
        source = {
            "url": page.url,
            "url_key": url_key,
            "fetched_at": fetched_at,
            "model_version": model_version,
        }
        site = named and site_of(page.url)
        for mention, name in named:
            row = listing_row(_claim_of(mention, name))
            listing_rows[row["id"]] = row
            mention_rows.append(_mention_row(mention) | source | {"site": site, "listing_id": row["id"]})

    lock(connection, PLACES_LOCK)
    if earlier := for_keys(connection, _EARLIER, latest):
        _hand_down_ids(earlier, mention_rows, listing_rows)
        for_keys(
            connection, mentions.delete().where(has_key(mentions.c.url_key)), {row.url_key for row in earlier}
        )
        requeue_listings(connection, {row.id for row in earlier} - listing_rows.keys(), now)
    queue_listings(connection, listing_rows.values(), now)
    insert_rows(connection, mentions, mention_rows)
    return len(mention_rows)


def requeue_listings(connection: Connection, listing_ids: Collection[int], now: datetime) -> None:
    waiting = listings.update().where(has_key(listings.c.id), listings.c.queued_at.is_(None))
    for_keys(connection, waiting.values(queued_at=now), listing_ids)


def _hand_down_ids(
    earlier: Sequence[AnyRow], mention_rows: list[dict[str, Any]], listing_rows: dict[int, dict[str, Any]]
) -> None:
    """Offer a new listing the id of the one that it replaces on its page.

    An edited page may show a new tenant, so there the name must begin alike. The same bytes, mined by
    another model, mean the same place if either the door or the name is as it was.
    """
    replaced: defaultdict[tuple[int, int], list[AnyRow]] = defaultdict(list)
    for old in earlier:
        if old.id not in listing_rows:
            for key in (old.door_key, old.street_key, old.name_key):
                replaced[old.url_key, key].append(old)
    for mention in mention_rows if replaced else ():
        new = listing_rows[mention["listing_id"]]
        for key in ("street_key", "door_key", "name_key"):
            olds = replaced.get((mention["url_key"], new[key]), [])
            if len(olds) == 1 and (key == "street_key" or olds[0].fetched_at == mention["fetched_at"]):
                new["former_place_id"] = olds[0].place_id
                break


def _claim_of(mention: Mention, name: str) -> Claim:
    aliases = tuple(sorted(mention.aliases[:MOST_ALIASES]))
    listing = Listing(name, mention.address, aliases, mention.attributes.phone)
    if not mention.event or mention.event.kind != "moved":
        return Claim(listing)
    return Claim(listing, True, _former_address(mention.event.former_address, mention.address))


def _former_address(text: str | None, current: Address) -> Address | None:
    former = models.address_finder(None).parse(text) if text else None
    if not former or not former.number:
        return None
    return former if former.county else former._replace(county=current.county)


def _mention_row(mention: Mention) -> dict[str, Any]:
    event, position, attributes = mention.event, mention.position, mention.attributes
    return {
        "name": mention.name,
        "address": str(mention.address),
        "address_text": mention.address_text,
        "confidence": float(mention.confidence),
        "excerpt": mention.excerpt,
        "published": mention.published,
        # Databases have no unsigned 64-bit integer.
        "fingerprint": (mention.fingerprint + 2**63) % 2**64 - 2**63,
        "event": event and event.kind,
        "event_confidence": event and float(event.confidence),
        "event_sentence": event and event.sentence,
        "event_date": event and event.date,
        "event_planned": event and event.planned,
        "event_cause": event and event.cause,
        "former_address": event and event.former_address,
        "lat": position and position.lat,
        "lon": position and position.lon,
        "geo_precision": position and position.precision,
        "geo_source": position and position.source,
        "phone": attributes.phone,
        "opening_hours": attributes.opening_hours,
        "brand": attributes.brand,
        "branch": attributes.branch,
        "website": attributes.website,
        "category": attributes.category,
        "visit_slots": " ".join(mention.visit_slots) or None,
    }
