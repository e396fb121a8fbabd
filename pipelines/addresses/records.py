from typing import NamedTuple


class Address(NamedTuple):
    """An address in parts, spelled one way: 臺, half-width digits, and hyphens for 之."""

    county: str | None = None
    district: str | None = None
    village: str | None = None
    #: The road, or the rural place name that serves as one.
    road: str | None = None
    section: str | None = None
    lane: str | None = None
    alley: str | None = None
    number: str | None = None
    floor: str | None = None
    postcode: str | None = None

    def __str__(self) -> str:
        units = ((self.section, "段"), (self.lane, "巷"), (self.alley, "弄"), (self.number, "號"))
        parts = [self.county, self.district, self.road or self.village]
        parts += [value + unit for value, unit in units if value]
        return "".join(part for part in parts if part)


class AddressMatch(NamedTuple):
    """An address where a text states it: from its first part, postcode aside, through number and floor."""

    start: int
    end: int
    text: str
    address: Address
