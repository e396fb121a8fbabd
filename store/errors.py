"""Turns the database failures that an operator can act on into plain messages."""

import sqlite3

from sqlalchemy.exc import DBAPIError, OperationalError

from pipelines.errors import KaimuError

_POSTGRESQL_DISK_FULL = "53100"
_POSTGRESQL_VALUE_TOO_LARGE = "54"
_POSTGRESQL_NOT_ALLOWED = ("42501", "25006")


class StoreError(KaimuError):
    """The store cannot be used now. The transaction was undone, and what was committed before is safe."""


def explain(error: DBAPIError, store: str) -> StoreError | None:
    """None means a fault in the program, which keeps its traceback."""
    cause = " ".join(str(error.orig).split())
    sqlite_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    postgresql_code = getattr(error.orig, "sqlstate", None) or ""
    if sqlite_code == sqlite3.SQLITE_FULL or postgresql_code == _POSTGRESQL_DISK_FULL:
        return StoreError(f"the disk that holds {store} is full; nothing stored is lost. Free some space")
    if sqlite_code == sqlite3.SQLITE_IOERR:
        return StoreError(f"cannot write {store}: its disk is full or failing ({cause})")
    if sqlite_code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
        return StoreError(f"{store} is damaged or is not a Kaimu store ({cause})")
    if sqlite_code == sqlite3.SQLITE_ERROR or postgresql_code.startswith(_POSTGRESQL_VALUE_TOO_LARGE):
        return None
    unusable = isinstance(error, OperationalError) or error.connection_invalidated
    if unusable or postgresql_code in _POSTGRESQL_NOT_ALLOWED:
        return StoreError(f"cannot use the store at {store}: {cause}")
    return None
