"""Runs one statement over many keys."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Row, Table, bindparam

AnyRow = Row[*tuple[Any, ...]]
# Well under the 32,766 parameters that SQLite allows a statement.
_KEYS_AT_ONCE = 5000


def has_key(column: ColumnElement[Any]) -> ColumnElement[bool]:
    """The WHERE clause of a statement for `for_keys`."""
    return column.in_(bindparam("keys", expanding=True))


def for_keys(connection: Connection, statement: Executable, keys: Collection[Any]) -> list[AnyRow]:
    """Run a statement that uses `has_key`, and return its rows if it has any."""
    rows: list[AnyRow] = []
    for chunk in _chunks(sorted(keys)):
        result = connection.execute(statement, {"keys": chunk})
        if result.returns_rows:
            rows += result.all()
    return rows


def insert_rows(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def update_rows(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Each row holds the same columns, and its `id` as `key`."""
    if rows:
        connection.execute(table.update().where(table.c.id == bindparam("key")), rows)


def _chunks(keys: list[Any]) -> Iterator[list[Any]]:
    return (keys[start : start + _KEYS_AT_ONCE] for start in range(0, len(keys), _KEYS_AT_ONCE))
