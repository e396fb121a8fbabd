"""The verification job: turns queued listings into places."""

from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from pipelines.settings import MiningSettings
from store.basemap.matching import match_changed_places
from store.batches import for_keys, has_key, insert_rows, update_rows
from store.database import lock
from store.days import taiwan_day
from store.places.description import position_columns
from store.places.entries import PLACES_LOCK
from store.places.evidence import load_evidence
from store.places.grouping import Grouping
from store.places.identity import Identities, PlaceRow, assign_ids
from store.places.neighbourhood import ENTRIES, Neighbourhood
from store.places.publishing import publish
from store.places.summary import NO_EVIDENCE, Summariser
from store.schema.places import address_points, duplicates, listings, places
from store.verification_queue import IS_QUEUED

_PLACES = select(places).where(has_key(places.c.id))
_POINTS = select(address_points).where(has_key(address_points.c.door))


class Resolved(NamedTuple):
    #: How many listings left the queue.
    listings: int
    #: How many changes of each kind were logged.
    changes: Counter[str]


def requeue_places(connection: Connection, which: ColumnElement[bool], now: datetime) -> None:
    """Have the places that meet a condition worked out again."""
    lock(connection, PLACES_LOCK)
    is_theirs = listings.c.place_id.in_(select(places.c.id).where(which))
    connection.execute(listings.update().where(is_theirs, ~IS_QUEUED).values(queued_at=now))


def resolve_pending(
    connection: Connection, settings: MiningSettings, now: datetime, limit: int = 1000
) -> Resolved:
    """Resolve the `limit` listings that have waited longest, and any others that they touch."""
    lock(connection, PLACES_LOCK)
    oldest = ENTRIES.where(IS_QUEUED).order_by(listings.c.queued_at).limit(limit)
    if not (seeds := connection.execute(oldest).all()):
        requeue_places(connection, places.c.due_on <= taiwan_day(now), now)
        seeds = connection.execute(oldest).all()
    return _resolve(connection, Neighbourhood(connection, seeds), settings, now)


def resolve_now(
    connection: Connection, listing_ids: set[int], settings: MiningSettings, now: datetime
) -> Resolved:
    """Resolve these listings ahead of the queue."""
    lock(connection, PLACES_LOCK)
    seeds = for_keys(connection, ENTRIES.where(has_key(listings.c.id)), listing_ids)
    return _resolve(connection, Neighbourhood(connection, seeds), settings, now)


def _resolve(
    connection: Connection, around: Neighbourhood, settings: MiningSettings, now: datetime
) -> Resolved:
    grouping = Grouping(around, settings.models)
    place_ids = {
        one for entry in around.entries.values() for one in (entry.place_id, entry.former_place_id) if one
    }
    stored = {row.id: row._asdict() for row in for_keys(connection, _PLACES, place_ids)}
    identities = assign_ids(grouping.groups, stored, now)

    evidence = load_evidence(connection, grouping.group_of)
    summariser = Summariser(around, grouping, evidence, settings.threshold, taiwan_day(now))
    rows = {
        place_id: summariser.summarise(group, stored.get(place_id))
        for group, place_id in identities.id_of.items()
    }
    _pin_to_address_points(connection, rows)
    for place_id, survivor in identities.retired.items():
        if survivor or stored[place_id]["state"] != "merged":
            state = "merged" if survivor else "removed"
            rows[place_id] = NO_EVIDENCE | {"state": state, "merged_into": survivor, "verdict": None}

    log = publish(connection, rows, stored, identities.split_from, now)
    match_changed_places(connection, log, rows, settings.models)
    changes = Counter(change["kind"] for change in log)
    _replace_duplicates(connection, grouping, identities, rows, place_ids)
    _settle_listings(connection, around, grouping, identities)
    return Resolved(sum(entry.is_queued for entry in around.entries.values()), changes)


def _pin_to_address_points(connection: Connection, rows: dict[str, PlaceRow]) -> None:
    doors = {row["door"] for row in rows.values()}
    points = {door: (lat, lon) for door, lat, lon in for_keys(connection, _POINTS, doors)}
    for row in rows.values():
        if row["door"] in points and row["geo_source"] != "reviewer":
            row |= position_columns(*points[row["door"]], "house", "address_points")


def _replace_duplicates(
    connection: Connection,
    grouping: Grouping,
    identities: Identities,
    rows: dict[str, PlaceRow],
    old_ids: set[str],
) -> None:
    for column in (duplicates.c.place_id, duplicates.c.other_id):
        for_keys(connection, duplicates.delete().where(has_key(column)), old_ids)
    pairs: dict[tuple[str, ...], dict[str, Any]] = {}
    for one, other, score in sorted(grouping.possible_duplicates(), key=lambda doubt: doubt[2]):
        first, second = sorted((identities.id_of[one], identities.id_of[other]))
        if {rows[first]["state"], rows[second]["state"]} <= {"verified", "doubtful"}:
            pairs[first, second] = {"place_id": first, "other_id": second, "score": round(score, 3)}
    insert_rows(connection, duplicates, list(pairs.values()))


def _settle_listings(
    connection: Connection, around: Neighbourhood, grouping: Grouping, identities: Identities
) -> None:
    rows = []
    for entry in around.entries.values():
        place_id, former = identities.listing_ids(entry, grouping.group_of.get(entry.id))
        if entry.is_queued or (place_id, former) != (entry.place_id, entry.former_place_id):
            rows.append({"key": entry.id, "place_id": place_id, "former_place_id": former, "queued_at": None})
    update_rows(connection, listings, rows)
