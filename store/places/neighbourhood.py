"""Finds every listing whose place could change because some listings did.

Listings are compared only within small blocks: at one door, with one name on one road, and so on. A
neighbourhood is closed under those blocks, under sharing a place and under decisions, so grouping it
afresh gives just what grouping the whole store would. That is why the order of arrival does not matter.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, exists, or_, select

from pipelines.matching.names import grams, parse_name
from store.batches import AnyRow, for_keys, has_key
from store.places.entries import Entry, read_claim
from store.schema.places import anchors, decisions, listings, mentions

#: With more businesses than this a door is a mall's, and with more doors a name is a chain's.
SMALL_BLOCK = 8

ENTRIES = select(
    *(column for column in listings.c if column.name != "queued_at"),
    listings.c.queued_at.is_not(None),
    or_(
        exists().where(mentions.c.listing_id == listings.c.id),
        exists().where(anchors.c.listing_id == listings.c.id),
    ),
)
_BY_COLUMN = {column.name: ENTRIES.where(has_key(column)) for column in listings.c}
_DECISIONS_ABOUT = select(decisions).where(
    decisions.c.id.in_(select(anchors.c.decision_id).where(has_key(anchors.c.listing_id)))
)
_ANCHORS_OF = select(anchors).where(has_key(anchors.c.decision_id))


class Block(NamedTuple):
    """`part` is a piece of a name, which divides a crowded door, or an area, which divides a street."""

    kind: Literal["door", "piece", "street", "name"]
    key: int
    part: str = ""


class Decision(NamedTuple):
    row: AnyRow
    #: The ids of the listings on each side.
    sides: tuple[list[int], list[int]]

    @property
    def together(self) -> list[list[int]]:
        """Each list is one place, and no two of them are."""
        first, second = map(sorted, self.sides)
        return [first + second, []] if self.row.kind == "merge" else [first, second]


class Neighbourhood:
    def __init__(self, connection: Connection, seeds: Sequence[AnyRow]) -> None:
        """`seeds` are rows of `ENTRIES`."""
        self.entries: dict[int, Entry] = {}
        #: The live members of each block that is small enough to compare.
        self.blocks: dict[Block, list[Entry]] = {}
        self.decisions: dict[int, Decision] = {}
        self._connection = connection
        self._loaded: dict[int, Entry] = {}
        self._members: defaultdict[Block, list[Entry]] = defaultdict(list)
        self._on_street: defaultdict[int, defaultdict[str, list[Entry]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._by_place: defaultdict[str, list[Entry]] = defaultdict(list)
        self._asked: defaultdict[str, set[Any]] = defaultdict(set)
        self._visited: set[Block | str] = set()
        self._crowded_doors: set[int] = set()

        self._add(seeds)
        frontier = dict(self._loaded)
        while frontier:
            self.entries |= frontier
            self._load_around(list(frontier.values()))
            found = [mate for entry in frontier.values() for mate in self._mates(entry)]
            found += self._decided_with(frontier)
            frontier = {entry.id: entry for entry in found if entry.id not in self.entries}

    def _load_around(self, entries: list[Entry]) -> None:
        doors = {key for entry in entries for key in _door_keys(entry)}
        place_ids = {place_id for entry in entries for place_id in _place_ids(entry)}
        self._load("door_key", doors)
        self._load("street_key", {entry.street_key for entry in entries})
        self._load("origin_key", doors | {entry.name_key for entry in entries})
        self._load("name_key", {entry.name_key for entry in entries if _came_from_anywhere(entry)})
        self._load("place_id", place_ids)
        self._load("former_place_id", place_ids)

    def _load(self, column: str, keys: set[Any]) -> None:
        self._add(for_keys(self._connection, _BY_COLUMN[column], keys - self._asked[column]))
        self._asked[column] |= keys

    def _add(self, rows: Iterable[AnyRow]) -> None:
        for row in rows:
            if row[0] in self._loaded:
                continue
            entry = self._loaded[row[0]] = Entry(read_claim(row[1]), *row)
            for place_id in _place_ids(entry):
                self._by_place[place_id].append(entry)
            if entry.is_live:
                for key in _door_keys(entry):
                    self._members[Block("door", key)].append(entry)
                self._on_street[entry.street_key][_area(entry)].append(entry)
                self._members[Block("name", entry.name_key)].append(entry)

    def _mates(self, entry: Entry) -> Iterator[Entry]:
        for place_id in _place_ids(entry):
            if place_id not in self._visited:
                self._visited.add(place_id)
                yield from self._by_place[place_id]
        for key in _door_keys(entry):
            yield from self._visit(Block("door", key))
            if key in self._crowded_doors:
                for piece in _pieces(entry):
                    yield from self._visit(Block("piece", key, piece))
        # A listing with no district, or no county, is compared with its namesakes in every one.
        area, areas = _area(entry), self._on_street[entry.street_key]
        for part in {area, *(other for other in areas if other.startswith(area))}:
            yield from self._visit(Block("street", entry.street_key, part))
        if _came_from_anywhere(entry):
            yield from self._visit(Block("name", entry.name_key))
        if (movers := f"movers {entry.name_key}") not in self._visited:
            self._visited.add(movers)
            yield from filter(_came_from_anywhere, self._members.get(Block("name", entry.name_key), ()))

    def _visit(self, block: Block) -> list[Entry]:
        """The members that need grouping again: none if the block was large before this change too."""
        if block in self._visited:
            return []
        self._visited.add(block)
        members = self._members.get(block, [])
        if block.kind == "street":
            areas = self._on_street[block.key]
            members = [one for area in areas if block.part.startswith(area) for one in areas[area]]
        if _is_small(block, members):
            self.blocks[block] = members
            return members
        if block.kind == "door":
            self._divide(block.key, members)
        return members if _is_small(block, [member for member in members if not member.is_queued]) else []

    def _divide(self, door_key: int, members: list[Entry]) -> None:
        self._crowded_doors.add(door_key)
        for member in members:
            for piece in _pieces(member):
                self._members[Block("piece", door_key, piece)].append(member)

    def _decided_with(self, listing_ids: Iterable[int]) -> list[Entry]:
        rows = for_keys(self._connection, _DECISIONS_ABOUT, set(listing_ids))
        new = {row.id: Decision(row, ([], [])) for row in rows if row.id not in self.decisions}
        self.decisions |= new
        anchored = set()
        for decision_id, listing_id, side in for_keys(self._connection, _ANCHORS_OF, new):
            new[decision_id].sides[side].append(listing_id)
            anchored.add(listing_id)
        self._load("id", anchored - self._loaded.keys())
        return [self._loaded[listing_id] for listing_id in anchored]


def _is_small(block: Block, members: list[Entry]) -> bool:
    if len(members) <= SMALL_BLOCK:
        return True
    if block.kind in ("street", "name") and len({member.door_key for member in members}) > SMALL_BLOCK:
        return False
    return len({parse_name(member.listing.name).core for member in members}) <= SMALL_BLOCK


def _area(entry: Entry) -> str:
    address = entry.listing.address
    return address.county + (address.district or "") if address.county else ""


def _came_from_anywhere(entry: Entry) -> bool:
    return entry.origin_key == entry.name_key


def _door_keys(entry: Entry) -> set[int]:
    """A shop that has moved is compared with the listings at its former door too."""
    if entry.origin_key is None or _came_from_anywhere(entry):
        return {entry.door_key}
    return {entry.door_key, entry.origin_key}


def _place_ids(entry: Entry) -> Iterator[str]:
    return filter(None, (entry.place_id, entry.former_place_id))


def _pieces(entry: Entry) -> set[str]:
    """The whole core is a piece that no other business shares, so its block is never too large."""
    pieces = {f"={parse_name(entry.listing.name).core}", *filter(None, [entry.listing.phone])}
    for name in map(parse_name, (entry.listing.name, *entry.listing.aliases)):
        pieces |= grams(name.core)
    return pieces
