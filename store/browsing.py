"""Pages through the published places, and reads what stands behind one, in time that hardly grows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Executable, desc, func, select, tuple_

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
        if self.wanted.novelty == ("newly_opened",):
            # Implied, but an index can test these without the base map.
            yield (places.c.opened_about >= self.wanted.window_start) & (places.c.status != "closed")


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
    ids = _choose_ids(connection, selection, after, limit, newest_first)
    window = PlaceFilter(as_of=selection.wanted.as_of, window_days=selection.wanted.window_days)
    rows = {row["id"]: row for row in read_places(connection, window, places.c.id.in_(ids))}
    return [rows[place_id] for place_id in ids]


def _choose_ids(
    connection: Connection, selection: Selection, after: str | None, limit: int, newest_first: bool
) -> list[str]:
    """One index holds the order and all that the filters need."""
    order = (places.c.verified_at, places.c.id)
    query = select_places(selection.wanted).with_only_columns(*order)
    query = query.where(*replace(selection, text="").conditions())
    if after:
        last = _read_cursor(after)
        query = query.where(tuple_(*order) < last if newest_first else tuple_(*order) > last)
    candidates = _candidates(connection, selection)
    if candidates is not None and len(candidates) < FEW:
        found = sorted(connection.execute(_by_id_alone(query, candidates)), reverse=newest_first)
        return [place_id for _, place_id in found[:limit]]
    query = query.with_only_columns(places.c.id).order_by(*(map(desc, order) if newest_first else order))
    if candidates is None:
        return list(connection.scalars(query.limit(limit)))
    with connection.scalars(query, execution_options={"yield_per": FEW}) as result:
        in_order = chain.from_iterable(result.partitions())
        return list(islice(filter(candidates.__contains__, in_order), limit))


def _found_by(connection: Connection, text: str) -> set[str]:
    """The words are joined here because neither database can tell a rare one from a common one."""
    # One long string is read several times as fast as a row for each id.
    joined = (func.aggregate_strings(ids.subquery().c[0], " ") for ids in holders(text))
    fewest, *others = sorted((connection.scalar(select(each)) or "" for each in joined), key=len) or [""]
    return set(fewest.split()).intersection(*map(str.split, others))


def _candidates(connection: Connection, selection: Selection) -> set[str] | None:
    """The ids that the search or a small base map leaves, or None if neither narrows them."""
    if selection.text:
        return _found_by(connection, selection.text)
    if selection.wanted.novelty == ("known",):
        known = set(connection.scalars(select(base_matches.c.place_id).limit(FEW)))
        return known if len(known) < FEW else None
    return None


def _by_id_alone(query: Query, ids: Iterable[str]) -> Query:
    """With no statistics, SQLite would rather scan by `state`. IS TRUE hides the other conditions from it."""
    rows = select(*query.selected_columns).select_from(*query.get_final_froms())
    assert query.whereclause is not None
    return rows.where(places.c.id.in_(list(ids)), query.whereclause.is_(True))


def published_place(connection: Connection, place_id: str) -> Row | None:
    return next(iter(list(read_places(connection, PlaceFilter(), places.c.id == place_id))), None)


def stored_place(connection: Connection, place_id: str) -> Row | None:
    """A place in any state, with the columns that are not published."""
    return next(iter(records(connection, select(places).where(places.c.id == place_id))), None)


def unpublished_places(connection: Connection, text: str, limit: int) -> list[Row]:
    """What a search finds among the places that are in doubt or were rejected."""
    query = select(places).where(places.c.state.in_(("doubtful", "rejected")))
    return records(connection, _by_id_alone(query, islice(_found_by(connection, text), FEW)).limit(limit))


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
