"""Writes places' rows, and logs what a consumer of the verified ones would see change."""

import secrets
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from store.batches import insert_rows, update_rows
from store.places.description import ATTRIBUTES, NO_POSITION
from store.places.identity import PlaceRow
from store.places.search import index_places
from store.schema.places import changes, places

#: A change in any of these is logged. Fetching or mining a page again changes none by itself.
LOGGED_COLUMNS = (
    *("name", "aliases", "address", "confidence", "status", "opened_on", "opened_about"),
    *("former_addresses", "event", "event_date"),
    *("visit_times", "source_url", *NO_POSITION, *ATTRIBUTES),
)
_REDIRECT = (
    places.update().where(places.c.merged_into == bindparam("old")).values(merged_into=bindparam("new"))
)


def publish(
    connection: Connection,
    rows: Mapping[str, PlaceRow],
    stored: Mapping[str, PlaceRow],
    split_from: Mapping[str, str],
    now: datetime,
) -> list[dict[str, Any]]:
    """Store the rows that differ from `stored`, and return the changes that were logged."""
    added: list[PlaceRow] = []
    updated: list[PlaceRow] = []
    log = []
    for place_id, row in rows.items():
        old = stored.get(place_id)
        new = (old or _new_place(place_id, now)) | row
        if new == old:
            continue
        if change := _change(old, new, rows, split_from, stored):
            log.append(change | {"place_id": place_id, "changed_at": now})
        if change or new["state"] != "verified":
            new["updated_at"] = now
        if new["state"] == "verified" and not new["verified_at"]:
            new["verified_at"] = now
        (updated if old else added).append(new)
    insert_rows(connection, places, added)
    _follow_merges(connection, updated, stored)
    update_rows(connection, places, [{"key": row["id"]} | _without_id(row) for row in updated])
    index_places(connection, added + updated, stored)
    _append(connection, log)
    return log


def _new_place(place_id: str, now: datetime) -> PlaceRow:
    return {
        "id": place_id,
        "draw": secrets.randbits(31),
        "created_at": now,
        "updated_at": now,
        "verified_at": None,
    }


def _without_id(row: PlaceRow) -> PlaceRow:
    return {name: value for name, value in row.items() if name != "id"}


def _change(
    old: PlaceRow | None,
    new: PlaceRow,
    rows: Mapping[str, PlaceRow],
    split_from: Mapping[str, str],
    stored: Mapping[str, PlaceRow],
) -> dict[str, Any] | None:
    change: dict[str, Any] = {"other_id": None, "previous": {}}
    if not old or old["state"] != "verified":
        if new["state"] != "verified":
            return None
        parent = split_from.get(new["id"])
        if parent and stored[parent]["state"] == "verified":
            return change | {"kind": "split", "other_id": parent}
        return change | {"kind": "added"}
    if new["state"] != "verified":
        survivor = new["merged_into"]
        if survivor and rows[survivor]["state"] == "verified":
            return change | {"kind": "merged", "other_id": survivor}
        return change | {"kind": "removed"}
    previous = {name: _as_json(old[name]) for name in LOGGED_COLUMNS if old[name] != new[name]}
    return change | {"kind": _kind_of_update(old, new), "previous": previous} if previous else None


def _as_json(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else value


def _kind_of_update(old: PlaceRow, new: PlaceRow) -> str:
    if new["status"] == "closed" != old["status"]:
        return "closed"
    if new["status"] == "moved" and (old["status"] != "moved" or old["door_key"] != new["door_key"]):
        return "moved"
    return "updated"


def _follow_merges(connection: Connection, updated: list[PlaceRow], stored: Mapping[str, PlaceRow]) -> None:
    """Keep every redirect one step long."""
    merges = [
        {"old": row["id"], "new": row["merged_into"]}
        for row in updated
        if row["merged_into"] and not stored[row["id"]]["merged_into"]
    ]
    if merges:
        connection.execute(_REDIRECT, merges)


def _append(connection: Connection, log: list[dict[str, Any]]) -> None:
    if not log:
        return
    # A consumer meets a place before any change that points to it.
    log.sort(key=lambda change: (change["kind"] == "merged", change["place_id"]))
    last = connection.scalar(select(func.max(changes.c.sequence))) or 0
    insert_rows(
        connection, changes, [change | {"sequence": number} for number, change in enumerate(log, last + 1)]
    )
