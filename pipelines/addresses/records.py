import re
from functools import lru_cache
from typing import NamedTuple

from pipelines.taiwan.numerals import write_numeral

_SECTION_NUMERALS = {str(number): write_numeral(number) for number in range(100)}


@lru_cache(maxsize=8192)
def leading_number(number: str | None) -> int | None:
    """The 12 of 12-3, 臨12 or 12A."""
    digits = re.search("[0-9]+", number or "")
    return int(digits[0]) if digits else None


class Address(NamedTuple):
    """An address in parts, spelled one way: 臺, half-width digits, and hyphens for 之."""

    county: str | None = None
    district: str | None = None
    village: str | None = None
    #: The road, or the rural place name that serves as one.
    road: str | None = None
    #: Digits, or a name such as 上林.
    section: str | None = None
    lane: str | None = None
    alley: str | None = None
    number: str | None = None
    #: `3`, `B1`, a range `1-3` or a list `1,2`.
    floor: str | None = None
    postcode: str | None = None
    #: A named lane, estate or market off the road, such as 城隍巷.
    locality: str | None = None
    sub_alley: str | None = None
    #: The unit on the floor: the 1 of 3樓之1.
    unit: str | None = None
    #: The further numbers of premises that span several doors.
    other_numbers: tuple[str, ...] = ()

    def __str__(self) -> str:
        """The canonical address: the door, then the floor where one is stated."""
        if not self.floor:
            return self.door
        storey = self.floor if self.floor[0] == "B" and self.floor[1:].isdigit() else f"{self.floor}樓"
        return f"{self.door}{storey.replace(',', '、')}{f'之{self.unit}' if self.unit else ''}"

    @property
    def door(self) -> str:
        """The key of one street door: the canonical address without its floor."""
        return f"{self.county or ''}{self.district or ''}{self.street_door}"

    @property
    def way(self) -> str:
        """What the lane or house is numbered along: the road with its section, and any named lane."""
        text = self.road or self.village or ""
        if self.section:
            text += f"{_SECTION_NUMERALS.get(self.section, self.section)}段"
        return text + self.locality if self.locality and self.locality[-1] != "弄" else text

    @property
    def street_door(self) -> str:
        """The door without county and district, which pages often leave out."""
        text = self.way
        if self.lane:
            text += f"{self.lane}巷"
        if self.locality and self.locality[-1] == "弄":
            text += self.locality
        if self.alley:
            text += f"{self.alley}弄"
        if self.sub_alley:
            text += f"{self.sub_alley}衖"
        return f"{text}{self.number}號" if self.number else text

    @property
    def road_number(self) -> int | None:
        """How far along the road it is: a lane takes the number of the spot where it branches off."""
        return None if self.locality else leading_number(self.lane or self.number)

    def may_be_same_door(self, other: "Address") -> bool:
        """Whether the two agree on the door, and on county and district wherever both have them."""
        return self.street_door == other.street_door and self.may_be_same_area(other)

    def may_be_same_area(self, other: "Address") -> bool:
        return (self.county == other.county or not (self.county and other.county)) and (
            self.district == other.district or not (self.district and other.district)
        )


class AddressMatch(NamedTuple):
    """An address where a text states it: from its first part, postcode aside, through number and floor."""

    start: int
    end: int
    text: str
    address: Address
    #: The text begins at the road, so that any county or district is inferred.
    bare: bool = False
