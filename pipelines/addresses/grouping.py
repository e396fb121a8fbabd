"""Gathers a page's statements of one address, and completes it from the rest of the page."""

from collections.abc import Sequence
from typing import NamedTuple

from pipelines.addresses.index import AddressIndex, Districts, Level
from pipelines.addresses.records import Address, AddressMatch


class AddressGroup(NamedTuple):
    #: In page order, each as `find` returned it.
    statements: list[AddressMatch]
    #: The fullest statement, its `address` completed from the others and from the page.
    fullest: AddressMatch


def group_statements(index: AddressIndex, text: str, matches: Sequence[AddressMatch]) -> list[AddressGroup]:
    """One group for each door and floor, in page order. A statement joins the nearest one that it fits."""
    doors: dict[str, list[AddressGroup]] = {}
    for match in sorted(matches, key=_fullness, reverse=True):
        groups = doors.setdefault(match.address.street_door, [])
        fitting = [group for group in groups if _fits(match, group.fullest)]
        if fitting:
            nearest = min(fitting, key=lambda group: abs(group.fullest.start - match.start))
            nearest.statements.append(match)
        else:
            groups.append(AddressGroup([match], match))
    page = _PageAreas(index, text)
    completed = [
        AddressGroup(
            sorted(statements), fullest._replace(address=page.complete(fullest, _merged(statements)))
        )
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
    return match.bare or address.may_be_same_door(other)


def _merged(statements: list[AddressMatch]) -> Address:
    address = statements[0].address
    for statement in statements[1:]:
        if statement.address.may_be_same_door(address):
            address = Address._make(
                mine or theirs for mine, theirs in zip(address, statement.address, strict=True)
            )
    return address


class _PageAreas:
    """The counties and districts that a page names, read only if an address needs them."""

    def __init__(self, index: AddressIndex, text: str) -> None:
        self._index = index
        self._text = text
        self._named: list[Districts] | None = None

    def complete(self, match: AddressMatch, address: Address) -> Address:
        if address.county and address.district and not match.bare:
            return address
        index = self._index
        if self._named is None:
            title = self._text.partition("\n")[0]
            in_title, anywhere = index.areas_named(title, short_districts=True), index.areas_named(self._text)
            self._named = [
                in_title[Level.COUNTY],
                anywhere[Level.COUNTY],
                in_title[Level.DISTRICT],
                anywhere[Level.DISTRICT],
            ]
        districts = index.candidates(address)
        if match.bare and self._named[0] and not any(districts & named for named in self._named):
            # The road may be new, or its name misread: the page is about somewhere else.
            return address._replace(county=None, district=None)
        for named in self._named:
            districts = districts & named or districts
        county, district = index.name(districts)
        return address._replace(county=county, district=district)
