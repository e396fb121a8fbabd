"""Locks that outlast a transaction but not their process, however it dies."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import func, select

from store.database import Store, lock_key


def try_lock(store: Store, name: str) -> AbstractContextManager[bool]:
    """Hold `name` for the block, which is told False if someone else holds it."""
    return _try_file_lock(store.path, name) if store.path else _try_advisory_lock(store, name)


@contextmanager
def _try_file_lock(database: Path, name: str) -> Iterator[bool]:
    lock = FileLock(f"{database}-{name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def _try_advisory_lock(store: Store, name: str) -> Iterator[bool]:
    with store.connect() as connection:
        held = bool(connection.scalar(select(func.pg_try_advisory_lock(lock_key(name)))))
        connection.commit()
        try:
            yield held
        finally:
            if held:
                connection.execute(select(func.pg_advisory_unlock(lock_key(name))))
