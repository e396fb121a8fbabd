"""CSV that Excel opens as it was meant: in UTF-8, with no text run as a formula or turned into a date."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import orjson

from store.exports.buffers import drain
from store.exports.reading import Rows

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# Excel reads the shop 7-11 and the floors 1-3 as dates, and drops the zeros of the bar 007.
_NOT_KEPT_AS_TEXT = re.compile(r"\d+(?:[-/:,.Ee]\d+)+|0\d+|\d{12,}")
_NAME_COLUMNS = ("name", "base_name", "aliases", "brand", "branch", "floor")
_CHUNK_CHARACTERS = 1 << 16


def encode_csv(rows: Rows) -> Iterator[bytes]:
    # Without the byte-order mark, Excel in Taiwan reads the file as Big5.
    yield codecs.BOM_UTF8
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(rows.columns.keys())
    for row in rows:
        writer.writerow([value if value is None else _cell(name, value) for name, value in row.items()])
        if buffer.tell() > _CHUNK_CHARACTERS:
            yield drain(buffer).encode()
    yield drain(buffer).encode()


def _cell(column: str, value: Any) -> Any:
    if isinstance(value, str):
        altered = _FORMULA.match(value) or (column in _NAME_COLUMNS and _NOT_KEPT_AS_TEXT.fullmatch(value))
        return f"'{value}" if altered else value
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds").replace("+00:00", "Z")
    if isinstance(value, list):
        return _cell(column, ";".join(value))
    return orjson.dumps(value).decode() if isinstance(value, dict | bool) else value
