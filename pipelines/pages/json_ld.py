"""Reads places and dates from JSON-LD."""

import html
import re
from collections.abc import Iterator
from typing import Any

import orjson

from pipelines.pages.json_ld_values import values_in

ADDRESS_PARTS = ("addressRegion", "addressLocality", "streetAddress")
LONGEST_VALUE = 1000
#: Templates that once had to be valid XHTML wrap every script so.
CDATA = re.compile(r"[/* ]*<!\[CDATA\[[/* ]*+(.*[]}])[/* ]*]]>[/* ]*")


def objects_in(script: str) -> Iterator[dict[str, Any]]:
    """Every object in the script, outermost first; none if the JSON is broken."""
    # Sites leave line breaks inside strings. No database takes a NUL.
    script = " ".join(script.split()).replace("\\u0000", "")
    wrapped = CDATA.fullmatch(script)
    try:
        pending = [orjson.loads(wrapped[1] if wrapped else script)]
    except orjson.JSONDecodeError:
        return
    for value in pending:
        if isinstance(value, dict):
            yield value
            pending += value.values()
        elif isinstance(value, list):
            pending += value


def place_line(thing: dict[str, Any]) -> str | None:
    """`name<TAB>address`, for an object that has an address."""
    if not (address := thing.get("address")):
        return None
    address = values_in(address)[0]
    if isinstance(address, dict):
        region, locality, street = (_text(address.get(part)) for part in ADDRESS_PARTS)
        # Sites swap region and locality, and repeat either in the street.
        areas = sorted(dict.fromkeys([region, locality]), key=lambda area: not area.endswith(("縣", "市")))
        address = "".join(area for area in areas if area not in street) + street if street else None
    return f"{_text(thing.get('name'))}\t{text}" if (text := _text(address)) else None


def _text(value: object) -> str:
    return " ".join(html.unescape(value[:LONGEST_VALUE]).split()) if isinstance(value, str) else ""
