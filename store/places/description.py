"""Chooses a place's name, address, position and attributes from what its mentions say."""

from collections.abc import Mapping
from datetime import date
from operator import attrgetter
from typing import Any, get_args

from pipelines.addresses.records import Address
from pipelines.matching.keys import door_key, street_key
from pipelines.records import GeoPrecision, TimeSlot
from store.places.entries import Entry, address_parts
from store.places.evidence import Evidence, originals
from store.places.naming import best_name, other_names
from store.places.timeline import event_day
from store.places.voting import poll

ATTRIBUTES = ("phone", "opening_hours", "brand", "branch", "website", "category")
NO_POSITION = dict.fromkeys(("lat", "lon", "geo_precision", "geo_source"))
#: With fewer posts than this, a profile of visits would be one person's habit.
FEWEST_VISIT_POSTS = 3
_PRECISIONS: tuple[GeoPrecision, ...] = get_args(GeoPrecision)


def at_present_address(evidence: list[Evidence], entries: Mapping[int, Entry]) -> list[Evidence]:
    """The evidence that does not place a shop where it was before its latest move."""
    moves = [mention for mention in evidence if mention.event == "moved"]
    if not moves:
        return evidence
    vacated = {entries[move.listing_id].origin_key for move in moves}
    # With no dates to go by, the last move is the one to a door that no other has left.
    last = max(
        moves,
        key=lambda move: (event_day(move) or date.min, entries[move.listing_id].door_key not in vacated),
    )
    if any(event_day(move) is None for move in moves):
        last = next(
            (move for move in (last, *moves) if entries[move.listing_id].door_key not in vacated), last
        )
    door = entries[last.listing_id].door_key
    return [mention for mention in evidence if entries[mention.listing_id].door_key == door]


def describe(evidence: list[Evidence], here: list[Evidence], entries: Mapping[int, Entry]) -> dict[str, Any]:
    """The columns that describe a place. Both lists are strongest first."""
    name = best_name(evidence)
    address = _best_address(here, entries)
    door = address.door
    at_door = [one for one in here if entries[one.listing_id].listing.address.door == door]
    source = at_door[0]
    spellings = [one.name for one in evidence]
    spellings += [alias for one in evidence for alias in entries[one.listing_id].listing.aliases]
    return {
        **name_and_address(name, address),
        "aliases": other_names(name, spellings),
        "address_text": source.address_text,
        "former_addresses": _former_addresses(evidence, entries, address),
        **_position(at_door),
        **_attributes(here),
        **_visit_times(evidence),
        "last_published": max((one.published for one in evidence if one.published), default=None),
        "source_url": source.url,
        "excerpt": source.excerpt,
        "fetched_at": source.fetched_at,
        "model_version": source.model_version,
    }


def name_and_address(name: str, address: Address) -> dict[str, Any]:
    return {
        "name": name,
        "address": str(address),
        "door": address.door,
        "address_parts": address_parts(address),
        "county": address.county,
        "district": address.district,
        "floor": address.floor,
        "door_key": door_key(address),
        "street_key": street_key(name, address),
    }


def _best_address(here: list[Evidence], entries: Mapping[int, Entry]) -> Address:
    def address_of(mention: Evidence) -> Address:
        return entries[mention.listing_id].listing.address

    if len(here) == 1:
        return address_of(here[0])
    votes = poll(here, lambda mention: address_of(mention).street_door)
    return max(
        map(address_of, here),
        key=lambda one: (
            bool(one.number),
            votes.get(one.street_door, 0),
            bool(one.county),
            bool(one.district),
            bool(one.floor),
        ),
    )


def _former_addresses(
    evidence: list[Evidence], entries: Mapping[int, Entry], present: Address
) -> list[dict[str, Any]]:
    if not any(mention.event == "moved" for mention in evidence):
        return []
    claims = [entries[mention.listing_id].claim for mention in evidence]
    known = [claim.listing.address for claim in claims] + [claim.former_address for claim in claims]
    distinct: dict[str, Address] = {}
    for address in known:
        if address and not address.may_be_same_door(present):
            distinct.setdefault(address.street_door, address)
    return [address_parts(distinct[door]) for door in sorted(distinct)]


def _position(evidence: list[Evidence]) -> dict[str, Any]:
    located = [(_PRECISIONS.index(one.geo_precision), one) for one in evidence if one.geo_precision]
    if not located:
        return NO_POSITION
    best = min(located, key=lambda pair: pair[0])[1]
    return position_columns(best.lat, best.lon, best.geo_precision, best.geo_source)


def position_columns(
    lat: float | None, lon: float | None, precision: str | None, source: str | None
) -> dict[str, Any]:
    """A district's centre is not a shop's pin."""
    if precision == "district":
        lat = lon = None
    return {"lat": lat, "lon": lon, "geo_precision": precision, "geo_source": source}


def _attributes(evidence: list[Evidence]) -> dict[str, str | None]:
    if len(evidence) == 1:
        return {attribute: getattr(evidence[0], attribute) for attribute in ATTRIBUTES}
    polls = {attribute: poll(evidence, attrgetter(attribute)) for attribute in ATTRIBUTES}
    return {attribute: max(votes, key=votes.__getitem__, default=None) for attribute, votes in polls.items()}


def _visit_times(evidence: list[Evidence]) -> dict[str, Any]:
    """Each post has one vote, shared among the times of day that it mentions."""
    posts = [
        (post.visit_slots or "").split() for post in originals([one for one in evidence if one.visit_slots])
    ]
    if len(posts) < FEWEST_VISIT_POSTS:
        return {"visit_times": None, "visit_posts": len(posts)}
    shares = {
        slot: round(sum(slots.count(slot) / len(slots) for slots in posts) / len(posts), 2)
        for slot in get_args(TimeSlot)
    }
    return {"visit_times": shares, "visit_posts": len(posts)}
