"""Writes the public tables, each from one snapshot of the store and never all in memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import ColumnElement, Connection, func

from pipelines.errors import KaimuError
from store.atomic import write_atomically
from store.database import Store
from store.exports.filters import PlaceFilter
from store.exports.formats import MAPROULETTE, Format, format_named, format_of
from store.exports.queries import select_places
from store.exports.reading import Rows, latest_cursor, read_changes, read_evidence, read_places
from store.schema.places import places

#: A path is replaced atomically. An open file takes JSON Lines unless a format is named.
Destination = Path | BinaryIO


@dataclass(frozen=True, slots=True)
class Exported:
    rows: int
    #: Where the change feed stood: read it from here to learn all that happened after this export.
    cursor: int
    #: Places that could not be MapRoulette tasks, having no position.
    left_out: int = 0


def export_places(
    store: Store, out: Destination, wanted: PlaceFilter | None = None, format: str | None = None
) -> Exported:
    wanted, chosen = wanted or PlaceFilter(), _choose_format(store, out, format)
    with store.read() as connection:
        written = _write(out, chosen, read_places(connection, wanted, *_fit_for(chosen)))
        left_out = _count_without_position(connection, wanted) if chosen is MAPROULETTE else 0
        return Exported(written, latest_cursor(connection), left_out)


def export_evidence(
    store: Store, out: Destination, wanted: PlaceFilter | None = None, format: str | None = None
) -> Exported:
    return _export_table(store, out, format, partial(read_evidence, wanted=wanted or PlaceFilter()))


def export_changes(
    store: Store,
    out: Destination,
    wanted: PlaceFilter | None = None,
    format: str | None = None,
    after: int = 0,
) -> Exported:
    return _export_table(
        store, out, format, partial(read_changes, wanted=wanted or PlaceFilter(), after=after)
    )


def stream_places(
    store: Store, wanted: PlaceFilter, format: str, *where: ColumnElement[bool]
) -> Iterator[bytes]:
    """A file's bytes, for a download."""
    chosen = format_named(format)
    with store.read() as connection:
        yield from chosen.encode(read_places(connection, wanted, *where, *_fit_for(chosen)))


def _export_table(
    store: Store, out: Destination, format: str | None, read: Callable[[Connection], Rows]
) -> Exported:
    chosen = _choose_format(store, out, format)
    if chosen is MAPROULETTE:
        raise KaimuError("only places can be MapRoulette tasks; for a day's, export with --changed-since")
    with store.read() as connection:
        return Exported(_write(out, chosen, read(connection)), latest_cursor(connection))


def _choose_format(store: Store, out: Destination, name: str | None) -> Format:
    if not isinstance(out, Path):
        return format_named(name or "jsonl")
    if out.resolve() == store.path:
        raise KaimuError(f"{out} is the store itself; name another file")
    return format_named(name) if name else format_of(out)


def _fit_for(chosen: Format) -> list[ColumnElement[bool]]:
    return [places.c.lat.is_not(None)] if chosen is MAPROULETTE else []


def _count_without_position(connection: Connection, wanted: PlaceFilter) -> int:
    query = select_places(wanted).with_only_columns(func.count()).where(places.c.lat.is_(None))
    return connection.scalar(query) or 0


def _write(out: Destination, chosen: Format, rows: Rows) -> int:
    if isinstance(out, Path):
        write_atomically(out, chosen.encode(rows))
    else:
        out.writelines(chosen.encode(rows))
        out.flush()
    return rows.count
