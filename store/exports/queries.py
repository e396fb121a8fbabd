"""The public tables as queries. docs/tables.md describes every column, and the SQL views have the same."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, and_, case, exists, or_, select

from store.days import start_of
from store.exports.filters import PlaceFilter
from store.schema.basemap import base_matches, base_places
from store.schema.places import changes, evidence, listings, mentions, places

Query = Select[*tuple[Any, ...]]

_POSITION = ("lat", "lon", "geo_precision", "geo_source")
_ATTRIBUTES = ("category", "brand", "branch", "phone", "opening_hours", "website")
_IS_LISTED = places.c.state == "verified"


def select_places(wanted: PlaceFilter) -> Query:
    query = select(places.c.id, *_place_columns(wanted)).select_from(_with_base_map(places))
    return query.where(_IS_LISTED, *_conditions(wanted))


def select_evidence(wanted: PlaceFilter) -> Query:
    query = select(
        mentions.c.id.label("mention_id"),
        listings.c.place_id,
        *mentions.c["name", "address", "address_text", "confidence", "url", "site", "excerpt"],
        *mentions.c["published", "fetched_at", "model_version"],
        *mentions.c["event", "event_date", "event_planned", "event_sentence", "event_cause"],
        *mentions.c[("former_address", *_POSITION, *_ATTRIBUTES, "visit_slots")],
    )
    source = _with_base_map(evidence.join(places, places.c.id == listings.c.place_id))
    return query.select_from(source).where(_IS_LISTED, *_conditions(wanted))


def select_changes(wanted: PlaceFilter) -> Query:
    """Each change, with its place as it stands now."""
    query = select(
        changes.c.sequence,
        changes.c.kind.label("change"),
        *changes.c["changed_at", "other_id", "previous"],
        _IS_LISTED.label("listed"),
        changes.c.place_id.label("id"),
        *_place_columns(wanted),
    )
    source = _with_base_map(changes.outerjoin(places, places.c.id == changes.c.place_id))
    return query.select_from(source).where(*_conditions(wanted))


def _with_base_map(source: FromClause) -> FromClause:
    matched = source.outerjoin(base_matches, base_matches.c.place_id == places.c.id)
    return matched.outerjoin(base_places, base_places.c.id == base_matches.c.base_id)


def _place_columns(wanted: PlaceFilter) -> list[ColumnElement[Any]]:
    return [
        *places.c[("name", "aliases", "address", "floor", "address_text", "county", "district", *_POSITION)],
        *places.c["confidence", "status", "opened_on", "opened_about"],
        _novelty(wanted).label("novelty"),
        base_matches.c.base_id,
        base_places.c.name.label("base_name"),
        base_places.c.address.label("base_address"),
        _base_change().label("base_change"),
        *places.c[_ATTRIBUTES],
        *places.c["visit_times", "visit_posts"],
        *places.c["event", "event_date", "event_sentence", "event_cause", "event_url"],
        *places.c["source_url", "excerpt", "fetched_at", "model_version"],
        *places.c["mention_count", "site_count", "last_published"],
        places.c.verified_at.label("found_at"),
        places.c.updated_at,
    ]


def _novelty(wanted: PlaceFilter) -> ColumnElement[str]:
    in_window = and_(
        places.c.status != "closed",
        places.c.opened_about >= wanted.window_start,
        or_(places.c.opened_about <= wanted.as_of, places.c.status == "opening_soon"),
    )
    return case((base_matches.c.base_id.is_not(None), "known"), (in_window, "newly_opened"), else_="missing")


def _base_change() -> ColumnElement[str]:
    return case(
        (and_(base_matches.c.base_id.is_not(None), places.c.status == "closed"), "closed"),
        (base_matches.c.at_former_address, "moved"),
    )


def _conditions(wanted: PlaceFilter) -> Iterator[ColumnElement[bool]]:
    if wanted.counties:
        yield places.c.county.in_(wanted.counties)
    if wanted.statuses:
        yield places.c.status.in_(wanted.statuses)
    if wanted.novelty:
        yield _novelty(wanted).in_(wanted.novelty)
    if wanted.new:
        yield base_matches.c.base_id.is_(None)
    if wanted.min_confidence is not None:
        yield places.c.confidence >= wanted.min_confidence
    if wanted.opened_since:
        yield places.c.opened_about >= wanted.opened_since
    if wanted.found_since:
        yield places.c.verified_at >= start_of(wanted.found_since)
    if wanted.changed_since:
        log = changes.alias("log")
        yield exists().where(
            log.c.place_id == places.c.id, log.c.changed_at >= start_of(wanted.changed_since)
        )
