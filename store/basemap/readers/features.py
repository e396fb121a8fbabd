"""Nested records: GeoJSON, JSON Lines and GeoParquet, Overture's included."""

import re
import struct
from collections.abc import Iterator
from numbers import Number
from statistics import fmean
from typing import IO, Any

import ijson

from pipelines.errors import KaimuError
from store.basemap.columns import Columns, Record, quoted

_COLLECTION = re.compile(r'"features"\s*:\s*\[')
_WKB_POINT_SIZE = 21
_BATCH_ROWS = 2000
_DEEPEST_FIELD = 2
# ijson's memory grows with the square of the depth, which is checked after each read.
_DEEPEST_JSON = _READ_SIZE = 4096
# Overture's provenance is most of its file, and of no use here.
_UNREAD_COLUMNS = ("sources", "socials", "emails", "websites", "categories", "taxonomy", "brand")


class _Utf8:
    """ijson reads UTF-8 only, and does not know the separator of JSON text sequences."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._depth = text, 0

    def read(self, size: int) -> bytes:
        chunk = self._text.read(size)
        self._depth = max(self._depth + sum(map(chunk.count, "[{")) - sum(map(chunk.count, "]}")), 0)
        if self._depth > _DEEPEST_JSON:
            raise KaimuError(f"it is nested more than {_DEEPEST_JSON:,} deep")
        return chunk.replace("\x1e", " ").encode()


def read_json(text: IO[str], opening: str, columns: Columns) -> Iterator[Record]:
    """`opening` tells a FeatureCollection from an array, and both from one record a line."""
    path = "item" if opening.startswith("[") else "features.item" if _COLLECTION.search(opening) else ""
    items, number = ijson.items(_Utf8(text), path, multiple_values=True, buf_size=_READ_SIZE), 0
    try:
        for number, item in enumerate(items, 1):
            yield _record(f"feature {number}", _of_feature(item) if isinstance(item, dict) else {}, columns)
    except ijson.JSONError as error:
        # The message is bytes when its excerpt cuts a character in two.
        message = error.args[0].decode(errors="ignore") if isinstance(error.args[0], bytes) else str(error)
        cause = quoted([" ".join(line.split()) for line in message.splitlines()[:2]])
        raise KaimuError(f"it is not valid JSON at feature {number + 1}: {cause}") from None


def read_parquet(file: IO[bytes], columns: Columns) -> Iterator[Record]:
    # Importing Arrow takes longer than reading most base maps.
    import pyarrow as pa
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(file)
        wanted = [
            field.name
            for field in table.schema_arrow
            if not (field.name in _UNREAD_COLUMNS and field.type.num_fields)
        ]
        rows = (row for batch in table.iter_batches(_BATCH_ROWS, columns=wanted) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield _record(f"row {number}", row, columns)
    except pa.ArrowException as error:
        raise KaimuError(f"it is not a Parquet file that can be read ({error})") from None


def _of_feature(item: dict[str, Any]) -> dict[str, Any]:
    properties = item.get("properties", item)
    if not isinstance(properties, dict):
        return {}
    return {"feature id": item.get("id"), **properties, "geometry": _middle(item.get("geometry"))}


def _record(where: str, nested: dict[str, Any], columns: Columns) -> Record:
    flat = dict(_flatten(nested))
    # A feature leaves out the properties that it has no value for.
    flat |= {header: None for header in columns.named.values() if header not in flat}
    layout = columns.layout(tuple(flat))
    return Record(where, layout.pick(list(flat.values())), layout.fault)


def _flatten(nested: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Gives `names.primary` and `addresses.freeform`. Of several addresses, the first counts."""
    for key, value in nested.items():
        if isinstance(value, list) and value and isinstance(value[0], dict) and "value" not in value[0]:
            value = value[0]
        if isinstance(value, dict) and key != "common":
            if prefix.count(".") < _DEEPEST_FIELD:
                yield from _flatten(value, f"{prefix}{key}.")
        elif isinstance(value, list | dict):
            yield prefix + key, ";".join(_texts_in(value))
        else:
            yield prefix + key, _wkb_point(value) if isinstance(value, bytes) else value


def _texts_in(values: list[Any] | dict[str, Any]) -> Iterator[str]:
    """Overture keeps names in maps by language, which Arrow gives as pairs, and in lists of {value}."""
    for value in values.values() if isinstance(values, dict) else values:
        text = value.get("value") if isinstance(value, dict) else value[1] if type(value) is tuple else value
        if isinstance(text, str | Number):
            yield str(text)


def _wkb_point(data: bytes) -> str | None:
    if len(data) < _WKB_POINT_SIZE:
        return None
    kind, x, y = struct.unpack_from("<Idd" if data[0] else ">Idd", data, 1)
    # The thousands say whether a height or a measure follows.
    return f"{x} {y}" if kind in (1, 1001, 2001, 3001) else None


def _middle(geometry: Any) -> str | None:
    """A point as it is, or the middle of a building's outline."""
    points: Any = [geometry.get("coordinates")] if isinstance(geometry, dict) else []
    try:
        while isinstance(points[0][0], list):
            points = points[0]
        return " ".join(str(fmean(float(point[axis]) for point in points)) for axis in (0, 1))
    except (TypeError, ValueError, LookupError, OverflowError):
        return geometry if isinstance(geometry, str) else None
