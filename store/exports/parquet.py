"""GeoParquet 1.1, written one row group at a time."""

import io
import struct
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson
import pyarrow as pa
from pyarrow import parquet
from sqlalchemy import JSON, Boolean, ColumnElement, Date, Float, Integer

from store.exports.buffers import drain
from store.exports.overture import OVERTURE_FIELDS, overture_fields
from store.exports.reading import Row, Rows
from store.schema.base import UtcTime

ROW_GROUP = 10_000
_WKB_POINT = struct.Struct("<BIdd")
_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_GEOMETRY_FIELDS = {"geometry": pa.binary(), "bbox": pa.struct(dict.fromkeys(_CORNERS, pa.float64()))}
# With no `crs`, the coordinates are longitude and latitude.
_GEO_METADATA = {
    "version": "1.1.0",
    "primary_column": "geometry",
    "columns": {
        "geometry": {
            "encoding": "WKB",
            "geometry_types": ["Point"],
            "covering": {"bbox": {corner: ["bbox", corner] for corner in _CORNERS}},
        }
    },
}
_ARROW_TYPES = {
    Boolean: pa.bool_(),
    Integer: pa.int64(),
    Float: pa.float64(),
    Date: pa.date32(),
    UtcTime: pa.timestamp("us", tz="UTC"),
}


def encode_parquet(rows: Rows) -> Iterator[bytes]:
    """Rows that describe a place have Overture's fields too."""
    of_places = "id" in rows.columns
    fields = {name: _arrow_type(column) for name, column in rows.columns.items()} | _GEOMETRY_FIELDS
    if of_places:
        fields |= OVERTURE_FIELDS
    schema = pa.schema(fields, metadata={"geo": orjson.dumps(_GEO_METADATA)})
    json_texts = [
        name for name, column in rows.columns.items() if isinstance(column.type, JSON) and name != "aliases"
    ]
    buffer = io.BytesIO()
    with parquet.ParquetWriter(buffer, schema, compression="zstd") as writer:
        while group := [_record(row, json_texts, of_places) for row in islice(rows, ROW_GROUP)]:
            writer.write_table(pa.Table.from_pylist(group, schema))
            yield drain(buffer)
    yield drain(buffer)


def _arrow_type(column: ColumnElement[Any]) -> pa.DataType:
    if column.key == "aliases":
        return pa.list_(pa.string())
    return next((arrow for sql, arrow in _ARROW_TYPES.items() if isinstance(column.type, sql)), pa.string())


def _record(row: Row, json_texts: list[str], of_place: bool) -> Row:
    if of_place:
        row |= overture_fields(row)
    for name in json_texts:
        if row[name] is not None:
            row[name] = orjson.dumps(row[name]).decode()
    if row["lat"] is not None:
        point = (row["lon"], row["lat"])
        row["geometry"] = _WKB_POINT.pack(1, 1, *point)
        row["bbox"] = point + point
    return row
