"""The JSON formats: JSON Lines, GeoJSON and MapRoulette's line-by-line tasks."""

from collections.abc import Iterator
from typing import Any

import orjson

from store.exports.reading import Row, Rows

RECORD_SEPARATOR = b"\x1e"
JSON_OPTIONS = orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS
_TASKS = {"closed": "Check that it has closed", "moved": "Check that it has moved here"}
# MapRoulette shows `name` and its like to the mapper, under OpenStreetMap's own keys where there is one.
_TASK_PROPERTIES = {
    "externalId": "id",
    "name": "name",
    "addr:full": "address",
    "addr:city": "county",
    "addr:district": "district",
    "addr:floor": "floor",
    "start_date": "opened_on",
    **{name: name for name in ("brand", "branch", "phone", "opening_hours", "website", "category")},
    **{name: name for name in ("status", "novelty", "confidence", "geo_precision", "source_url")},
    **{name: name for name in ("event_url", "base_id", "base_address")},
}


def encode_json_lines(rows: Rows) -> Iterator[bytes]:
    return map(_line, rows)


def encode_geojson(rows: Rows) -> Iterator[bytes]:
    """A row with no position keeps its feature, with a null geometry as RFC 7946 provides."""
    yield b'{"type":"FeatureCollection","features":[\n'
    for number, row in enumerate(rows):
        yield (b"," if number else b"") + _line(_feature(row, row))
    yield b"]}\n"


def encode_maproulette(rows: Rows) -> Iterator[bytes]:
    for row in rows:
        properties = {key: str(row[name]) for key, name in _TASK_PROPERTIES.items() if row[name] is not None}
        properties["task"] = _TASKS.get(
            row["base_change"] or row["status"], "Check it, and add it if missing"
        )
        yield RECORD_SEPARATOR + _line({"type": "FeatureCollection", "features": [_feature(row, properties)]})


def _feature(row: Row, properties: Row) -> Row:
    point = None if row["lat"] is None else {"type": "Point", "coordinates": [row["lon"], row["lat"]]}
    return {"type": "Feature", "geometry": point, "properties": properties}


def _line(value: Any) -> bytes:
    return orjson.dumps(value, option=JSON_OPTIONS | orjson.OPT_APPEND_NEWLINE)
