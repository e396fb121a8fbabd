"""The listings that await verification."""

from datetime import datetime

from sqlalchemy import Connection, func, select, update

from store.database import lock
from store.extraction_queue import set_aside_mined
from store.places.entries import PLACES_LOCK
from store.schema.places import listings, mentions

IS_QUEUED = listings.c.queued_at.is_not(None)


def pending(connection: Connection) -> tuple[int, datetime | None]:
    """How many listings wait, and since when."""
    depth, oldest = connection.execute(
        select(func.count(), func.min(listings.c.queued_at)).where(IS_QUEUED)
    ).one()
    return depth, oldest


def oldest_listings(connection: Connection, limit: int) -> list[int]:
    queued = select(listings.c.id).where(IS_QUEUED)
    return list(connection.scalars(queued.order_by(listings.c.queued_at).limit(limit)))


def set_aside_listing(connection: Connection, listing_id: int, reason: str) -> None:
    """Its pages are set aside in its place, since mining them again is what queues it again."""
    urls = connection.scalars(select(mentions.c.url).where(mentions.c.listing_id == listing_id)).all()
    # Pages before places, as in extraction, so that the two cannot deadlock.
    set_aside_mined(connection, urls, reason)
    lock(connection, PLACES_LOCK)
    connection.execute(update(listings).where(listings.c.id == listing_id).values(queued_at=None))
