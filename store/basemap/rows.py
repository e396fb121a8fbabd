"""What one entry of the user's file becomes in the base map, or why it cannot."""

import re
from collections.abc import Iterator
from typing import Any

from pipelines.addresses.records import Address
from pipelines.matching.keys import digest, door_key, name_key, street_key, street_of
from store.basemap.cells import cell_key
from store.basemap.entries import LONGEST_FIELD, Entry
from store.basemap.shortlist import terms_of

LONGEST_ID = 200
MOST_ALIASES = 4
# As `kaimu export` and other programs write text that a spreadsheet would alter.
_SPREADSHEET_GUARD = re.compile(r"^'(?=[-+=@\d])")

BaseRow = dict[str, Any]


def is_another_place(row: BaseRow, earlier: BaseRow) -> bool:
    """A place may be renamed or move, but hardly both at once, nor to another county."""
    if row["county"] and earlier["county"] and row["county"] != earlier["county"]:
        return True
    here, there = (one["address"] or (one["lat"], one["lon"]) for one in (row, earlier))
    return bool(row["name"] != earlier["name"] and here != there)


def id_of(entry: Entry) -> str:
    if given := entry.fields.get("id"):
        return given
    site = entry.address_text if entry.address and entry.address.number else (entry.address_text, entry.point)
    return f"row-{digest(f'{_name_of(entry)} {site}') % 2**64:016x}"


def _name_of(entry: Entry) -> str:
    return _SPREADSHEET_GUARD.sub("", entry.fields.get("name", ""))[:LONGEST_FIELD]


def fault_of(entry: Entry, row_id: str) -> str | None:
    if entry.fault:
        return entry.fault
    if "name" not in entry.fields:
        return "it has no name"
    if len(row_id) > LONGEST_ID:
        return f"its id is longer than {LONGEST_ID} characters"
    if entry.point or (entry.address and street_of(entry.address)):
        return None
    return f"{entry.address_fault}, and {entry.point_fault or 'it has no coordinates'}"


def warnings_of(entry: Entry) -> Iterator[str]:
    if entry.point_fault:
        yield entry.point_fault
    if "\ufffd" in entry.fields["name"]:
        yield "its name holds a character that could not be decoded"


def base_row(entry: Entry) -> BaseRow:
    name, address = _name_of(entry), entry.address or Address()
    others = (alias.strip() for alias in entry.fields.get("aliases", "")[:LONGEST_FIELD].split(";"))
    aliases = [alias for alias in dict.fromkeys(others) if alias and alias != name][:MOST_ALIASES]
    phone = entry.fields.get("phone", "")[:LONGEST_FIELD] or None
    has_door = address.county and address.number
    lat, lon = entry.point or (None, None)
    return {
        "name": name,
        "aliases": aliases or None,
        "address": entry.address_text or None,
        "phone": phone,
        "county": address.county,
        "lat": lat,
        "lon": lon,
        "terms": terms_of(name, aliases, phone),
        "site_key": cell_key(entry.point) if entry.point and not has_door else door_key(address),
        "street_key": street_key(name, address) if street_of(address) else None,
        "name_key": name_key(name, address) if address.county else None,
    }
