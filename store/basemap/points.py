"""Loads the user's own address points, which then pin every place at their doors."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, func, or_, select

from pipelines.positions.locator import Locator
from pipelines.settings import MiningSettings
from store.basemap.cells import metres_between
from store.basemap.columns import ADDRESS, POSITION
from store.basemap.entries import BATCH_ROWS, Entries, Entry, Report, naming_the_file
from store.basemap.options import ImportOptions
from store.batches import for_rows
from store.database import Store, lock, upsert, utc_now
from store.places.models import locator
from store.places.resolving import requeue_places, resolve_pending
from store.schema.places import address_points, places

#: Further than this from its address, a point is in another row's cell or another projection's zone.
#: The largest district, 秀林鄉, reaches about this far from its settlements.
ASTRAY_METRES = 50_000


@dataclass(frozen=True, slots=True)
class ImportedPoints:
    loaded: int
    skipped: int
    #: Verified places that stand on one of the user's points now.
    pinned: int
    columns: dict[str, list[str]]


def import_address_points(
    store: Store,
    path: Path,
    settings: MiningSettings,
    options: ImportOptions | None = None,
    report: Report | None = None,
    now: datetime | None = None,
) -> ImportedPoints:
    """Add and update points by street door, and move the places at those doors, in one transaction."""
    options, now = options or ImportOptions(), now or utc_now()
    with naming_the_file(path), store.write() as connection:
        entries = Entries(path, (ADDRESS, POSITION), options, settings.models, report)
        lock(connection, "address points")
        if options.replace:
            connection.execute(address_points.delete())
        rows = filter(None, (_point_row(entry, entries, locator(settings.models)) for entry in entries))
        while batch := {row["door"]: row for row in islice(rows, BATCH_ROWS)}:
            _write(connection, list(batch.values()))
        entries.check()
        pinned = _pin_places(connection, settings, now)
    return ImportedPoints(entries.rows - entries.skipped, entries.skipped, pinned, entries.columns)


def _point_row(entry: Entry, entries: Entries, roads: Locator) -> dict[str, Any] | None:
    address, point = entry.address, entry.point
    if entry.fault or not point:
        fault = entry.fault or entry.point_fault or "it has no coordinates"
    elif not (address and address.county and address.district and address.way and address.number):
        fault = entry.address_fault
    elif (usual := roads.locate(address)) and metres_between(point, (usual.lat, usual.lon)) > ASTRAY_METRES:
        fault = f"the point {point[0]}, {point[1]} is far from {address.county}{address.district}"
    else:
        return {"door": address.door, "lat": point[0], "lon": point[1]}
    entries.complain(entry.where, fault)
    return None


def _write(connection: Connection, rows: list[dict[str, Any]]) -> None:
    insert = upsert(connection, address_points)
    moved = {"lat": insert.excluded.lat, "lon": insert.excluded.lon}
    for_rows(connection, insert.on_conflict_do_update(index_elements=["door"], set_=moved), rows)


def _pin_places(connection: Connection, settings: MiningSettings, now: datetime) -> int:
    is_pinned = places.c.geo_source == "address_points"
    has_point = select(address_points).where(address_points.c.door == places.c.door).exists()
    requeue_places(connection, or_(has_point, is_pinned), now)
    while resolve_pending(connection, settings, now).listings:
        pass
    return connection.scalar(select(func.count()).where(is_pinned, places.c.state == "verified")) or 0
