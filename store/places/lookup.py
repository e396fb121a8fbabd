"""Reads places for someone who is about to correct them."""

from typing import Any

from sqlalchemy import Connection, Executable, func, select

from pipelines.errors import KaimuError
from store.places.identity import PlaceRow
from store.places.search import matches
from store.schema.places import anchors, decisions, duplicates, evidence, listings, mentions, places

_BRIEF = ("id", "name", "address", "state", "status", "confidence", "source_url")
_INTERNAL = frozenset(("door_key", "street_key", "draw", "listing_id", "url_key", "fingerprint"))


def current_id(connection: Connection, place_id: str) -> str | None:
    """The id itself, the one that it was merged into, or None if it was never minted."""
    target = func.coalesce(places.c.merged_into, places.c.id)
    found: str | None = connection.scalar(select(target).where(places.c.id == place_id.strip().lower()))
    return found


def current_place(connection: Connection, place_id: str) -> PlaceRow:
    found = connection.execute(select(places).where(places.c.id == current_id(connection, place_id))).first()
    if not found:
        raise KaimuError(f"there is no place with the id {place_id!r}")
    if found.state == "removed":
        raise KaimuError(f"place {place_id} was removed when its last evidence went")
    return found._asdict()


def find_places(connection: Connection, text: str, limit: int) -> list[dict[str, Any]]:
    found = select(*places.c[_BRIEF]).where(matches(text), places.c.state.not_in(("merged", "removed")))
    return _records(connection, found.order_by(places.c.id).limit(limit))


def awaiting_review(connection: Connection, limit: int) -> list[dict[str, Any]]:
    """Possible duplicates, then doubtful places."""
    other = places.alias()
    pairs = (
        select(
            *places.c[_BRIEF],
            *(other.c[name].label(f"other_{name}") for name in _BRIEF[:3]),
            duplicates.c.score,
        )
        .join_from(duplicates, places, places.c.id == duplicates.c.place_id)
        .join(other, other.c.id == duplicates.c.other_id)
        .order_by(duplicates.c.score.desc())
    )
    doubtful = (
        select(*places.c[_BRIEF]).where(places.c.state == "doubtful").order_by(places.c.usefulness.desc())
    )
    found = _records(connection, pairs.limit(limit))
    return found + _records(connection, doubtful.limit(limit - len(found)))


def place_with_evidence(connection: Connection, place_id: str) -> dict[str, Any]:
    """The decisions are those that stand."""
    place = current_place(connection, place_id)
    is_its_own = listings.c.place_id == place["id"]
    anchored = (
        select(anchors.c.decision_id).join(listings, listings.c.id == anchors.c.listing_id).where(is_its_own)
    )
    return {name: value for name, value in place.items() if name not in _INTERNAL} | {
        "mentions": _records(
            connection, select(mentions).select_from(evidence).where(is_its_own).order_by(mentions.c.id)
        ),
        "decisions": _records(
            connection, select(decisions).where(decisions.c.id.in_(anchored)).order_by(decisions.c.id)
        ),
    }


def _records(connection: Connection, query: Executable) -> list[dict[str, Any]]:
    rows = connection.execute(query).mappings()
    return [{name: value for name, value in row.items() if name not in _INTERNAL} for row in rows]
