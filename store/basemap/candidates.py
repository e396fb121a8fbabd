"""Finds the few rows of the base map that a place could be, however large the map is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from pipelines.addresses.records import Address
from pipelines.matching.keys import door_key, name_key, street_key
from pipelines.matching.listing import Listing
from store.basemap.cells import NEAR_METRES, Point, cells_near, metres_between
from store.basemap.shortlist import Shortlister, has_phone
from store.batches import AnyRow, for_keys, has_key
from store.places.entries import address_from
from store.places.models import address_finder, locator, matcher
from store.schema.basemap import base_places

PLACE_COLUMNS = (
    *("id", "name", "aliases", "brand", "phone", "status"),
    *("address_parts", "former_addresses", "lat", "lon", "geo_precision"),
)
#: A row whose address names no county is another county's namesake if its pin is this far off.
FAR_METRES = 5000
#: How many rows are scored: of those at the door, elsewhere on the road, and in the cells around.
AT_DOOR, ON_ROAD, AROUND = 2, 2, 4
_EXACT = ("house", "interpolated")

_LINE = base_places.c.terms + "\t" + base_places.c.id
_BY_SITE = (
    select(base_places.c.site_key, func.aggregate_strings(_LINE, "\n"))
    .where(has_key(base_places.c.site_key))
    .group_by(base_places.c.site_key)
)
_BY_STREET = select(*base_places.c["street_key", "county", "site_key"], _LINE).where(
    has_key(base_places.c.street_key)
)
_BY_NAME = select(*base_places.c["name_key", "id"]).where(has_key(base_places.c.name_key))
_BY_ID = select(*base_places.c["id", "name", "aliases", "address", "phone", "lat", "lon", "terms"]).where(
    has_key(base_places.c.id)
)


class Candidate(NamedTuple):
    place_id: str
    base_id: str
    pair: tuple[Listing, Listing]
    at_former_address: bool
    #: Both state the same street door.
    at_door: bool


class Site(NamedTuple):
    """Where a place is, or once was."""

    place_id: str
    listing: Listing
    names: Shortlister
    point: Point | None
    #: The point is sure enough to look around it.
    is_exact: bool
    is_former: bool
    #: The shop has moved here from no stated address.
    is_from_nowhere: bool


#: A site, how to compare it, and the ids of the rows to compare it with.
_Shortlist = tuple[Site, Callable[[Site, AnyRow, Path | None], Candidate | None], list[str]]


def sites_of(place: Mapping[str, Any], models: Path | None) -> Iterator[Site]:
    """`place` holds `PLACE_COLUMNS`."""
    for number, parts in enumerate((place["address_parts"], *place["former_addresses"])):
        listing = Listing(place["name"], address_from(parts), tuple(place["aliases"]), place["phone"])
        lat, lon, precision = place["lat"], place["lon"], place["geo_precision"]
        if number:
            pin = locator(models).locate(listing.address)
            lat, lon, precision = (pin.lat, pin.lon, pin.precision) if pin else (None, None, None)
        yield Site(
            place["id"],
            listing,
            Shortlister(listing, place["brand"], models),
            (lat, lon) if lat else None,
            is_exact=precision in _EXACT,
            is_former=number > 0,
            is_from_nowhere=place["status"] == "moved" and not place["former_addresses"],
        )


def at_their_doors(connection: Connection, sites: Sequence[Site], models: Path | None) -> list[Candidate]:
    doors = [door_key(site.listing.address) for site in sites]
    rows = _rows_by_site(connection, set(doors))
    shortlists: list[_Shortlist] = [
        (site, _by_address, site.names.best(rows[door], AT_DOOR))
        for site, door in zip(sites, doors, strict=True)
        if door in rows
    ]
    return _compare(connection, shortlists, models)


def elsewhere(connection: Connection, sites: Sequence[Site], models: Path | None) -> list[Candidate]:
    shortlists = [*_on_road(connection, sites), *_around(connection, sites), *_namesakes(connection, sites)]
    return _compare(connection, shortlists, models)


def _on_road(connection: Connection, sites: Sequence[Site]) -> Iterator[_Shortlist]:
    streets = [
        {street_key(name, site.listing.address) for name in (site.listing.name, *site.listing.aliases)}
        for site in sites
    ]
    rows: defaultdict[int, list[tuple[str | None, int, str]]] = defaultdict(list)
    for key, county, door, line in for_keys(connection, _BY_STREET, set().union(*streets)):
        rows[key].append((county, door, line))
    for site, keys in zip(sites, streets, strict=True):
        ours = site.listing.address
        lines = [
            line
            for key in keys & rows.keys()
            for county, door, line in rows[key]
            if (county == ours.county or not (county and ours.county)) and door != door_key(ours)
        ]
        if lines:
            yield site, _by_address, site.names.best("\n".join(lines), ON_ROAD)


def _around(connection: Connection, sites: Sequence[Site]) -> Iterator[_Shortlist]:
    near = [(site, cells_near(site.point)) for site in sites if site.point and site.is_exact]
    rows = _rows_by_site(connection, {key for _, cells in near for key in cells})
    for site, cells in near:
        if held := cells & rows.keys():
            yield site, _by_position, site.names.best("\n".join(rows[key] for key in held), AROUND)


def _namesakes(connection: Connection, sites: Sequence[Site]) -> Iterator[_Shortlist]:
    movers = [
        (site, name_key(site.listing.name, site.listing.address)) for site in sites if site.is_from_nowhere
    ]
    ids = defaultdict(list)
    for key, row_id in for_keys(connection, _BY_NAME, {key for _, key in movers}):
        ids[key].append(row_id)
    # Only a lone namesake will do: a wrong id would move another shop's pin.
    return ((site, _by_name, ids[key]) for site, key in movers if len(ids[key]) == 1)


def _rows_by_site(connection: Connection, keys: set[int]) -> dict[int, str]:
    return {row[0]: row[1] for row in for_keys(connection, _BY_SITE, keys)}


def _compare(connection: Connection, shortlists: list[_Shortlist], models: Path | None) -> list[Candidate]:
    wanted = {row_id for *_, ids in shortlists for row_id in ids}
    rows = {row.id: row for row in for_keys(connection, _BY_ID, wanted)}
    compared = (compare(site, rows[row_id], models) for site, compare, ids in shortlists for row_id in ids)
    return list(filter(None, compared))


def _by_address(site: Site, row: AnyRow, models: Path | None) -> Candidate | None:
    ours, theirs = site.listing.address, _address_of(row, models)
    if not (ours.county and theirs.county) and (_metres(site, row) or 0) > FAR_METRES:
        return None
    return _candidate(site, row, theirs, site.is_former, at_door=ours.may_be_same_door(theirs))


def _by_position(site: Site, row: AnyRow, _: Path | None) -> Candidate | None:
    """A row with only a pin is taken to stand at the place's door, so that the names decide."""
    if (_metres(site, row) or 0) > NEAR_METRES:
        return None
    return _candidate(site, row, site.listing.address, site.is_former)


def _by_name(site: Site, row: AnyRow, models: Path | None) -> Candidate | None:
    ours, theirs = site.listing, Listing(row.name, _address_of(row, models))
    if ours.address.may_be_same_door(theirs.address) or not matcher(models).names_one_shop(ours, theirs):
        return None
    return _candidate(site, row, ours.address, is_former=True)


def _address_of(row: AnyRow, models: Path | None) -> Address:
    return address_finder(models).parse(row.address or "") or Address()


def _metres(site: Site, row: AnyRow) -> float | None:
    return metres_between(site.point, (row.lat, row.lon)) if site.point and row.lat else None


def _candidate(
    site: Site, row: AnyRow, address: Address, is_former: bool, at_door: bool = False
) -> Candidate:
    ours = site.listing
    # The matcher asks only whether two phones are the same.
    phone = ours.phone if has_phone(row.terms, ours.phone) else row.phone
    theirs = Listing(row.name, address, tuple(row.aliases or ()), phone)
    return Candidate(site.place_id, row.id, (ours, theirs), is_former, at_door)
