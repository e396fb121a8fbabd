"""County, district, village and postcode, read from right to left."""

import re
from functools import lru_cache
from typing import NamedTuple

from pipelines.addresses.index import AddressIndex, Districts, Form, Level
from pipelines.addresses.spelling import NUMERAL, SEPARATORS, is_name

_NEIGHBOURHOOD = re.compile(f"第?{NUMERAL}鄰$")
_POSTCODE = re.compile(r"(?<![0-9])\(?([0-9]{3}(?:-?[0-9]{2,3})?)\)?(?:臺灣省?)?$")


class Area(NamedTuple):
    start: int
    districts: Districts
    has_county: bool = False
    has_district: bool = False
    village: str | None = None
    postcode: str | None = None

    @property
    def is_named(self) -> bool:
        return self.has_county or self.has_district


class AreaReader:
    def __init__(self, index: AddressIndex) -> None:
        self._index = index
        self._names = index.areas
        self._read_alone = lru_cache(maxsize=4096)(lambda text: self._read(text, 0))

    def read(self, text: str, road_districts: Districts) -> Area:
        """Read the area that ends the squeezed text, before a road that lies in `road_districts` (or 0)."""
        # The road only settles doubts. Most areas leave none, and are spelled alike on many pages.
        area = self._read_alone(text)
        is_settled = area.has_county and area.has_district and area.districts.bit_count() == 1
        if not road_districts or (is_settled and area.districts & road_districts):
            return area
        return self._read(text, road_districts)

    def _read(self, text: str, road_districts: Districts) -> Area:
        start = len(text)
        village = postcode = None
        has_county = has_district = informal = False
        stated: list[Districts] = []
        while text := text.rstrip(SEPARATORS):
            last = text[-1]
            if last in "0123456789)灣省" and not postcode and (code := self._postcode(text)):
                postcode, text = code[1].replace("-", ""), text[: code.start()]
                continue
            if has_county:
                break
            if last == "鄰" and (neighbourhood := _NEIGHBOURHOOD.search(text, len(text) - 5)):
                text = text[: neighbourhood.start()]
                continue
            if last in "村里" and not has_district and (name := self._village(text, road_districts)):
                village = village or name
            elif name := self._name(text, stated[-1] if stated else road_districts, has_district):
                districts, level, _ = self._names[name]
                if informal and level is Level.DISTRICT:
                    # In 楊梅區埔心, the second name is a neighbourhood and not 彰化's township.
                    stated.clear()
                informal = self._names[name].form is Form.SHORT
                stated.append(districts)
                has_county = level is Level.COUNTY
                has_district = has_district or not has_county
            else:
                break
            text = text[: -len(name)]
            start = len(text)
        districts = self._reconcile(stated, village, postcode, road_districts)
        if postcode and not districts & self._index.postcodes[postcode[:3]]:
            postcode = None
        return Area(start, districts, has_county, has_district, village, postcode)

    def _reconcile(
        self, stated: list[Districts], village: str | None, postcode: str | None, road_districts: Districts
    ) -> Districts:
        """Where parts disagree, as in 臺北市板橋區, believe those that have the road, the narrowest first."""
        index = self._index
        districts = index.everywhere
        for named in stated:
            if named & road_districts:
                districts = districts & named or districts
        for named in stated:
            districts = districts & named or districts
        if districts.bit_count() > 1:
            for hint in (
                index.village_districts(village or ""),
                index.postcodes.get((postcode or "")[:3], 0),
            ):
                with_road = districts & road_districts or districts
                if hint & with_road:
                    districts &= hint
        return districts

    def _postcode(self, text: str) -> re.Match[str] | None:
        code = _POSTCODE.search(text, len(text) - 12)
        return code if code and code[1][:3] in self._index.postcodes else None

    def _name(self, text: str, expected: Districts, has_district: bool) -> str | None:
        """The county or district that ends the text. One without its 市 or 區 must fit what follows it."""
        for name in (text[-6:], text[-4:], text[-3:], text[-2:]):
            area = self._names.get(name)
            if area and area.form is not Form.SHORT:
                return name
            if area and area.districts & expected and not (has_district and area.level is Level.DISTRICT):
                return name
        return None

    def _village(self, text: str, road_districts: Districts) -> str | None:
        # Villages are renamed and merged all the time, so any name will do straight after a district.
        for length in (3, 4, 2):
            before, name = text[:-length].rstrip("0123456789"), text[-length:]
            area = self._names.get(before[-3:]) or self._names.get(before[-2:])
            if area and area.form is not Form.SHORT and name not in self._names:
                if self._index.village_districts(name):
                    return name
                if (length == 3 or (road_districts and name[-2:] != "新村")) and is_name(name):
                    return name
        for name in (text[-4:], text[-3:]):
            districts = self._index.village_districts(name)
            if districts & (road_districts or districts):
                return name
        return None
