"""Streams the public tables' rows. Use a connection from `Store.read`, which sees one snapshot."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from pipelines.errors import KaimuError
from store.exports.filters import PlaceFilter
from store.exports.queries import Query, select_changes, select_evidence, select_places
from store.schema.places import changes, mentions, places

Row = dict[str, Any]
_FETCH_ROWS = 1000


class Rows(Iterator[Row]):
    """A query's rows, with its columns, which are known even if there are no rows."""

    def __init__(self, connection: Connection, query: Query) -> None:
        self.columns = query.selected_columns
        self.count = 0
        result = connection.execute(query, execution_options={"yield_per": _FETCH_ROWS})
        # SQLAlchemy's names are a subclass of `str`, which orjson refuses as a key.
        self._names = [str(name) for name in self.columns.keys()]  # noqa: SIM118
        self._values = iter(result)

    def __next__(self) -> Row:
        row = dict(zip(self._names, next(self._values), strict=True))
        self.count += 1
        return row


def read_places(connection: Connection, wanted: PlaceFilter, *where: ColumnElement[bool]) -> Rows:
    return Rows(connection, select_places(wanted).where(*where).order_by(places.c.id))


def read_evidence(
    connection: Connection, wanted: PlaceFilter, *where: ColumnElement[bool], limit: int | None = None
) -> Rows:
    query = select_evidence(wanted).where(*where).order_by(places.c.id, mentions.c.id)
    return Rows(connection, query.limit(limit))


def read_changes(
    connection: Connection, wanted: PlaceFilter, *, after: int = 0, limit: int | None = None
) -> Rows:
    """In order of sequence. `after` is the cursor: the last sequence number that the reader has."""
    latest = latest_cursor(connection)
    if not 0 <= after <= latest:
        raise KaimuError(
            f"cursor {after} is not in this store's feed, which runs from 0 to {latest}. "
            "If the store was restored or replaced, load a full export and go on from its cursor"
        )
    query = select_changes(wanted).where(changes.c.sequence > after)
    return Rows(connection, query.order_by(changes.c.sequence).limit(limit))


def latest_cursor(connection: Connection) -> int:
    return connection.scalar(select(func.max(changes.c.sequence))) or 0
