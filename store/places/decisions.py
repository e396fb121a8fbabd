"""Reviewers' decisions. Each is tied to names and addresses, not to mentions, so it outlives every crawl."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from pipelines.errors import KaimuError
from pipelines.matching.listing import Listing
from pipelines.settings import MiningSettings
from store.batches import insert_rows
from store.database import lock
from store.places.description import NO_POSITION
from store.places.edits import checked_columns
from store.places.entries import PLACES_LOCK, Claim, address_from, listing_row, queue_listings, read_claim
from store.places.grouping import spelling_of
from store.places.identity import PlaceRow
from store.places.lookup import current_place
from store.places.resolving import resolve_now
from store.schema.places import anchors, decisions, evidence, listings, mentions

_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Reviewer:
    """Each method takes effect in the caller's transaction, and returns the id by which to undo it."""

    connection: Connection
    settings: MiningSettings
    now: datetime
    author: str | None = None

    def accept(self, place_id: str, *, audit: bool = False) -> int:
        place = self._place(place_id)
        return self._decide("accept", place, [[self._main_listing(place)]], audit=audit)

    def reject(self, place_id: str, *, audit: bool = False) -> int:
        place = self._place(place_id)
        return self._decide("reject", place, [[self._main_listing(place)]], audit=audit)

    def edit(self, place_id: str, fields: Mapping[str, object]) -> int:
        """Pages that use the corrected name or address count for this place from now on."""
        place = self._place(place_id)
        columns = checked_columns(fields, place, self.settings.models)
        anchored = {self._main_listing(place)}
        if columns.keys() & {"name", "address_parts"}:
            edited = place | columns
            corrected = listing_row(Claim(Listing(edited["name"], address_from(edited["address_parts"]))))
            queue_listings(self.connection, [corrected], self.now)
            anchored.add(corrected["id"])
        return self._decide("edit", place, [anchored], fields=columns)

    def merge(self, keep_id: str, other_id: str) -> int:
        """The first place keeps its id and name, and its address unless one of the two has moved."""
        keep, other = self._two_places(keep_id, other_id)
        held = ["name"]
        if keep["door_key"] != other["door_key"] and "moved" not in (keep["status"], other["status"]):
            held += ["address_parts", "address_text", *NO_POSITION]
        sides: list[Collection[int]] = [self._listings(keep), self._listings(other)]
        return self._decide("merge", keep, sides, other=other, fields={name: keep[name] for name in held})

    def keep_apart(self, place_id: str, other_id: str) -> int:
        place, other = self._two_places(place_id, other_id)
        return self._decide("keep_apart", place, [self._listings(place), self._listings(other)], other=other)

    def split(self, place_id: str, mention_ids: Collection[int]) -> int:
        """Move these mentions, and all that spell name and address as they do, to a place of their own."""
        place = self._place(place_id)
        own = self._listings(place)
        of_place = (
            select(mentions.c.id, listings.c.id)
            .select_from(evidence)
            .where(listings.c.place_id == place["id"])
        )
        listing_of = dict(self.connection.execute(of_place).all())
        if strangers := set(mention_ids) - listing_of.keys():
            raise KaimuError(f"mention {min(strangers)} is not evidence for place {place['id']}")
        spellings = {spelling_of(own[listing_of[mention_id]]) for mention_id in mention_ids}
        leaving = {listing_id for listing_id, listing in own.items() if spelling_of(listing) in spellings}
        if not leaving or leaving >= set(listing_of.values()):
            raise KaimuError(
                "to split a place, choose mentions whose name or address differs from the others'"
            )
        return self._decide("split", place, [own.keys() - leaving, leaving])

    def undo(self, decision_id: int) -> int:
        lock(self.connection, PLACES_LOCK)
        stands = (decisions.c.id == decision_id) & decisions.c.undone_at.is_(None)
        undoing = decisions.update().where(stands).values(undone_at=self.now)
        if not (0 < decision_id <= _LARGEST_ID and self.connection.execute(undoing).rowcount):
            raise KaimuError(f"there is no decision {decision_id} to undo")
        released = (
            anchors.delete().where(anchors.c.decision_id == decision_id).returning(anchors.c.listing_id)
        )
        resolve_now(self.connection, set(self.connection.scalars(released)), self.settings, self.now)
        return decision_id

    def _decide(
        self,
        kind: str,
        place: PlaceRow,
        sides: list[Collection[int]],
        *,
        other: PlaceRow | None = None,
        fields: dict[str, Any] | None = None,
        audit: bool = False,
    ) -> int:
        row = {
            "kind": kind,
            "place_id": place["id"],
            "other_id": other and other["id"],
            "fields": fields or {},
        }
        recorded = decisions.insert().values(**row, audit=audit, author=self.author, decided_at=self.now)
        decision_id: int = self.connection.execute(recorded.returning(decisions.c.id)).scalar_one()
        anchored = [
            {"decision_id": decision_id, "listing_id": listing_id, "side": side}
            for side, listing_ids in enumerate(sides)
            for listing_id in listing_ids
        ]
        insert_rows(self.connection, anchors, anchored)
        resolve_now(self.connection, set().union(*sides), self.settings, self.now)
        return decision_id

    def _place(self, place_id: str) -> PlaceRow:
        lock(self.connection, PLACES_LOCK)
        return current_place(self.connection, place_id)

    def _two_places(self, first_id: str, second_id: str) -> tuple[PlaceRow, PlaceRow]:
        first, second = self._place(first_id), self._place(second_id)
        if first["id"] == second["id"]:
            raise KaimuError(f"{first_id} and {second_id} are one place already")
        return first, second

    def _listings(self, place: PlaceRow) -> dict[int, Listing]:
        query = select(listings.c.id, listings.c.content).where(listings.c.place_id == place["id"])
        return {
            listing_id: read_claim(content).listing for listing_id, content in self.connection.execute(query)
        }

    def _main_listing(self, place: PlaceRow) -> int:
        """The listing nearest to what the reviewer saw. If the place splits, the decision goes with it."""
        own = self._listings(place)
        return max(
            own,
            key=lambda key: (own[key].name == place["name"], str(own[key].address) == place["address"], key),
        )
