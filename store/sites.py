"""What each site has asked of us: its robots.txt, and how long to stay away."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, case, or_, select

from store.database import upsert
from store.schema.crawl import sites


class HeldSite(NamedTuple):
    site: str
    held_until: datetime
    reason: str


def load_robots(connection: Connection, site: str, fetched_since: datetime | None = None) -> str | None:
    fresh = [] if fetched_since is None else [sites.c.robots_at >= fetched_since]
    text: str | None = connection.scalar(select(sites.c.robots).where(sites.c.site == site, *fresh))
    return text


def save_robots(connection: Connection, site: str, text: str, now: datetime) -> None:
    robots = {"robots": text, "robots_at": now}
    insert = upsert(connection, sites).values(site=site, **robots)
    connection.execute(insert.on_conflict_do_update(index_elements=["site"], set_=robots))


def hold_site(connection: Connection, site: str, until: datetime, reason: str) -> None:
    """Lease none of the site's URLs until then. A hold is never shortened."""
    is_longer = or_(sites.c.held_until.is_(None), sites.c.held_until < until)
    # Each URL that was waiting behind a refusal reports the same rest, and the refusal is the reason to keep.
    is_same_rest = sites.c.held_until > until - timedelta(seconds=5)
    insert = upsert(connection, sites).values(site=site, held_until=until, reason=reason)
    hold = {"held_until": until, "reason": case((is_same_rest, sites.c.reason), else_=insert.excluded.reason)}
    connection.execute(insert.on_conflict_do_update(index_elements=["site"], set_=hold, where=is_longer))


def held_sites(connection: Connection, now: datetime, only_site: str | None = None) -> list[HeldSite]:
    chosen = [sites.c.site == only_site] if only_site else []
    query = select(*sites.c[HeldSite._fields]).where(sites.c.held_until > now, *chosen)
    return [HeldSite(*row) for row in connection.execute(query.order_by(sites.c.site))]
