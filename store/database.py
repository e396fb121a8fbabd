"""Opens a store and lends out transactions on it.

Every other function in this package takes a connection, so that a caller can commit several together.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from pipelines.errors import KaimuError
from store.errors import explain
from store.migrations import revisions
from store.schema.base import storable

SQLITE_BUSY_SECONDS = 120
# Without these, a server that vanishes holds its clients for a quarter of an hour.
_POSTGRESQL_DEFAULTS = {"connect_timeout": "10", "keepalives_idle": "30", "tcp_user_timeout": "60000"}
# Without these, a client whose machine vanishes keeps its locks, and stops all the others, for two hours.
_POSTGRESQL_SESSION = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_user_timeout = 60000"
)
_JSON_NUL_OR_BACKSLASH = re.compile(r"\\u0000|\\\\")


def utc_now() -> datetime:
    return datetime.now(UTC)


class Store:
    """A SQLite or PostgreSQL database. Threads may share one; each process opens its own."""

    def __init__(self, location: str | Path) -> None:
        self.url = _parse_location(str(location))
        self.path = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.engine = _sqlite_engine(self.url) if self.path else _postgresql_engine(self.url)

    @property
    def location(self) -> str:
        """What another process needs to open this store. It may hold a password: print `str(store)`."""
        return str(self.path or self.url.render_as_string(hide_password=False))

    def __str__(self) -> str:
        return str(self.path or self.url.set(drivername="postgresql", query={}))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A transaction that sees one snapshot, and neither blocks writers nor waits for them."""
        with self.connect() as connection:
            if self.path:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that commits unless its block raises. On SQLite, writers take turns."""
        with self.connect() as connection:
            if self.path:
                # A deferred transaction that later writes fails at once if another writer came between.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A bare connection, for the few statements that cannot run in a transaction."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            if explained := explain(error, str(self)):
                raise explained from error
            raise

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_store(location: str | Path, *, create: bool = False) -> Store:
    """Open a store and bring it up to this release's schema. Only `create` makes a new one."""
    store = Store(location)
    if store.path and create:
        store.path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _bring_up_to_date(store, create)
    except BaseException:
        store.close()
        raise
    return store


def _bring_up_to_date(store: Store, create: bool) -> None:
    revision = None
    if not store.path or store.path.exists():
        with store.read() as connection:
            revision = revisions.stored(connection, str(store))
    if revision is None and not create:
        raise KaimuError(f"there is no store at {store}: check --store, or make one with `kaimu run`")
    if revision != revisions.known()[-1]:
        with _migration_transaction(store) as connection:
            revisions.upgrade(connection)


@contextmanager
def _migration_transaction(store: Store) -> Iterator[Connection]:
    """Processes that start together take turns here, and all but the first find nothing to do."""
    if store.path:
        # Switching to a write-ahead log ignores the busy timeout, so the database's own lock will not do.
        with FileLock(f"{store.path}.lock"), store.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    with store.write() as connection:
        lock(connection, "migration")
        yield connection


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_do_nothing`, `on_conflict_do_update` and `excluded`."""
    return sqlite.insert(table) if is_sqlite(connection) else postgresql.insert(table)


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def lock_key(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"kaimu:{name}".encode(), digest_size=8).digest(), signed=True)


def lock(connection: Connection, name: str) -> None:
    """Hold `name` against other writers until this write transaction ends, as SQLite's always do."""
    if not is_sqlite(connection):
        connection.execute(select(func.pg_advisory_xact_lock(lock_key(name))))


def _parse_location(location: str) -> URL:
    url = URL.create("sqlite", database=location)
    if "://" in location:
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            raise KaimuError(
                "the store URL must look like postgresql://user:password@host/database"
            ) from None
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_DEFAULTS, **url.query})
    if backend != "sqlite" or url.database in (None, "", ":memory:"):
        raise KaimuError("a store is the path of a SQLite file, or a postgresql:// URL")
    return URL.create("sqlite", database=str(Path(url.database or "").expanduser().resolve()))


def _dump_json(value: Any) -> str:
    dumped = storable(json.dumps(value, ensure_ascii=False))
    return _JSON_NUL_OR_BACKSLASH.sub(lambda match: "\ufffd" if match[0] == r"\u0000" else match[0], dumped)


def _postgresql_engine(url: URL) -> Engine:
    engine = create_engine(url, pool_pre_ping=True, json_serializer=_dump_json, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(_POSTGRESQL_SESSION)
        connection.commit()

    return engine


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        # `Store` begins transactions itself; the driver would wait until the first write.
        connect_args={"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None},
        json_serializer=_dump_json,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        # With a write-ahead log, a power cut can undo the last commits but cannot damage the file.
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA cache_size = -32768")

    return engine
