"""Listings as the store keeps them: their content, their keys and their place in the queue."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, func

from pipelines.addresses.records import Address
from pipelines.matching.keys import digest, door_key, name_key, street_key
from pipelines.matching.listing import Listing
from store.batches import for_rows
from store.database import upsert
from store.schema.base import storable
from store.schema.places import listings

#: The lock that every writer of the place tables holds.
PLACES_LOCK = "places"


class Claim(NamedTuple):
    """All that a mention says about which place it means."""

    listing: Listing
    has_moved: bool = False
    former_address: Address | None = None


@dataclass(slots=True, eq=False)
class Entry:
    """A row of `listings`."""

    claim: Claim
    id: int
    content: str
    door_key: int
    street_key: int
    name_key: int
    #: For a shop that has moved: its former door's key or, where that is not stated, its name's.
    origin_key: int | None
    place_id: str | None
    former_place_id: str | None
    is_queued: bool
    #: A mention or a decision still refers to it.
    is_live: bool

    @property
    def listing(self) -> Listing:
        return self.claim.listing


def address_parts(address: Address) -> dict[str, Any]:
    return {
        part: list(value) if isinstance(value, tuple) else value
        for part, value in zip(address._fields, address, strict=True)
        if value
    }


def address_from(parts: dict[str, Any]) -> Address:
    address = Address(**parts)
    return address._replace(other_numbers=tuple(address.other_numbers)) if address.other_numbers else address


@lru_cache(maxsize=1 << 14)
def read_claim(content: str) -> Claim:
    name, address, aliases, phone, has_moved, former = orjson.loads(content)
    listing = Listing(name, address_from(address), tuple(aliases), phone)
    return Claim(listing, has_moved, former and address_from(former))


def listing_row(claim: Claim) -> dict[str, Any]:
    (name, address, aliases, phone), has_moved, former = claim
    name, aliases = storable(name), tuple(map(storable, aliases))
    parts = [name, address_parts(address), aliases, phone, has_moved, former and address_parts(former)]
    content, own_name_key = orjson.dumps(parts).decode(), name_key(name, address)
    return {
        "id": digest(content),
        "content": content,
        "door_key": door_key(address),
        "street_key": street_key(name, address),
        "name_key": own_name_key,
        "origin_key": (door_key(former) if former else own_name_key) if has_moved else None,
        "former_place_id": None,
    }


def queue_listings(connection: Connection, rows: Iterable[dict[str, Any]], now: datetime) -> None:
    """Add the listings that are new, and queue all of them."""
    if queued := [row | {"queued_at": now} for row in rows]:
        insert = upsert(connection, listings)
        kept = {"queued_at": func.coalesce(listings.c.queued_at, insert.excluded.queued_at)}
        for_rows(connection, insert.on_conflict_do_update(index_elements=["id"], set_=kept), queued)
