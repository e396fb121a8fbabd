"""The way out of the verification queue for a listing that cannot be resolved."""

from sqlalchemy import Connection, select, update

from store.database import lock
from store.extraction_queue import set_aside_mined
from store.places.entries import PLACES_LOCK
from store.schema.places import listings, mentions


def oldest_listings(connection: Connection, limit: int) -> list[int]:
    queued = select(listings.c.id).where(listings.c.queued_at.is_not(None))
    return list(connection.scalars(queued.order_by(listings.c.queued_at).limit(limit)))


def set_aside_listing(connection: Connection, listing_id: int, reason: str) -> None:
    """Its pages are set aside in its place, since mining them again is what queues it again."""
    urls = connection.scalars(select(mentions.c.url).where(mentions.c.listing_id == listing_id)).all()
    # Pages before places, as in extraction, so that the two cannot deadlock.
    set_aside_mined(connection, urls, reason)
    lock(connection, PLACES_LOCK)
    connection.execute(update(listings).where(listings.c.id == listing_id).values(queued_at=None))
