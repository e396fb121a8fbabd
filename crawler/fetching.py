"""Works through the frontier: leases URLs site by site, fetches them, and saves what came in batches."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from scrapy.http import Response
from sqlalchemy import Connection

from crawler.crew import Crew
from crawler.failures import FetchError, blamed_on
from crawler.network.context import Network
from crawler.network.visit import Visit, answer_of, header
from crawler.outcomes import Outcome, Recorder
from crawler.sources.base import Listing, Source
from crawler.sources.feeds import Feed
from crawler.store_thread import StoreThread
from pipelines.records import RawPage
from store import frontier
from store.database import utc_now
from store.extraction_queue import count_waiting
from store.frontier import LeasedUrl
from store.pages import FetchedPage
from store.runs import get_run

ROUND_SECONDS = 0.25
#: The most URLs in hand, in all and for one site. More would only hide them from other nodes.
MOST_IN_HAND = 512
MOST_FOR_A_SITE = 256
_SECONDS_OF_WORK_IN_HAND = 2
#: A round starts early once this many pages or bytes await saving.
_BATCH_PAGES = 128
_BATCH_BYTES = 16_000_000
_LONGEST_VALIDATOR = 200


class Round(NamedTuple):
    """What the store said when it took a batch."""

    leased: list[LeasedUrl]
    #: The run is paused, over or out of time.
    halted: bool = False
    #: Mining is so far behind that nothing more should be fetched.
    backed_up: bool = False
    #: No URL is leased or due soon, on any node.
    drained: bool = False


class Fetcher:
    def __init__(
        self, network: Network, store: StoreThread, sources: Sequence[Source], run_id: int, owner: str
    ) -> None:
        self._network = network
        self._settings = settings = network.settings
        self._store = store
        self._sources = {source.name: source for source in sources}
        self._run_id = run_id
        self._owner = owner
        self._recorder = Recorder(settings, run_id, owner)
        fetched_soon = _SECONDS_OF_WORK_IN_HAND / settings.delay if settings.delay else MOST_FOR_A_SITE
        self._site_share = int(min(max(fetched_soon, 2), MOST_FOR_A_SITE))
        self._in_hand: Counter[str] = Counter()
        self._outcomes: list[Outcome] = []
        self._unsaved_bytes = 0
        self._round_due = asyncio.Event()

    async def next_round(self, crew: Crew) -> Round:
        """Save what has come, and start on more."""
        self._round_due.clear()
        outcomes, in_hand = self._take_outcomes(), +self._in_hand
        result = await self._store.write(lambda connection: self._exchange(connection, outcomes, in_hand))
        if self._unsaved_bytes < _BATCH_BYTES:
            self._network.pacer.has_room.set()
        for entry in result.leased:
            self._in_hand[entry.site] += 1
            crew.start(self._work_on(entry))
        return result

    async def rest(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(ROUND_SECONDS):
                await self._round_due.wait()

    def wake(self) -> None:
        self._round_due.set()

    async def hand_back(self) -> None:
        """Save what has come, and give up the other leases."""
        outcomes = self._take_outcomes()

        def finish(connection: Connection) -> None:
            self._recorder.record(connection, outcomes, utc_now())
            frontier.release_leases(connection, self._owner, utc_now())

        await self._store.write(finish)

    def _take_outcomes(self) -> list[Outcome]:
        outcomes, self._outcomes, self._unsaved_bytes = self._outcomes, [], 0
        return outcomes

    def _exchange(self, connection: Connection, outcomes: list[Outcome], in_hand: Counter[str]) -> Round:
        now = utc_now()
        frontier.renew_leases(connection, self._owner, now)
        self._recorder.record(connection, outcomes, now)
        run = get_run(connection, self._run_id)
        if run.paused or run.state != "running" or run.deadline <= now:
            return Round([], halted=True)
        room = self._settings.max_backlog - count_waiting(connection)
        leased = self._lease(connection, in_hand, min(room, MOST_IN_HAND) - in_hand.total(), now)
        drained = not leased and not in_hand and frontier.is_drained(connection, now)
        return Round(leased, backed_up=room <= 0, drained=drained)

    def _lease(
        self, connection: Connection, in_hand: Counter[str], room: int, now: datetime
    ) -> list[LeasedUrl]:
        """Share the room among sites, so that a slow one with many URLs holds up no other."""
        due = frontier.due_sites(connection, now) if room > 0 else []
        share = min(max(MOST_IN_HAND // (len({*due, *in_hand}) or 1), 1), self._site_share)
        leased: list[LeasedUrl] = []
        for site in sorted(due, key=lambda site: site in in_hand):
            wanted = min(share - in_hand[site], room - len(leased))
            if wanted > 0 and in_hand[site] <= share // 2:
                leased += frontier.lease_urls(connection, self._owner, site, wanted, now)
        return leased

    async def _work_on(self, entry: LeasedUrl) -> None:
        try:
            with blamed_on(entry.url):
                outcome = await self._fetch(entry)
        except FetchError as error:
            outcome = Outcome(entry, error)
        self._outcomes.append(outcome)
        self._in_hand[entry.site] -= 1
        if not self._in_hand[entry.site]:
            del self._in_hand[entry.site]
        if self._unsaved_bytes >= _BATCH_BYTES:
            self._network.pacer.has_room.clear()
            self.wake()
        elif not self._in_hand or len(self._outcomes) >= _BATCH_PAGES:
            self.wake()

    async def _fetch(self, entry: LeasedUrl) -> Outcome:
        source = self._source_of(entry) if entry.kind == "listing" else None
        conditions = {"If-None-Match": entry.etag, "If-Modified-Since": entry.last_modified}
        headers = {name: value for name, value in conditions.items() if value}
        visit = Visit(entry.url, entry.kind, headers, source.trusted_site if source else None, entry.attempts)
        response = await self._network.download(visit)
        if response.status == 304:
            if not headers:
                raise FetchError("HTTP 304")
            return Outcome(entry, Listing() if source else None, (entry.etag, entry.last_modified))
        self._unsaved_bytes += len(response.body)
        if source is None:
            raw = RawPage(response.url, response.body, header(response, "Content-Type") or None)
            page = FetchedPage(raw, utc_now(), self._run_id, entry.source, entry.query)
            return Outcome(entry, page, _validators(response))
        listing = await asyncio.to_thread(source.read, answer_of(response))
        if entry.depth + 1 >= source.max_pages:
            listing.listings, listing.next_page = [], None
        # An index can stay the same while its sitemaps change, so it is always read whole.
        return Outcome(entry, listing, (None, None) if listing.listings else _validators(response))

    def _source_of(self, entry: LeasedUrl) -> Source:
        known = self._sources.get(entry.source)
        return known or Feed(entry.url, self._settings.max_listing_bytes, named=False)


def _validators(response: Response) -> tuple[str | None, str | None]:
    return _if_sendable(header(response, "ETag")), _if_sendable(header(response, "Last-Modified"))


def _if_sendable(value: str) -> str | None:
    return value if 0 < len(value) <= _LONGEST_VALIDATOR and value.isascii() and value.isprintable() else None
