"""Keeps `base_matches` true: for places as they are written, and for all of them after an import."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from store.basemap.candidates import PLACE_COLUMNS, Candidate, at_their_doors, elsewhere, sites_of
from store.batches import for_keys, has_key, insert_rows
from store.places.identity import PlaceRow
from store.places.models import matcher
from store.schema.basemap import base_matches, base_places
from store.schema.places import places

_BATCH_PLACES = 1000
_MATCHED_ON = {"address", *PLACE_COLUMNS}
_ANY_ROW = select(base_places.c.id).limit(1)
_VERIFIED = select(*places.c[PLACE_COLUMNS]).where(places.c.state == "verified")
_UNMATCH = base_matches.delete().where(has_key(base_matches.c.place_id))


def match_changed_places(
    connection: Connection, log: Iterable[dict[str, Any]], rows: Mapping[str, PlaceRow], models: Path | None
) -> None:
    """The caller holds the places' lock. A place that is no longer verified keeps its match, for the feed."""
    changed = [
        change["place_id"]
        for change in log
        if rows[change["place_id"]]["state"] == "verified"
        and (change["kind"] != "updated" or not _MATCHED_ON.isdisjoint(change["previous"]))
    ]
    if changed and connection.scalar(_ANY_ROW) is not None:
        _match(connection, [rows[place_id] | {"id": place_id} for place_id in changed], models)


def match_all_places(connection: Connection, models: Path | None) -> int:
    """Returns how many are in the base map."""
    known, last_id = 0, ""
    in_order = _VERIFIED.order_by(places.c.id).limit(_BATCH_PLACES)
    while batch := connection.execute(in_order.where(places.c.id > last_id)).all():
        known += _match(connection, [row._asdict() for row in batch], models)
        last_id = batch[-1].id
    return known


def _match(connection: Connection, batch: Sequence[PlaceRow], models: Path | None) -> int:
    sites = [site for place in batch for site in sites_of(place, models)]
    passed = _passing(at_their_doors(connection, sites, models), models)
    settled = {one.place_id for one, _ in passed if one.at_door and not one.at_former_address}
    passed += _passing(
        elsewhere(connection, [site for site in sites if site.place_id not in settled], models), models
    )
    # The best comes last. A row at the present door means that the map has followed a move already.
    passed.sort(key=lambda pair: (pair[0].at_door, not pair[0].at_former_address, pair[1], pair[0].base_id))
    best = {
        one.place_id: {"base_id": one.base_id, "score": score, "at_former_address": one.at_former_address}
        for one, score in passed
    }
    for_keys(connection, _UNMATCH, [place["id"] for place in batch])
    insert_rows(connection, base_matches, [{"place_id": place_id} | row for place_id, row in best.items()])
    return len(best)


def _passing(candidates: list[Candidate], models: Path | None) -> list[tuple[Candidate, float]]:
    scored = zip(candidates, matcher(models).score([one.pair for one in candidates]), strict=True)
    return [(one, score) for one, score in scored if score >= matcher(models).threshold]
