"""The extract job: leases a batch of fetched pages, mines it, and commits its mentions."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

from pipelines.mining import Miner
from pipelines.records import MinedPage, RawPage
from store import extraction_queue
from store.database import Store, utc_now
from store.extraction_queue import MAX_ATTEMPTS, LeasedPage
from store.feeds import remember_feeds
from store.places.saving import FetchedMentions, save_pages
from store.runs import add_counts
from workers.blame import NO_FAULT_OF_THE_WORK, reason_of
from workers.settings import Settings

FIRST_RETRY = timedelta(seconds=1)
WARM_UP = RawPage("", "<p>店名：霧鹿麵舖<p>地址：台北市大安區復興南路二段9號".encode())

logger = logging.getLogger(__name__)


class Extractor:
    """Holds the models, so make one for each process. `owner` names that process's leases."""

    def __init__(self, store: Store, settings: Settings, owner: str) -> None:
        self._store, self._settings, self._owner = store, settings, owner
        self._miner = Miner(settings)
        # The compiled loops load on first use, which is better spent before there are pages waiting.
        self._miner.mine([WARM_UP])

    def extract_batch(self) -> int:
        """Return the number of pages taken, which is 0 when none was due."""
        size, duration = self._settings.batch_size, timedelta(seconds=self._settings.lease_seconds)
        with self._store.write() as connection:
            batch = extraction_queue.lease_pages(connection, self._owner, size, utc_now(), duration)
        if batch:
            self._extract(batch)
        return len(batch)

    def hand_back(self) -> None:
        """Give up a batch that was cut short through no fault of its pages, as by Ctrl-C or an outage."""
        with self._store.write() as connection:
            extraction_queue.release_pages(connection, self._owner, utc_now(), blameless=True)

    def _extract(self, batch: Sequence[LeasedPage]) -> None:
        try:
            mined = self._miner.mine([page.raw for page in batch])
            self._commit(list(zip(batch, mined, strict=True)))
            return
        except NO_FAULT_OF_THE_WORK:
            raise
        except Exception as error:
            if len(batch) == 1:
                self._retry_later(batch[0], error)
                return
        # Halving finds the page at fault without failing its neighbours.
        middle = len(batch) // 2
        self._extract(batch[:middle])
        self._extract(batch[middle:])

    def _retry_later(self, page: LeasedPage, error: Exception) -> None:
        is_last = page.attempts >= MAX_ATTEMPTS
        wait = timedelta() if is_last else FIRST_RETRY * 2 ** (page.attempts - 1)
        reason = reason_of(error)
        logger.warning("attempt %d to mine %s: %s", page.attempts, page.raw.url, reason, exc_info=is_last)
        with self._store.write() as connection:
            extraction_queue.retry_page(connection, self._owner, page.id, reason, utc_now() + wait)

    def _commit(self, results: list[tuple[LeasedPage, MinedPage]]) -> None:
        version, page_ids = self._miner.version, [page.id for page, _ in results]
        with self._store.write() as connection:
            now = utc_now()
            still_ours = extraction_queue.finish_pages(connection, self._owner, page_ids, version, now)
            results = [(page, mined) for page, mined in results if page.id in still_ours]
            save_pages(
                connection, [FetchedMentions(mined, page.fetched_at) for page, mined in results], version, now
            )
            remember_feeds(connection, [mined for _, mined in results], now)
            counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
            for page, mined in results:
                # A page that is mined again was counted by its run the first time.
                if page.run_id is not None and not page.mined_before:
                    counts[page.run_id].update(_funnel_steps(mined))
            for run_id in sorted(counts):
                add_counts(connection, run_id, counts[run_id])


def _funnel_steps(page: MinedPage) -> list[str]:
    if page.refusal:
        return [f"dropped/mine/{page.refusal}"]
    steps = ["mined"] if page.mentions else ["mined", "dropped/mine/no address on the page"]
    for mention in page.mentions:
        if mention.name is None:
            steps += ["addresses", "dropped/pair/no name for the address"]
        else:
            steps += ["addresses", "pairs", "verified" if mention.verified else "dropped/pair/in doubt"]
    return steps
