"""Picks the reader by what a file holds, whatever its name."""

import gzip
import io
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast

from pipelines.errors import KaimuError
from pipelines.pages.decoding import decode_body
from store.basemap.columns import Columns, Record
from store.basemap.readers.features import read_json, read_parquet
from store.basemap.readers.grids import read_delimited, read_workbook

_GZIP, _PARQUET, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAMPLE_BYTES = 1 << 18


def read_records(path: Path, columns: Columns, sheet: str | None = None) -> Iterator[Record]:
    try:
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not file.seekable():
                pipe, file = file, stack.enter_context(TemporaryFile())
                shutil.copyfileobj(pipe, file)
            if _opening(file).startswith(_GZIP):
                file = cast(IO[bytes], stack.enter_context(gzip.open(file)))
            yield from _read(file, columns, sheet)
    except (OSError, EOFError, zlib.error) as error:
        raise KaimuError(getattr(error, "strerror", None) or str(error)) from error


def _read(file: IO[bytes], columns: Columns, sheet: str | None) -> Iterator[Record]:
    sample = _opening(file)
    if sample.startswith(_PARQUET):
        return read_parquet(file, columns)
    if sample.startswith((_ZIP, _OLD_EXCEL)):
        return read_workbook(file, columns, sheet)
    encoding, opening = decode_body(None, sample)
    opening = opening.lstrip()
    if not opening:
        return iter(())
    text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
    if text.read(1) != "\ufeff":
        text.seek(0)
    is_json = opening.removeprefix("[").lstrip().startswith("{") or '"FeatureCollection"' in opening
    return read_json(text, opening, columns) if is_json else read_delimited(text, columns)


def _opening(file: IO[bytes]) -> bytes:
    file.seek(0)
    sample = file.read(_SAMPLE_BYTES)
    file.seek(0)
    return sample
