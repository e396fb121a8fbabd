"""Gathers a page's statements of one address, and completes it from the rest of the page."""

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from pipelines.addresses.index import AddressIndex, Districts, Form, Level
from pipelines.addresses.records import Address, AddressMatch
from pipelines.taiwan.addresses import WIDER_SENSES

#: A statement is tried against this many floors and districts of its door, which keeps grouping linear.
_MOST_GROUPS_TRIED = 64


class AddressGroup(NamedTuple):
    #: In page order, each as `find` returned it.
    statements: list[AddressMatch]
    #: The fullest statement, its `address` completed from the others and from the page.
    fullest: AddressMatch


def group_statements(index: AddressIndex, text: str, matches: Sequence[AddressMatch]) -> list[AddressGroup]:
    """One group for each door and floor, in page order. A statement joins the nearest one that it fits."""
    page = _PageAreas(index, text)
    if len(matches) < 2:
        return [AddressGroup([match], page.complete(match, match.address)) for match in matches]
    doors: dict[str, list[AddressGroup]] = {}
    for match in sorted(matches, key=_fullness, reverse=True):
        groups = doors.setdefault(match.address.street_door, [])
        fitting = [group for group in groups[-_MOST_GROUPS_TRIED:] if _fits(match, group.fullest)]
        if fitting:
            nearest = min(fitting, key=lambda group: abs(group.fullest.start - match.start))
            nearest.statements.append(match)
        else:
            groups.append(AddressGroup([match], match))
    completed = [
        AddressGroup(sorted(statements), page.complete(fullest, _merged(statements)))
        for groups in doors.values()
        for statements, fullest in groups
    ]
    return sorted(completed, key=lambda group: group.statements[0].start)


def _fullness(match: AddressMatch) -> tuple[bool, bool, bool, int]:
    address = match.address
    return not match.bare, bool(address.floor), bool(address.district), len(match.text)


def _fits(match: AddressMatch, fullest: AddressMatch) -> bool:
    address, other = match.address, fullest.address
    if address.floor and other.floor and (address.floor, address.unit) != (other.floor, other.unit):
        return False
    return match.bare or address.may_be_same_area(other)


def _merged(statements: list[AddressMatch]) -> Address:
    address = statements[0].address
    for statement in statements[1:]:
        if statement.address != address and statement.address.may_be_same_area(address):
            address = Address._make(
                mine or theirs for mine, theirs in zip(address, statement.address, strict=True)
            )
    return address


class _PageAreas:
    def __init__(self, index: AddressIndex, text: str) -> None:
        self._index = index
        self._text = text

    def complete(self, match: AddressMatch, address: Address) -> AddressMatch:
        if match.bare or not (address.county and address.district):
            county, district = self._area_of(address, match.bare)
            address = address._replace(county=county, district=district)
        return match if address is match.address else match._replace(address=address)

    def _area_of(self, address: Address, bare: bool) -> tuple[str | None, str | None]:
        districts = self._index.candidates(address)
        title_counties = self._evidence[0]
        if bare and title_counties and not any(districts & named for named in self._evidence):
            # The road may be new, or its name misread: the page is about somewhere else.
            return None, None
        for named in self._evidence:
            districts = districts & named or districts
        return self._index.name(districts)

    @cached_property
    def _evidence(self) -> list[Districts]:
        """The areas that the page names, the most telling first. Most pages never need them read."""
        index = self._index
        title, page = index.areas_named(self._text.partition("\n")[0]), index.areas_named(self._text)
        # Outside the title, 中山 and 大同 are seldom districts.
        official = {name for name in page if index.areas[name].form is Form.OFFICIAL}
        return [
            self._union(_widened(title), Level.COUNTY),
            self._union(_widened(page), Level.COUNTY),
            self._union(title, Level.DISTRICT),
            self._union(official, Level.DISTRICT),
            self._union(title, Level.COUNTY),
            self._union(page, Level.COUNTY),
        ]

    def _union(self, names: set[str], level: Level) -> Districts:
        areas = map(self._index.areas.__getitem__, names)
        return reduce(or_, (area.districts for area in areas if area.level is level), 0)


def _widened(names: set[str]) -> set[str]:
    return names | {wider for name, wider in WIDER_SENSES.items() if name in names}
