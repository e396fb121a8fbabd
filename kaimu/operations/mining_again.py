"""Puts stored pages back in the queue, sees them through, and says what changed."""

from collections.abc import Callable
from datetime import datetime

import typer
from sqlalchemy import Connection, func, select

from kaimu.operations.progress import progress_line
from store.database import open_store, utc_now
from store.extraction_queue import count_set_aside
from store.schema.places import changes
from workers.running import mine_waiting
from workers.settings import Settings


def mine_again(settings: Settings, requeue: Callable[[Connection, datetime], int]) -> int:
    """Return the number of pages that `requeue` chose."""
    started = utc_now()
    with open_store(settings.store) as store:
        with store.write() as connection:
            queued = requeue(connection, started)
        with progress_line() as show:
            mine_waiting(store, settings, lambda left: show(f"{left:,} pages and listings left"))
        by_kind = (
            select(changes.c.kind, func.count())
            .where(changes.c.changed_at >= started)
            .group_by(changes.c.kind)
        )
        with store.read() as connection:
            changed = ", ".join(f"{count:,} {kind}" for kind, count in connection.execute(by_kind))
            set_aside = count_set_aside(connection)
    typer.echo(
        f"Pages mined again: {queued:,}. Places: {changed or 'no change'}. Pages set aside: {set_aside:,}."
    )
    return queued
