"""The verify job: resolves new mentions into places, and scores each place on all its evidence."""

import logging
from collections.abc import Callable
from functools import partial

from store.database import Store, utc_now
from store.places.resolving import Resolved, resolve_now, resolve_pending
from store.runs import add_counts, current_run
from store.verification_queue import oldest_listings, set_aside_listing
from workers.blame import NO_FAULT_OF_THE_WORK, reason_of
from workers.settings import Settings

# Small enough that the writers who wait for this transaction hardly notice.
LISTINGS_AT_ONCE = 300

logger = logging.getLogger(__name__)


def verify_batch(store: Store, settings: Settings) -> int:
    """Return the number of listings that left the queue, which is 0 when none was waiting."""
    try:
        return _commit(store, settings, partial(resolve_pending, limit=LISTINGS_AT_ONCE))
    except NO_FAULT_OF_THE_WORK:
        raise
    except Exception:
        with store.read() as connection:
            suspects = oldest_listings(connection, LISTINGS_AT_ONCE)
        if not suspects:
            raise
    # The listing at fault would otherwise stay at the head of the queue, in every run.
    for listing_id in suspects:
        _verify_alone(store, settings, listing_id)
    return len(suspects)


def _verify_alone(store: Store, settings: Settings, listing_id: int) -> None:
    try:
        _commit(store, settings, partial(resolve_now, listing_ids={listing_id}))
    except NO_FAULT_OF_THE_WORK:
        raise
    except Exception as error:
        logger.exception("cannot verify listing %d, so its pages are set aside", listing_id)
        with store.write() as connection:
            set_aside_listing(connection, listing_id, f"verifying one of its places: {reason_of(error)}")


def _commit(store: Store, settings: Settings, resolve: Callable[..., Resolved]) -> int:
    with store.write() as connection:
        resolved = resolve(connection, settings=settings, now=utc_now())
        if run := current_run(connection):
            counts = {
                f"places/{'new' if kind == 'added' else kind}": n for kind, n in resolved.changes.items()
            }
            add_counts(connection, run.id, counts)
    return resolved.listings
