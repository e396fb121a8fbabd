"""Copies a store into another, with its ids. A backup is such a copy, in a SQLite file."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, exists, func, insert, select

from pipelines.errors import KaimuError
from store.database import Store, is_sqlite, lock, open_store
from store.schema.base import whole_schema
from store.schema.work import nodes

ROWS_AT_ONCE = 500


def copy_store(source: Store, target: Store) -> dict[str, int]:
    """Copy one snapshot of the source, which may be in use, wholly or not at all. Counts the rows."""
    tables = [table for table in whole_schema().sorted_tables if table is not nodes]
    with source.read() as reader, target.write() as writer:
        lock(writer, "copy")
        if any(writer.scalar(select(exists().select_from(table))) for table in tables):
            raise KaimuError(f"{target} already holds data; name a new file or an empty database")
        return {table.name: _copy_table(table, reader, writer) for table in tables}


def _copy_table(table: Table, reader: Connection, writer: Connection) -> int:
    copied = 0
    rows = reader.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE))
    for batch in rows.mappings().partitions():
        writer.execute(insert(table), [dict(row) for row in batch])
        copied += len(batch)
    if copied and table.autoincrement_column is not None and not is_sqlite(writer):
        # PostgreSQL's sequences do not notice ids that were given to it.
        sequence = func.pg_get_serial_sequence(table.name, table.autoincrement_column.name)
        writer.execute(select(func.setval(sequence, func.max(table.autoincrement_column))))
    return copied


def back_up(source: Store, path: Path) -> dict[str, int]:
    """Write a SQLite store that appears only once it is whole and on the disk."""
    if path.exists():
        raise KaimuError(f"{path} exists already; a backup never replaces a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        unfinished = Path(folder, path.name)
        with open_store(unfinished, create=True) as target:
            counts = copy_store(source, target)
            with target.connect() as connection:
                # Closing would also move the log into the file, but says nothing if the disk is full.
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        with unfinished.open("rb+") as file:
            os.fsync(file.fileno())
        unfinished.replace(path)
    return counts
