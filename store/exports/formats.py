"""The file formats, and which one a file's name asks for."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from pipelines.errors import KaimuError
from store.exports.features import encode_geojson, encode_json_lines, encode_maproulette
from store.exports.reading import Rows
from store.exports.spreadsheet import encode_csv


class Format(NamedTuple):
    #: The usual one first.
    suffixes: tuple[str, ...]
    media_type: str
    encode: Callable[[Rows], Iterator[bytes]]


def _encode_parquet(rows: Rows) -> Iterator[bytes]:
    # Importing Arrow takes longer than a day's export to CSV.
    from store.exports.parquet import encode_parquet

    return encode_parquet(rows)


MAPROULETTE = Format((".maproulette.geojson", ".maproulette"), "application/geo+json-seq", encode_maproulette)
FORMATS = {
    "csv": Format((".csv",), "text/csv; charset=utf-8", encode_csv),
    "jsonl": Format((".jsonl", ".ndjson"), "application/jsonl", encode_json_lines),
    # Before GeoJSON, whose suffix ends this one's.
    "maproulette": MAPROULETTE,
    "geojson": Format((".geojson",), "application/geo+json", encode_geojson),
    "parquet": Format((".parquet", ".geoparquet"), "application/vnd.apache.parquet", _encode_parquet),
}


def format_named(name: str) -> Format:
    if found := FORMATS.get(name.lower()):
        return found
    raise KaimuError(f"{name} is not a format; choose from {', '.join(FORMATS)}")


def format_of(path: Path) -> Format:
    for found in FORMATS.values():
        if path.name.lower().endswith(found.suffixes):
            return found
    usual = ", ".join(found.suffixes[0] for found in FORMATS.values())
    raise KaimuError(f"cannot tell the format of {path}: end its name in one of {usual}, or give --format")
