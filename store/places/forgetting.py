"""Erases a site: its pages, its excerpts and whatever rested on them alone."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from sqlalchemy import Connection, exists, select

from pipelines.addresses.records import Address
from pipelines.errors import KaimuError
from pipelines.matching.listing import Listing
from pipelines.settings import MiningSettings
from store.batches import for_keys, has_key
from store.database import lock
from store.places.entries import PLACES_LOCK
from store.places.publishing import publish
from store.places.resolving import resolve_now
from store.places.sites import is_public_suffix, site_of, site_of_host
from store.places.summary import blank_row
from store.schema.crawl import site_feeds
from store.schema.places import changes, evidence, listings, mentions, places
from store.schema.work import pages


class Forgotten(NamedTuple):
    site: str
    pages: int
    mentions: int
    #: The places that rested on the site alone.
    places: int


@dataclass(frozen=True, slots=True)
class Scope:
    """A host with its subdomains or, where authors share a host, one author's path."""

    host: str
    author: str

    @classmethod
    def parse(cls, text: str) -> Self:
        url = text.strip() if "://" in text else f"http://{text.strip()}"
        try:
            host = (urlsplit(url).hostname or "").rstrip(".").removeprefix("www.").encode("idna").decode()
        except ValueError:
            host = ""
        if not host or is_public_suffix(host):
            raise KaimuError(f"{text!r} is not one site: give a host name such as blog.example.com")
        parts = urlsplit(url)
        scope = cls(host, site_of(f"http://{host}{parts.path}/").partition("/")[2])
        if parts.path.strip("/").lower() != scope.author or parts.query or parts.fragment:
            raise KaimuError(
                f"{text!r} is a page, and only a whole site can be forgotten: to erase it all, give {scope}"
            )
        return scope

    def __str__(self) -> str:
        return f"{self.host}/{self.author}" if self.author else self.host

    def holds(self, url: str) -> bool:
        host = (urlsplit(url).hostname or "").rstrip(".")
        return f".{host}".endswith(f".{self.host}") and self.author in ("", site_of(url).partition("/")[2])


def forget_site(connection: Connection, site: str, settings: MiningSettings, now: datetime) -> Forgotten:
    scope = Scope.parse(site)
    # Pages before the lock, as in mining, so that the two cannot deadlock.
    fetched = select(pages.c.id, pages.c.url).where(pages.c.host.contains(scope.host, autoescape=True))
    page_ids = [page_id for page_id, url in connection.execute(fetched) if scope.holds(url)]
    for_keys(connection, pages.delete().where(has_key(pages.c.id)), page_ids)

    lock(connection, PLACES_LOCK)
    named = select(mentions.c.id, mentions.c.url, mentions.c.listing_id, listings.c.place_id).select_from(
        evidence
    )
    candidates = connection.execute(
        named.where(mentions.c.site.contains(site_of_host(scope.host), autoescape=True))
    )
    gone = [mention for mention in candidates if scope.holds(mention.url)]
    listing_ids, place_ids = {one.listing_id for one in gone}, {one.place_id for one in gone if one.place_id}
    for_keys(connection, mentions.delete().where(has_key(mentions.c.id)), [mention.id for mention in gone])
    resolve_now(connection, listing_ids, settings, now)

    origins = [origin for origin in connection.scalars(select(site_feeds.c.site)) if scope.holds(origin)]
    for_keys(connection, site_feeds.delete().where(has_key(site_feeds.c.site)), origins)
    removed = _erase_traces(connection, scope, listing_ids, place_ids, now)
    return Forgotten(str(scope), len(page_ids), len(gone), removed)


def _erase_traces(
    connection: Connection, scope: Scope, listing_ids: set[int], place_ids: set[str], now: datetime
) -> int:
    """Leave only the ids of the places that have gone, which consumers need in order to drop them."""
    found_there = select(places.c.id, places.c.found_site).where(
        places.c.found_url.is_(None), places.c.found_site.contains(scope.host, autoescape=True)
    )
    earlier = {
        place_id for place_id, site in connection.execute(found_there) if scope.holds(f"http://{site}/")
    }
    for_keys(connection, places.update().where(has_key(places.c.id)).values(found_site=None), earlier)
    touched = place_ids | earlier
    is_retired = select(places).where(has_key(places.c.id), places.c.state.in_(("removed", "merged")))
    retired = {row.id: row._asdict() for row in for_keys(connection, is_retired, touched)}
    publish(connection, dict.fromkeys(retired, blank_row(Listing("", Address()))), retired, {}, now)
    for_keys(connection, changes.update().where(has_key(changes.c.place_id)).values(previous={}), touched)

    is_unused = listings.c.place_id.is_(None) & ~exists().where(mentions.c.listing_id == listings.c.id)
    for_keys(connection, listings.delete().where(has_key(listings.c.id), is_unused), listing_ids)
    for_keys(connection, listings.delete().where(has_key(listings.c.former_place_id), is_unused), touched)
    return sum(row["state"] == "removed" for place_id, row in retired.items() if place_id in place_ids)
