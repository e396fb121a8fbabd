"""Searches at one endpoint, one at a time, within its quota and the run's."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import Connection

from crawler.areas import Area
from crawler.doubts import choose_doubt
from crawler.failures import (
    TRIES_A_RUN,
    FetchError,
    ForbiddenError,
    PostponedError,
    TransientError,
    UnavailableError,
    back_off,
    blamed_on,
)
from crawler.network.context import Network
from crawler.network.visit import Purpose, Visit, answer_of
from crawler.outcomes import enqueue_pages
from crawler.settings import CrawlSettings
from crawler.sources.base import Listing, SearchSource
from crawler.store_thread import StoreThread
from crawler.strategy import HISTORY, Choice, Strategy
from store import quota, searches
from store.database import utc_now
from store.frontier import PATIENCE, Origin
from store.quota import Allowance, Denial
from store.runs import add_counts
from store.sites import hold_site
from store.sources import record_outcome, source_outcomes

#: How long SearXNG itself suspends an engine that answers 429 and does not say.
REFUSAL_SECONDS = 180
_MOST_FAILURES = 2 * TRIES_A_RUN
_RECHECK_SECONDS = 0.05


class Ticket(NamedTuple):
    """A search whose quota is spent."""

    id: int
    choice: Choice
    reserved_at: datetime


def outgoing_name(settings: CrawlSettings) -> str:
    """Nodes that name no address share one quota, since they may well share one IP."""
    if settings.proxy:
        return f"proxy {urlsplit(settings.proxy.get_secret_value()).netloc.rpartition('@')[2]}"
    return str(settings.bind_address or "default")


class Searcher:
    def __init__(
        self,
        network: Network,
        store: StoreThread,
        sources: Sequence[SearchSource],
        areas: Sequence[Area],
        run_id: int,
    ) -> None:
        self._network = network
        self._settings = settings = network.settings
        self._store = store
        self._sources = {source.name: source for source in sources}
        self._run_id = run_id
        self._strategy = Strategy(sources, areas, run_id)
        delay = timedelta(seconds=settings.search_delay)
        self._allowance = Allowance(sources[0].site, outgoing_name(settings), settings.daily_searches, delay)
        self._failures = 0
        self._lasting_failures: Counter[str] = Counter()
        self._has_succeeded = False
        #: False once it has ended, or is cooling off for longer than a run should wait.
        self.is_busy = True

    async def work(self, may_search: asyncio.Event, on_news: Callable[[], None]) -> None:
        # An earlier shift of this run may have found a source to be out.
        for outcome in await self._store.read(partial(source_outcomes, run_id=self._run_id)):
            if outcome.failures >= TRIES_A_RUN and not outcome.successes:
                self._retire(outcome.source)
        while self._has_tries_left():
            await may_search.wait()
            turn = await self._store.write(self._reserve)
            if isinstance(turn, Ticket):
                self.is_busy = True
                await self._search(turn)
                on_news()
            elif turn and turn.until:
                await self._wait(turn.until - utc_now(), is_cooling=bool(turn.reason))
            else:
                break
        self.is_busy = False
        on_news()

    def _has_tries_left(self) -> bool:
        """An endpoint that has worked in this run is given longer to recover."""
        return self._failures < (_MOST_FAILURES if self._has_succeeded else TRIES_A_RUN)

    async def _wait(self, wait: timedelta, *, is_cooling: bool) -> None:
        self.is_busy = not is_cooling or wait <= PATIENCE
        # Another node's search in flight counts as its worst case, so ask again well before.
        longest = wait.total_seconds() if is_cooling else max(self._settings.search_delay, _RECHECK_SECONDS)
        await asyncio.sleep(min(wait.total_seconds(), longest))

    def _reserve(self, connection: Connection) -> Ticket | Denial | None:
        now = utc_now()
        denial = quota.check_quota(connection, self._allowance, now)
        total, doubts = searches.count_searches(connection, self._run_id)
        if self._settings.max_searches is not None and total >= self._settings.max_searches:
            return None
        if denial and not denial.reason:
            return denial
        if not (choice := self._choose(connection, total, doubts, now)):
            return None
        if denial:
            self._report(connection, choice, denial, now)
            return denial
        quota.spend_quota(connection, self._allowance, now)
        search_id = searches.begin_search(connection, self._run_id, choice.search, now)
        add_counts(connection, self._run_id, {"searches": 1})
        return Ticket(search_id, choice, now)

    def _choose(self, connection: Connection, total: int, doubts: int, now: datetime) -> Choice | None:
        """Doubts take their share as the run goes, and the rest of it once there is nothing to discover."""
        settings = self._settings
        history = searches.past_discovery(connection, list(self._sources), now - HISTORY)
        discovery = self._strategy.choose(history, now)
        budget = min(settings.daily_searches, settings.max_searches or settings.daily_searches)
        api = next((source for source in self._sources.values() if source.is_api), None)
        if api and doubts + 1 <= settings.doubt_share * (total + 1 if discovery else budget):
            return choose_doubt(connection, api, now) or discovery
        return discovery

    def _report(self, connection: Connection, choice: Choice, denial: Denial, now: datetime) -> None:
        """Say why searching stops short."""
        if denial.until is None:
            add_counts(connection, self._run_id, {f"dropped/search/{denial.reason}": 1})
        elif denial.until - now > PATIENCE and not self._failures:
            error = f"cooling off until {denial.until:%Y-%m-%d %H:%M} UTC after {denial.reason}"
            record_outcome(connection, self._run_id, choice.search.source, error)

    async def _search(self, ticket: Ticket) -> None:
        source = self._sources[ticket.choice.search.source]
        purpose: Purpose = "api" if source.is_api else "listing"
        visit = Visit(ticket.choice.url, purpose, source.headers, source.trusted_site, self._failures)
        try:
            with blamed_on(visit.url):
                listing = await asyncio.to_thread(source.read, answer_of(await self._network.download(visit)))
        except FetchError as error:
            await self._store.write(partial(self._record_failure, ticket=ticket, error=error))
        else:
            self._failures, self._has_succeeded = 0, True
            del self._lasting_failures[source.name]
            await self._store.write(partial(self._record_answer, ticket=ticket, listing=listing))

    def _record_answer(self, connection: Connection, ticket: Ticket, listing: Listing) -> None:
        now, counts, source = utc_now(), Counter[str](), ticket.choice.search.source
        quota.mark_answered(connection, self._allowance, ticket.reserved_at, now)
        if listing.wait:
            until = now + timedelta(seconds=listing.wait)
            quota.cool_off(connection, self._allowance, until, "its plan's limit was reached")
        new = enqueue_pages(connection, listing, Origin(self._run_id, source, 1, ticket.id), counts, now)
        searches.finish_search(connection, ticket.id, new, listing.next_page)
        record_outcome(connection, self._run_id, source)
        add_counts(connection, self._run_id, counts)

    def _record_failure(self, connection: Connection, ticket: Ticket, error: FetchError) -> None:
        now, source = utc_now(), self._sources[ticket.choice.search.source]
        explanation = source.explain(error)
        self._note_failure(source, error)
        quota.mark_answered(connection, self._allowance, ticket.reserved_at, now)
        if seconds := error.wait or self._cooling_seconds(error):
            quota.cool_off(connection, self._allowance, now + timedelta(seconds=seconds), explanation)
        if error.wait and error.site:
            hold_site(connection, error.site, now + timedelta(seconds=error.wait), explanation)
        searches.fail_search(connection, ticket.id, explanation)
        record_outcome(connection, self._run_id, source.name, explanation)
        add_counts(connection, self._run_id, {f"dropped/search/{error.reason}": 1})

    def _note_failure(self, source: SearchSource, error: FetchError) -> None:
        """A passing fault is the endpoint's. A lasting one, such as a board that is gone, is the source's."""
        if isinstance(error, TransientError | UnavailableError | PostponedError):
            self._failures += 1
            return
        self._lasting_failures[source.name] += 1
        is_refusal = source.is_api or isinstance(error, ForbiddenError) or error.reason == "HTTP 403"
        if is_refusal or self._lasting_failures[source.name] >= TRIES_A_RUN:
            self._retire(source.name)

    def _retire(self, source: str) -> None:
        self._strategy.retire(source)
        self._sources.pop(source, None)

    def _cooling_seconds(self, error: FetchError) -> float:
        if error.reason == "HTTP 429":
            return back_off(REFUSAL_SECONDS, self._failures)
        # After the last try there is none, so that a run can follow the operator's repair at once.
        will_retry = self._failures and self._has_tries_left()
        return back_off(self._settings.retry_delay, self._failures) if will_retry else 0
