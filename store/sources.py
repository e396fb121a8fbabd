"""How each source fared in a run."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from store.database import upsert
from store.schema.crawl import source_counts


class SourceOutcome(NamedTuple):
    source: str
    successes: int
    failures: int
    last_error: str | None


def record_outcome(connection: Connection, run_id: int, source: str, error: str | None = None) -> None:
    insert = upsert(connection, source_counts).values(
        run_id=run_id, source=source, successes=int(not error), failures=int(bool(error)), last_error=error
    )
    totals = {
        "successes": source_counts.c.successes + insert.excluded.successes,
        "failures": source_counts.c.failures + insert.excluded.failures,
        "last_error": func.coalesce(insert.excluded.last_error, source_counts.c.last_error),
    }
    connection.execute(insert.on_conflict_do_update(index_elements=["run_id", "source"], set_=totals))


def source_outcomes(connection: Connection, run_id: int) -> list[SourceOutcome]:
    """One for each source that the run tried."""
    query = select(*source_counts.c[SourceOutcome._fields]).where(source_counts.c.run_id == run_id)
    return [SourceOutcome(*row) for row in connection.execute(query.order_by(source_counts.c.source))]
