"""Chooses the feeds to read for sites that have yielded places, whose next pages then cost no quota."""

from collections.abc import Container, Iterator
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from protego import Protego
from sqlalchemy import Connection

from crawler.sources.feeds import LEARNED_LISTINGS, is_comments_feed
from store.feeds import FruitfulSite, dead_listings, fruitful_sites
from store.frontier import Link
from store.places.sites import site_of_host
from store.sites import load_robots
from store.urls import clean_url

#: A site is followed until it has yielded no place for this long.
FOLLOW = timedelta(days=60)
#: A feed that was gone or forbidden is passed over for this long.
SHUN = timedelta(days=30)
REREAD = timedelta(hours=12)


def learned_feeds(connection: Connection, covered_sites: Container[str], now: datetime) -> list[Link]:
    dead = dead_listings(connection, now - SHUN)
    sites = [found for found in fruitful_sites(connection, now - FOLLOW) if found.site not in covered_sites]
    # A feed that has been read since it is taken to have changed is not queued again.
    return [Link(url, now - REREAD) for site in sites for url in _best_feeds(connection, site, dead)]


def _best_feeds(connection: Connection, fruitful: FruitfulSite, dead: set[str]) -> list[str]:
    for candidates in _candidates(connection, fruitful):
        # A page could otherwise have us poll any URL on the web every day.
        own = (url for url in candidates if url and _publisher(url) == _publisher(fruitful.site))
        if alive := [url for url in own if url not in dead and not is_comments_feed(url)]:
            return alive[:LEARNED_LISTINGS]
    return []


def _publisher(url: str) -> str:
    return site_of_host(urlsplit(url).hostname or "")


def _candidates(connection: Connection, fruitful: FruitfulSite) -> Iterator[list[str] | list[str | None]]:
    """Best first: the feeds that its pages advertise, its sitemaps, or whatever its home page advertises."""
    yield fruitful.feeds
    robots = Protego.parse(load_robots(connection, fruitful.site) or "")
    yield [clean_url(url, fruitful.site) for url in robots.sitemaps]
    yield [f"{fruitful.site}/"]
