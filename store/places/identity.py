"""Gives each group of listings its id: one that it had before if it can, or else a new one."""

import secrets
from base64 import b32hexencode
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from store.places.entries import Entry
from store.places.grouping import Group

PlaceRow = dict[str, Any]
ID_PREFIX = "km"


@dataclass(slots=True)
class Identities:
    id_of: dict[Group, str] = field(default_factory=dict)
    #: The place that each id which no group has taken leads to, or None if its evidence is gone.
    retired: dict[str, str | None] = field(default_factory=dict)
    #: The place that each group under another id has left.
    split_from: dict[str, str] = field(default_factory=dict)

    def listing_ids(self, entry: Entry, group: Group | None) -> tuple[str | None, str | None]:
        """A listing's `place_id` and `former_place_id` from now on."""
        if group is None:
            return None, entry.place_id or entry.former_place_id
        formers = (entry.former_place_id, entry.place_id)
        return self.id_of[group], next((former for former in formers if former in self.retired), None)


def mint_id(now: datetime) -> str:
    """Ids sort by age. They begin with letters so that no spreadsheet reads one as a number."""
    return (
        ID_PREFIX
        + b32hexencode(int(now.timestamp()).to_bytes(5) + secrets.token_bytes(5)).decode().lower()[1:]
    )


def assign_ids(groups: Iterable[Group], stored: Mapping[str, PlaceRow], now: datetime) -> Identities:
    identities, groups = Identities(), list(groups)
    bids = sorted((bid for group in groups for bid in _bids(group, stored)), key=lambda bid: bid[0])
    holders: dict[str, Group] = {}
    bidders: defaultdict[str, list[Group]] = defaultdict(list)
    for _, place_id, group in bids:
        bidders[place_id].append(group)
        if place_id not in holders and group not in identities.id_of:
            holders[place_id], identities.id_of[group] = group, place_id
    for group in groups:
        if group not in identities.id_of:
            identities.id_of[group] = mint_id(now)
        place_id = identities.id_of[group]
        current = {entry.place_id for entry in group.entries if entry.place_id}
        if place_id not in current and (left := current & holders.keys()):
            identities.split_from[place_id] = min(left)
    for place_id in stored.keys() - holders.keys():
        identities.retired[place_id] = identities.id_of[bidders[place_id][0]] if bidders[place_id] else None
    return identities


def _bids(group: Group, stored: Mapping[str, PlaceRow]) -> list[tuple[tuple[Any, ...], str, Group]]:
    """The group's claim to each id that its listings have had, ranked.

    First comes the id that a reviewer chose, then one in use, one that consumers have seen, the older
    one; and of two groups that claim one id, the one with more listings that did not come by a merge.
    """
    current = Counter(entry.place_id for entry in group.entries)
    natives = Counter(entry.place_id for entry in group.entries if not entry.former_place_id)
    chosen = {row.place_id: row.id for row, _ in group.decisions if row.kind in ("merge", "split")}
    place_ids = {place_id for entry in group.entries for place_id in (entry.place_id, entry.former_place_id)}
    return [
        (
            (
                -chosen.get(place_id, 0),
                place_id not in current,
                stored[place_id]["verified_at"] is None,
                stored[place_id]["created_at"],
                place_id,
                -natives[place_id],
                -current[place_id],
            ),
            place_id,
            group,
        )
        for place_id in filter(None, place_ids)
    ]
