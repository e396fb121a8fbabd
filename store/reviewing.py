"""What awaits a reviewer, and what reviewers have decided."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, or_, select

from store.browsing import records
from store.exports.queries import Query
from store.exports.reading import Row
from store.schema.places import decisions, duplicates, places

ReviewQueue = Literal["doubtful", "duplicates", "audit"]

_STANDS = decisions.c.undone_at.is_(None)
_QUEUES: dict[ReviewQueue, Query] = {
    "doubtful": select(places.c.id)
    .where(places.c.state == "doubtful")
    .order_by(places.c.usefulness.desc(), places.c.id),
    "duplicates": select(duplicates.c.place_id.label("id"), *duplicates.c["other_id", "score"]).order_by(
        duplicates.c.score.desc(), *duplicates.primary_key
    ),
    # A place that a reviewer has vouched for says nothing of Kaimu's own precision.
    "audit": select(places.c.id)
    .where(places.c.state == "verified", places.c.verdict.is_(None))
    .order_by(places.c.draw, places.c.id),
}


def awaiting(connection: Connection, queue: ReviewQueue, limit: int, offset: int = 0) -> list[Row]:
    """The most useful first or, for the audit, in a fixed random order. Each has the `id` of a place."""
    return records(connection, _QUEUES[queue].limit(limit).offset(offset))


def count_awaiting(connection: Connection, queue: ReviewQueue, at_most: int) -> int:
    first = _QUEUES[queue].with_only_columns(1, maintain_column_froms=True).order_by(None).limit(at_most)
    return connection.execute(select(func.count()).select_from(first.subquery())).scalar_one()


def neighbours_of(connection: Connection, place: Row, limit: int) -> list[Row]:
    """The other places at its door, the surest first."""
    # Without a filter on state, so that SQLite has only the door's index to choose.
    query = select(*places.c["id", "name", "address", "state", "status"]).where(
        places.c.door == place["door"], places.c.id != place["id"]
    )
    found = records(connection, query.order_by(places.c.confidence.desc(), places.c.id))
    return [other for other in found if other["state"] in ("verified", "doubtful")][:limit]


def decisions_on(connection: Connection, place_id: str, limit: int) -> list[Row]:
    """The latest first, with those that were undone."""
    return _decisions(
        connection, limit, or_(decisions.c.place_id == place_id, decisions.c.other_id == place_id)
    )


def decisions_by(connection: Connection, author: str, limit: int) -> list[Row]:
    """Those that stand, the latest first."""
    return _decisions(connection, limit, decisions.c.author == author, _STANDS)


def made_with(connection: Connection, decision_id: int) -> list[int]:
    """A decision and those of the same keystroke, such as a fix and its acceptance. The latest first."""
    given = decisions.alias()
    same = (decisions.c[name] == given.c[name] for name in ("place_id", "decided_at"))
    query = select(decisions.c.id).where(given.c.id == decision_id, _STANDS, *same)
    return list(connection.scalars(query.order_by(decisions.c.id.desc())))


def audit_verdicts(connection: Connection, since: datetime | None = None) -> tuple[int, int]:
    """How many audited places were right, and how many were audited. A place's latest verdict counts."""
    recent = [decisions.c.decided_at >= since] if since else []
    latest = select(func.max(decisions.c.id)).where(decisions.c.audit, _STANDS, *recent)
    counts = select(func.count().filter(decisions.c.kind == "accept"), func.count())
    counted = decisions.c.id.in_(latest.group_by(decisions.c.place_id).correlate(None))
    right, audited = connection.execute(counts.where(counted)).one()
    return right, audited


def _decisions(connection: Connection, limit: int, *where: ColumnElement[bool]) -> list[Row]:
    named = select(decisions, places.c.name).outerjoin(places, places.c.id == decisions.c.place_id)
    return records(connection, named.where(*where).order_by(decisions.c.id.desc()).limit(limit))
