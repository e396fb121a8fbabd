"""Pages through the published places, and reads what stands behind one, in time that hardly grows."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Executable, func, select

from store.exports.filters import PlaceFilter, start_of
from store.exports.queries import select_places
from store.exports.reading import Row, read_places
from store.places.search import matches
from store.schema.places import changes, evidence, listings, mentions, places

#: Looking up more places than this, one by one, costs more than passing over the others in an index.
FEW = 3000


class Area(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    def holds_place(self) -> ColumnElement[bool]:
        return places.c.lat.between(self.south, self.north) & places.c.lon.between(self.west, self.east)


@dataclass(frozen=True, slots=True)
class Selection:
    wanted: PlaceFilter
    text: str = ""
    area: Area | None = None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        """Those that `wanted` does not cover."""
        if self.text:
            yield matches(self.text)
        if self.area:
            yield self.area.holds_place()


def page_of_places(
    connection: Connection, selection: Selection, after: str | None, limit: int, *, newest_first: bool = False
) -> list[Row]:
    """In order of id, which is that of age. `after` is the last id of the page before."""
    query = select_places(selection.wanted).with_only_columns(places.c.id)
    query = query.where(*selection.conditions(), *_shortcuts(connection, selection))
    if after:
        query = query.where(places.c.id < after if newest_first else places.c.id > after)
    # Ids first, since one index has all that choosing them takes.
    ids = connection.scalars(query.order_by(places.c.id.desc() if newest_first else places.c.id).limit(limit))
    window = PlaceFilter(as_of=selection.wanted.as_of, window_days=selection.wanted.window_days)
    rows = list(read_places(connection, window, places.c.id.in_(ids.all())))
    return rows[::-1] if newest_first else rows


def _shortcuts(connection: Connection, selection: Selection) -> Iterator[ColumnElement[bool]]:
    """Name the places outright where an index finds few: SQLite has no statistics to tell it so."""
    for condition in _indexed_conditions(selection):
        first = select(1).select_from(places).where(condition).limit(FEW).subquery()
        if connection.execute(select(func.count()).select_from(first)).scalar_one() < FEW:
            yield places.c.id.in_(select(places.c.id).where(condition).correlate(None))
            return
        yield condition


def _indexed_conditions(selection: Selection) -> Iterator[ColumnElement[bool]]:
    wanted = selection.wanted
    if wanted.found_since:
        yield places.c.verified_at >= start_of(wanted.found_since)
    if wanted.opened_since:
        yield places.c.opened_about >= wanted.opened_since
    if wanted.novelty == ("newly_opened",):
        yield places.c.opened_about >= wanted.window_start
    if selection.area:
        yield selection.area.holds_place()


def published_place(connection: Connection, place_id: str) -> Row | None:
    return next(iter(list(read_places(connection, PlaceFilter(), places.c.id == place_id))), None)


def stored_place(connection: Connection, place_id: str) -> Row | None:
    """A place in any state, with the columns that are not published."""
    return next(iter(records(connection, select(places).where(places.c.id == place_id))), None)


def unpublished_places(connection: Connection, text: str, limit: int) -> list[Row]:
    """What a search finds among the places that are in doubt or were rejected."""
    query = select(places).where(matches(text), places.c.state.in_(("doubtful", "rejected")))
    return records(connection, query.limit(limit))


def count_places(connection: Connection) -> dict[str, int]:
    """By state. It reads a whole index."""
    return dict(connection.execute(select(places.c.state, func.count()).group_by(places.c.state)).all())


def count_found_since(connection: Connection, moment: datetime) -> int:
    found = select(func.count()).where(places.c.state == "verified", places.c.verified_at >= moment)
    return connection.execute(found).scalar_one()


def mentions_of(connection: Connection, place_id: str, limit: int, offset: int = 0) -> list[Row]:
    """The strongest first."""
    ids = select(mentions.c.id).select_from(evidence).where(listings.c.place_id == place_id)
    order = (mentions.c.confidence.desc(), mentions.c.id)
    chosen = ids.order_by(*order).limit(limit).offset(offset).correlate(None)
    return records(connection, select(mentions).where(mentions.c.id.in_(chosen)).order_by(*order))


def changes_of(connection: Connection, place_id: str, limit: int) -> list[Row]:
    """The latest first."""
    query = select(changes).where(changes.c.place_id == place_id)
    return records(connection, query.order_by(changes.c.sequence.desc()).limit(limit))


def records(connection: Connection, query: Executable) -> list[dict[str, Any]]:
    return [dict(row) for row in connection.execute(query).mappings()]
