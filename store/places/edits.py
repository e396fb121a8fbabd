"""Checks what a reviewer typed, and turns it into the columns that it sets."""

import difflib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlsplit

import phonenumbers

from pipelines.addresses.index import districts_by_county
from pipelines.addresses.records import Address
from pipelines.attributes.hours import read_hours
from pipelines.errors import KaimuError
from pipelines.positions.geometry import to_point
from pipelines.taiwan.categories import CATEGORIES
from pipelines.taiwan.regions import is_in_taiwan
from store.places import models
from store.places.description import ATTRIBUTES, NO_POSITION, position_columns
from store.places.entries import address_from, address_parts
from store.places.timeline import Status, period

EDITABLE = ("name", "address", "lat", "lon", "status", "opened_on", *ATTRIBUTES)
LONGEST_VALUE = 255
#: How far a pin may be from a door that the road model places, and from a road's or district's middle.
_KM_FROM_DOOR, _KM_FROM_AREA = 15, 50
# The vocabulary of OpenStreetMap's syntax, which says more than Kaimu can read from a page.
_OSM_HOURS = re.compile(
    r"(?:Mo|Tu|We|Th|Fr|Sa|Su|PH|SH|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|week|days?|off|closed|open"
    r'|unknown|sunrise|sunset|dawn|dusk|24/7|\d\d:\d\d|\d{1,4}+(?!:\d)|"[^"]*"|[-+,;|: \[\]()])+'
)
# Numbers that no month, week or weekday accounts for, as in 9-18, are times that lack their colons.
_BARE_TIMES = re.compile(r"(?:^|[,;]|(?:Mo|Tu|We|Th|Fr|Sa|Su|PH|SH) ) ?\d{1,4} ?- ?\d{1,4}(?= ?(?:[,;]|$))")


def checked_columns(
    fields: Mapping[str, object], place: Mapping[str, Any], model_folder: Path | None
) -> dict[str, Any]:
    """An empty value clears a column, where a place can do without it."""
    if unknown := fields.keys() - set(EDITABLE):
        raise KaimuError(f"{min(unknown)!r} cannot be edited: choose from {', '.join(EDITABLE)}")
    if not fields:
        raise KaimuError("an edit needs at least one field")
    texts = {name: "" if value is None else str(value).strip() for name, value in fields.items()}
    columns: dict[str, Any] = {}
    for name, text in texts.items():
        if len(text) > LONGEST_VALUE:
            raise KaimuError(f"{name} is longer than {LONGEST_VALUE} characters")
        if not text and name in ("name", "address", "status"):
            raise KaimuError(f"{name} cannot be empty")
        if name == "address":
            columns |= _address_columns(text, model_folder)
        elif name not in ("lat", "lon"):
            columns[name] = _CHECKS.get(name, str)(text) if text else None
    if texts.keys() & {"lat", "lon"}:
        columns |= _pin(texts.get("lat", ""), texts.get("lon", ""))
        if columns["lat"] is not None:
            address = address_from(columns.get("address_parts") or place["address_parts"])
            _check_near(columns["lat"], columns["lon"], address, model_folder)
    return columns


def _address_columns(text: str, model_folder: Path | None) -> dict[str, Any]:
    address = models.address_finder(model_folder).parse(text)
    if not address or not address.county or not address.street_door:
        raise KaimuError(f"{text!r} is not a Taiwanese address with a county, a road and a house number")
    if not address.number:
        raise KaimuError(f"{text!r} has no house number, which a place needs for its pin")
    found = models.locator(model_folder).locate(address)
    position = position_columns(found.lat, found.lon, found.precision, found.source) if found else NO_POSITION
    return {"address_parts": address_parts(address), "address_text": text, **position}


def _pin(lat_text: str, lon_text: str) -> dict[str, Any]:
    if not lat_text and not lon_text:
        return NO_POSITION | {"geo_source": "reviewer"}
    try:
        lat, lon = float(lat_text), float(lon_text)
    except ValueError:
        raise KaimuError("give both lat and lon, in decimal degrees") from None
    if not is_in_taiwan(lat, lon):
        raise KaimuError(f"lat {lat}, lon {lon} is not in Taiwan")
    return position_columns(lat, lon, "house", "reviewer")


def _check_near(lat: float, lon: float, address: Address, model_folder: Path | None) -> None:
    if not address.county:
        return
    locator = models.locator(model_folder)
    if estimate := locator.estimate(address):
        estimates = [estimate]
    else:
        districts = districts_by_county(model_folder).get(address.county, [])
        estimates = list(filter(None, (locator.estimate(Address(address.county, one)) for one in districts)))
    km = min((abs(point - to_point(lat, lon)) for point, _ in estimates), default=0) / 1000
    if km > (_KM_FROM_DOOR if estimate and estimate[1] == "interpolated" else _KM_FROM_AREA):
        raise KaimuError(
            f"lat {lat}, lon {lon} is about {km:.0f} km from {address.door}: "
            "check the pin, or give the new address with it"
        )


def _category(text: str) -> str:
    category = _identifier(text)
    if category in CATEGORIES:
        return category
    close = difflib.get_close_matches(category, CATEGORIES, 3, 0.75)
    hint = f"did you mean {' or '.join(close)}?" if close else f"choose from {', '.join(sorted(CATEGORIES))}"
    raise KaimuError(f"{text!r} is not a category; {hint}")


def _identifier(text: str) -> str:
    return text.lower().replace(" ", "_").replace("-", "_")


def _status(text: str) -> str:
    status = _identifier(text)
    if status not in get_args(Status):
        raise KaimuError(f"status must be one of {', '.join(get_args(Status))}")
    return status


def _opening_date(text: str) -> str:
    try:
        if period(text)[0].isoformat().startswith(text) and len(text) in (4, 7, 10):
            return text
    except (ValueError, OverflowError):
        pass
    raise KaimuError(f"opened_on must look like 2026, 2026-10 or 2026-10-05, not {text!r}")


def _phone(text: str) -> str:
    try:
        if phonenumbers.is_valid_number(number := phonenumbers.parse(text, "TW")):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    except phonenumbers.NumberParseException:
        pass
    raise KaimuError(f"{text!r} is not a phone number with its area code")


def _opening_hours(text: str) -> str:
    is_osm = _OSM_HOURS.fullmatch(text) and not _BARE_TIMES.search(text)
    if hours := text if is_osm else read_hours(text):
        return hours
    raise KaimuError(f"{text!r} is not opening hours such as Mo-Fr 09:00-18:00 or 週一至週五 9:00-18:00")


def _website(text: str) -> str:
    try:
        if (parts := urlsplit(text)).scheme in ("http", "https") and parts.hostname:
            return text
    except ValueError:
        pass
    raise KaimuError("website must be an http or https URL")


_CHECKS: dict[str, Callable[[str], str]] = {
    "status": _status,
    "opened_on": _opening_date,
    "phone": _phone,
    "opening_hours": _opening_hours,
    "website": _website,
    "category": _category,
}
