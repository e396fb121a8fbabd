"""Writes what came of fetching a batch of URLs, in one transaction."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from crawler.failures import (
    TRIES_A_RUN,
    FetchError,
    ForbiddenError,
    PostponedError,
    TransientError,
    UnavailableError,
    back_off,
)
from crawler.network.guard import rules_digest
from crawler.settings import CrawlSettings
from crawler.sources.base import Listing
from crawler.sources.feeds import LEARNED
from store import frontier
from store.frontier import PATIENCE, LeasedUrl, Link, Origin, UrlState
from store.pages import FetchedPage, save_pages
from store.runs import add_counts
from store.sites import hold_site
from store.sources import record_outcome

MAX_ATTEMPTS = 4 * TRIES_A_RUN
_UNCHANGED = "dropped/fetch/unchanged since it was last fetched"


class Outcome(NamedTuple):
    entry: LeasedUrl
    #: None for a page that has not changed. A listing that has not changed is an empty one.
    result: FetchedPage | Listing | FetchError | None
    #: The ETag and Last-Modified to send next time.
    validators: tuple[str | None, str | None] = (None, None)


def enqueue_pages(
    connection: Connection, listing: Listing, origin: Origin, counts: Counter[str], now: datetime
) -> int:
    """Queue and count a listing's pages, and return how many of them are new."""
    new = frontier.enqueue(connection, "page", listing.pages, origin, now)
    counts["urls"] += new
    counts["dropped/listing/already known"] += len(listing.pages) - new
    counts["dropped/listing/not an http or https URL"] += listing.unusable
    return new


class Recorder:
    def __init__(self, settings: CrawlSettings, run_id: int, owner: str) -> None:
        self._retry_delay = settings.retry_delay
        self._rules = rules_digest(settings)
        self._run_id = run_id
        self._owner = owner

    def record(self, connection: Connection, outcomes: Sequence[Outcome], now: datetime) -> None:
        if not outcomes:
            return
        counts: Counter[str] = Counter()
        fetched = (outcome for outcome in outcomes if not isinstance(outcome.result, FetchError))
        frontier.mark_done(connection, {outcome.entry.id: outcome.validators for outcome in fetched}, now)
        pages = []
        for entry, result, _ in outcomes:
            if isinstance(result, FetchError):
                self._record_failure(connection, entry, result, counts, now)
            elif isinstance(result, Listing):
                self._record_listing(connection, entry, result, counts, now)
            elif result is None:
                counts[_UNCHANGED] += 1
            else:
                pages.append(result)
                if result.raw.url != entry.url:
                    frontier.mark_reached(connection, result.raw.url, self._origin(entry), now)
        counts["pages"] = save_pages(connection, pages)
        counts[_UNCHANGED] += len(pages) - counts["pages"]
        add_counts(connection, self._run_id, counts)

    def _origin(self, entry: LeasedUrl) -> Origin:
        return Origin(self._run_id, entry.source, entry.depth + 1, entry.search_id)

    def _record_listing(
        self, connection: Connection, entry: LeasedUrl, listing: Listing, counts: Counter[str], now: datetime
    ) -> None:
        record_outcome(connection, self._run_id, entry.source)
        counts["listings"] += 1
        new = enqueue_pages(connection, listing, self._origin(entry), counts, now)
        older = [Link(listing.next_page)] if new and listing.next_page else []
        frontier.enqueue(connection, "listing", listing.listings + older, self._origin(entry), now)

    def _record_failure(
        self, connection: Connection, entry: LeasedUrl, error: FetchError, counts: Counter[str], now: datetime
    ) -> None:
        state, attempts = _next_state(error, entry.attempts)
        wait = timedelta(seconds=error.wait)
        if wait:
            hold_site(connection, error.site or entry.site, now + wait, str(error))
        retry = timedelta(seconds=back_off(self._retry_delay, attempts % TRIES_A_RUN or 1))
        frontier.mark_failed(
            connection,
            entry.id,
            self._owner,
            state,
            reason=str(error),
            attempts=attempts,
            due_at=now + max(wait, retry),
            refused_under=self._rules if state == "refused" else None,
        )
        if state == "queued" and wait <= PATIENCE:
            return
        kept = ", kept for a later run" if state in ("queued", "deferred") else ""
        counts[f"dropped/{'fetch' if entry.kind == 'page' else 'listing'}/{error.reason}{kept}"] += 1
        # A learned feed that fails is no fault of the operator's sources.
        if entry.kind == "listing" and entry.source != LEARNED:
            record_outcome(connection, self._run_id, entry.source, str(error))


def _next_state(error: FetchError, attempts: int) -> tuple[UrlState, int]:
    """Each run gives a URL a few tries, until it has used them all."""
    if isinstance(error, PostponedError):
        return "queued", attempts
    if isinstance(error, ForbiddenError):
        return "refused", attempts
    attempts += TRIES_A_RUN - attempts % TRIES_A_RUN if isinstance(error, UnavailableError) else 1
    if not isinstance(error, TransientError | UnavailableError) or attempts >= MAX_ATTEMPTS:
        return "dropped", attempts
    return "queued" if attempts % TRIES_A_RUN else "deferred", attempts
