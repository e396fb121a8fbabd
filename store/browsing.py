"""Pages through the published places, and reads what stands behind one, in time that hardly grows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Executable, func, select, tuple_

from pipelines.errors import KaimuError
from store.exports.filters import PlaceFilter
from store.exports.queries import Query, select_places
from store.exports.reading import Row, read_places
from store.places.search import holders, matches
from store.schema.basemap import base_matches
from store.schema.places import changes, evidence, listings, mentions, places

#: Looking up more places than this, one by one, costs more than passing over the others in an index.
FEW = 5000
_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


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


def cursor_of(place: Row) -> str:
    """Where a page that ends with this place ends. It holds even if the place is then forgotten."""
    return f"{(place['found_at'] - _EPOCH) // _TICK}-{place['id']}"


def _read_cursor(cursor: str) -> tuple[datetime, str]:
    try:
        ticks, place_id = cursor.split("-", 1)
        return _EPOCH + int(ticks) * _TICK, place_id
    except (ValueError, OverflowError):
        raise KaimuError("`after` must be taken from the link to the next page") from None


def page_of_places(
    connection: Connection, selection: Selection, after: str | None, limit: int, *, newest_first: bool = False
) -> list[Row]:
    """In the order in which they were found. `after` is the cursor of the page before."""
    # Ids first, since one index has all that choosing them takes.
    order = (places.c.verified_at, places.c.id)
    query = select_places(selection.wanted).with_only_columns(*order)
    if after:
        last = _read_cursor(after)
        query = query.where(tuple_(*order) < last if newest_first else tuple_(*order) > last)
    if (candidates := _few_candidates(connection, selection)) is None:
        query = query.order_by(*(column.desc() if newest_first else column for column in order))
        query = query.where(*selection.conditions()).limit(limit)
    else:
        query = _by_id_alone(query.where(*replace(selection, text="").conditions()), candidates)
    ids = [place_id for _, place_id in sorted(connection.execute(query), reverse=newest_first)[:limit]]
    window = PlaceFilter(as_of=selection.wanted.as_of, window_days=selection.wanted.window_days)
    rows = {row["id"]: row for row in read_places(connection, window, places.c.id.in_(ids))}
    return [rows[place_id] for place_id in ids]


def _few_candidates(connection: Connection, selection: Selection) -> Sequence[str] | None:
    """The places that have every word, if a rare word or a small base map narrows them to few."""
    only_known = [select(base_matches.c.place_id)] if selection.wanted.novelty == ("known",) else []
    if not (of_words := holders(selection.text)) and selection.text:
        return []
    sets = [*of_words, *only_known]
    for rare in sets:
        if len(ids := connection.scalars(rare.limit(FEW)).all()) < FEW:
            for other in (other for other in sets if other is not rare):
                ids = connection.scalars(other.where(other.selected_columns[0].in_(ids)).distinct()).all()
            return ids
    return None


def _by_id_alone(query: Query, ids: Sequence[str]) -> Query:
    """With no statistics, SQLite would rather scan by `state`. IS TRUE hides the other conditions from it."""
    rows = select(*query.selected_columns).select_from(*query.get_final_froms())
    assert query.whereclause is not None
    return rows.where(places.c.id.in_(ids), query.whereclause.is_(True))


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
