"""Reviewers' decisions as training labels."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, select

from pipelines.matching.labels import LabelledPair
from pipelines.matching.names import parse_name
from store.places.entries import read_claim
from store.schema.places import anchors, decisions, evidence, listings, mentions, places


class PairLabel(NamedTuple):
    url: str
    name: str
    address_text: str
    correct: bool


def review_labels(connection: Connection) -> Iterator[PairLabel]:
    """Whether each reviewed place's pages paired their address with the right name.

    Where a reviewer has renamed the place, their name is the right one, and a name that is no part of it
    is wrong.
    """
    renamed = {
        place_id
        for place_id, fields in connection.execute(
            select(listings.c.place_id, decisions.c.fields)
            .join_from(decisions, anchors, anchors.c.decision_id == decisions.c.id)
            .join(listings, listings.c.id == anchors.c.listing_id)
            .where(decisions.c.kind == "edit")
        )
        if "name" in fields
    }
    decided = select(listings.c.place_id).where(listings.c.id.in_(select(anchors.c.listing_id)))
    query = (
        select(
            mentions.c.url,
            mentions.c.name,
            mentions.c.address_text,
            places.c.id,
            places.c.name,
            places.c.verdict,
        )
        .select_from(evidence.join(places, places.c.id == listings.c.place_id))
        .where(places.c.id.in_(decided))
        .order_by(mentions.c.url, mentions.c.name)
    )
    for url, name, address_text, place_id, place_name, verdict in connection.execute(query):
        if verdict != "reject" and place_id in renamed:
            yield PairLabel(url, place_name, address_text, True)
            if parse_name(name).whole not in parse_name(place_name).whole:
                yield PairLabel(url, name, address_text, False)
        elif verdict:
            yield PairLabel(url, name, address_text, verdict == "accept")


def match_labels(connection: Connection) -> Iterator[LabelledPair]:
    """One pair of listings for each merge, split and refused merge that stands."""
    query = (
        select(decisions.c.id, decisions.c.kind, anchors.c.side, listings.c.content)
        .join_from(decisions, anchors, anchors.c.decision_id == decisions.c.id)
        .join(listings, listings.c.id == anchors.c.listing_id)
        .where(decisions.c.kind.in_(("merge", "split", "keep_apart")))
        .order_by(decisions.c.id, listings.c.id)
    )
    sides: dict[tuple[int, bool], dict[int, str]] = {}
    for decision_id, kind, side, content in connection.execute(query):
        sides.setdefault((decision_id, kind == "merge"), {}).setdefault(side, content)
    for (_, same), contents in sides.items():
        if len(contents) == 2:
            yield LabelledPair(read_claim(contents[0]).listing, read_claim(contents[1]).listing, same)
