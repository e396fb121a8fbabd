"""What the crawler should search for next."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from store.schema.places import places


class Doubt(NamedTuple):
    id: str
    name: str
    address: str
    county: str | None
    confidence: float
    usefulness: float


def doubtful_places(connection: Connection, limit: int, offset: int = 0) -> list[Doubt]:
    """The places that are still in doubt, the most useful to settle first."""
    query = select(*(places.c[name] for name in Doubt._fields)).where(places.c.state == "doubtful")
    ordered = query.order_by(places.c.usefulness.desc(), places.c.id).limit(limit).offset(offset)
    return [Doubt._make(row) for row in connection.execute(ordered)]
