"""Tells an address in running text from an exit, a bus route, a shop's name or an address abroad."""

import re

from pipelines.addresses.parser import Reading
from pipelines.addresses.spelling import HAN, ROAD_ENDINGS, fold, squeeze
from pipelines.taiwan.addresses import ABROAD, ADDRESS_LABELS, NEVER_A_DOOR, SELDOM_A_DOOR

#: How far to the left of an address a label or a foreign city counts.
_REACH = 16
_WAY_ENDINGS = (*ROAD_ENDINGS, "巷")
_NEVER_A_DOOR = re.compile(f" ?(?:{NEVER_A_DOOR})")
_SELDOM_A_DOOR = re.compile(f" ?(?:{SELDOM_A_DOOR})")
_LABEL = re.compile(rf"(?:{ADDRESS_LABELS})\W{{0,3}}(?:臺灣)?[0-9]{{0,6}}$")
_BEGINS_ABROAD = re.compile(ABROAD)
_ABROAD = re.compile(f"(?:(?:{ABROAD})(?:[市縣府都区][{HAN}]{{0,9}})?|省[{HAN}]{{2,4}}市[{HAN}]{{0,9}})$")


def numbers_something_else(after: str) -> bool:
    return _NEVER_A_DOOR.match(after) is not None


def is_abroad(reading: Reading, before: str) -> bool:
    area, road, known = reading.street[:3]
    if area.has_county:
        return False
    if not known and not area.is_named and _BEGINS_ABROAD.match(road or ""):
        return True
    return _ABROAD.search(before, max(area.start - _REACH, 0), area.start) is not None


def is_address(reading: Reading, lead: str, before: str, after: str) -> bool:
    """The less of it the index confirms, the more its surroundings must.

    `before` is the squeezed text that was read, up to the 號, and `lead` is the page's text ahead of that.
    """
    street, door = reading
    area, road = street.area, street.road or ""
    on_road = road.endswith(_WAY_ENDINGS)
    if on_road and area.has_county and area.has_district:
        return True
    if is_abroad(reading, before):
        return False
    if _LABEL.search((squeeze(fold(lead)) + before[: area.start])[-_REACH:]):
        return bool(road or area.has_district or area.village)
    if not door.lane and _SELDOM_A_DOOR.match(after):
        return False
    if area.has_district and (area.village or (area.has_county and "." not in before[area.start :])):
        return True
    if area.is_named or area.village:
        return street.known if not on_road else street.known or area.is_named
    if street.known:
        return on_road and len(road) > 2
    return before[area.start - 1 : area.start] == "(" and after.startswith(")")
