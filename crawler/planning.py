"""What a run starts from."""

import logging
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from crawler.areas import find_areas
from crawler.network.guard import rules_digest
from crawler.settings import CrawlSettings
from crawler.sources.base import SearchSource, Source
from crawler.sources.catalogue import configured_sources
from crawler.sources.feeds import LEARNED
from crawler.sources.learned import learned_feeds
from store.frontier import PATIENCE, Link, Origin, enqueue, lock_frontier, reopen
from store.runs import mark_seeded
from store.sites import held_sites
from store.sources import record_outcome

logger = logging.getLogger(__name__)


def check_settings(settings: CrawlSettings) -> None:
    """Raise a KaimuError for a city or a source that no crawl could use."""
    if settings.cities:
        find_areas(settings.cities)
    configured_sources(settings)
    if not settings.contact and not settings.only_net:
        logger.warning("Sites cannot tell whom to write to: set `contact` to your URL or e-mail address.")


def seed(
    connection: Connection, settings: CrawlSettings, sources: Sequence[Source], run_id: int, now: datetime
) -> None:
    """Queue the run's feeds and listings, and what earlier runs left. Only the first call does anything."""
    lock_frontier(connection)
    if not mark_seeded(connection, run_id, now):
        return
    listed = [source for source in sources if not isinstance(source, SearchSource)]
    names = [source.name for source in listed] + [LEARNED] * settings.learn_feeds
    reopen(connection, run_id, names, rules_digest(settings), now)
    holds = {held.site: held for held in held_sites(connection, now + PATIENCE)}
    for source in listed:
        enqueue(connection, "listing", [Link(source.url)], Origin(run_id, source.name), now)
        if held := holds.get(source.site):
            error = f"left alone until {held.held_until:%Y-%m-%d %H:%M} UTC after {held.reason}"
            record_outcome(connection, run_id, source.name, error)
    if settings.learn_feeds:
        links = learned_feeds(connection, {source.site for source in listed}, now)
        enqueue(connection, "listing", links, Origin(run_id, LEARNED), now)
