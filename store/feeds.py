"""The sites that have yielded places, with the feeds that their pages advertise."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from pipelines.records import MinedPage
from store.database import upsert
from store.schema.crawl import site_feeds, urls
from store.urls import clean_url, site_of_url

MAX_FEEDS_A_SITE = 5


class FruitfulSite(NamedTuple):
    site: str
    feeds: list[str]


def remember_feeds(connection: Connection, mined: Sequence[MinedPage], now: datetime) -> None:
    """Note the sites of the pages that hold a verified place."""
    advertised: dict[str, list[str]] = {}
    for page in mined:
        if any(mention.verified for mention in page.mentions) and (url := clean_url(page.url)):
            feeds = [clean_url(feed, url) for feed in page.feeds[:MAX_FEEDS_A_SITE]]
            site = site_of_url(url)
            advertised[site] = [feed for feed in feeds if feed] or advertised.get(site, [])
    insert = upsert(connection, site_feeds)
    # One order for all writers, so that they cannot deadlock.
    for site, feeds_of_site in sorted(advertised.items()):
        news = {"yielded_at": now, "feeds": feeds_of_site} if feeds_of_site else {"yielded_at": now}
        row = insert.values(site=site, feeds=feeds_of_site, yielded_at=now)
        connection.execute(row.on_conflict_do_update(index_elements=["site"], set_=news))


def fruitful_sites(connection: Connection, since: datetime) -> list[FruitfulSite]:
    query = select(*site_feeds.c["site", "feeds"]).where(site_feeds.c.yielded_at >= since)
    return [FruitfulSite(*row) for row in connection.execute(query.order_by(site_feeds.c.site))]


def dead_listings(connection: Connection, since: datetime) -> set[str]:
    """The feeds that turned out to be gone, forbidden or no feeds."""
    is_dead = (urls.c.state.in_(["dropped", "refused"]), urls.c.kind == "listing")
    return set(connection.scalars(select(urls.c.url).where(*is_dead, urls.c.queued_at >= since)))
