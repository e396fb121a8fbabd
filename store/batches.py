"""Runs one statement over many keys or many rows, without SQLAlchemy's cost for each value."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import orjson
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Dialect,
    Executable,
    Insert,
    Row,
    Table,
    Update,
    bindparam,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType, TypeEngine

from store.database import is_sqlite
from store.schema.base import SafeText, storable

AnyRow = Row[*tuple[Any, ...]]


class _HasKey(FunctionElement[bool]):
    inherit_cache = True


@compiles(_HasKey, "sqlite")
def _in_json_array(element: _HasKey, compiler: SQLCompiler, **options: Any) -> str:
    column, keys = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({keys}))"


@compiles(_HasKey, "postgresql")
def _in_array(element: _HasKey, compiler: SQLCompiler, **options: Any) -> str:
    column, keys = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY({keys})"


def has_key(column: ColumnElement[Any]) -> ColumnElement[bool]:
    """The WHERE clause of a statement for `for_keys`. All the keys are one parameter."""
    return _HasKey(column, bindparam("keys", type_=NullType()))


def for_keys(connection: Connection, statement: Executable, keys: Collection[Any]) -> Sequence[AnyRow]:
    """Run a statement that uses `has_key`, and return its rows if it has any."""
    if not keys:
        return []
    ordered = sorted(keys)
    if isinstance(ordered[0], str):
        ordered = _storable_texts(ordered)
    array = orjson.dumps(ordered).decode() if is_sqlite(connection) else ordered
    result = connection.execute(statement, {"keys": array})
    return result.all() if result.returns_rows else []


def insert_rows(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    for_rows(connection, _insert_into(table), rows)


def update_rows(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Each row holds the same columns, and its `id` as `key`."""
    for_rows(connection, _update_by_key(table), rows)


def for_rows(connection: Connection, statement: Insert | Update, rows: Sequence[dict[str, Any]]) -> None:
    """As `connection.execute(statement, rows)`, but values are converted a column at a time."""
    if not rows:
        return
    compiled = _compile(statement, connection.dialect, tuple(rows[0]))
    names = compiled.positiontup or list(rows[0])
    columns = [
        _converted([row[name] for row in rows], compiled.binds[name].type, connection.dialect)
        for name in names
    ]
    values = list(zip(*columns, strict=True))
    connection.exec_driver_sql(
        compiled.string,
        values if compiled.positional else [dict(zip(names, row, strict=True)) for row in values],
    )


@lru_cache
def _insert_into(table: Table) -> Insert:
    return table.insert().inline()


@lru_cache
def _update_by_key(table: Table) -> Update:
    return table.update().where(table.c.id == bindparam("key"))


@lru_cache
def _compile(statement: Insert | Update, dialect: Dialect, names: tuple[str, ...]) -> SQLCompiler:
    return statement.compile(dialect=dialect, column_keys=list(names))


def _converted(values: list[Any], kind: TypeEngine[Any], dialect: Dialect) -> list[Any]:
    if isinstance(kind, SafeText):
        return _storable_texts(values)
    convert = kind.dialect_impl(dialect).bind_processor(dialect)
    if convert is None:
        return values
    if isinstance(kind, JSON):
        empty = convert([])
        return [empty if value == [] else convert(value) for value in values]
    # Times and dates repeat.
    converted = {value: convert(value) for value in set(values)}
    return [converted[value] for value in values]


def _storable_texts(texts: list[Any]) -> list[Any]:
    whole = "".join(filter(None, texts))
    return texts if storable(whole) is whole else [text and storable(text) for text in texts]
