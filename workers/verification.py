"""The verify job: resolves new mentions into places, and scores each place on all its evidence."""

from store.database import Store, utc_now
from store.places.resolving import resolve_pending
from store.runs import add_counts, current_run
from workers.settings import Settings

# Small enough that the writers who wait for this transaction hardly notice.
LISTINGS_AT_ONCE = 300


def verify_batch(store: Store, settings: Settings) -> int:
    """Return the number of listings resolved, which is 0 when none was waiting."""
    with store.write() as connection:
        resolved = resolve_pending(connection, settings, utc_now(), LISTINGS_AT_ONCE)
        if run := current_run(connection):
            counts = {
                f"places/{'new' if kind == 'added' else kind}": n for kind, n in resolved.changes.items()
            }
            add_counts(connection, run.id, counts)
    return resolved.listings
