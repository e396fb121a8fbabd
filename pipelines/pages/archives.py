"""Reads pages from files: WARC, HTML or plain text."""

import gzip
import mimetypes
import zlib
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from io import BufferedReader
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from pipelines.errors import KaimuError
from pipelines.pages.limits import MAX_BYTES
from pipelines.records import RawPage

WARC, GZIP = b"WARC/", b"\x1f\x8b"


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths, with each folder replaced by the files under it."""
    for path in paths:
        yield from sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]


def read_pages(path: Path) -> Iterator[RawPage]:
    """A page past the size limit is cut just past it, for the reader to refuse."""
    with path.open("rb") as file:
        if file.peek(8).startswith((WARC, GZIP)):
            yield from _read_warc(file, path)
            return
        body, guessed = file.read(MAX_BYTES + 1), mimetypes.guess_type(path)[0]
    if guessed and not _is_text(guessed):
        raise KaimuError(f"{path} is {guessed}, not HTML, text or WARC")
    is_markup = guessed.endswith(("html", "xml")) if guessed else b"</" in body
    yield RawPage(path.resolve().as_uri(), body, None if is_markup else "text/plain")


def _read_warc(file: BufferedReader, path: Path) -> Iterator[RawPage]:
    count = 0
    try:
        # FastWARC's own inflating takes a stream that was cut short for one that ended.
        stream = gzip.open(file) if file.peek(2).startswith(GZIP) else file  # noqa: SIM115
        for record in ArchiveIterator(stream, parse_http=False):
            if page := _page_in(record):
                yield page
                count += 1
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise KaimuError(
            f"{path} is cut short or is not a WARC file, after {count:,} pages: {error}"
        ) from None


def _page_in(record: WarcRecord) -> RawPage | None:
    if record.record_type != WarcRecordType.response or not record.is_http:
        return None
    record.parse_http(auto_decode="all")
    headers = record.http_headers
    if not headers or headers.status_code != HTTPStatus.OK:
        return None
    content_type = headers.get("Content-Type")
    if content_type and not _is_text(content_type):
        return None
    url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
    body = record.reader.read(MAX_BYTES + 1)
    is_encoded = headers.get("Content-Encoding") or headers.get("Transfer-Encoding")
    if not is_encoded and len(body) < min(record.content_length, MAX_BYTES):
        raise EOFError(f"the record of {url} ends early")
    return RawPage(url, body, content_type)


def _is_text(content_type: str) -> bool:
    return content_type.lower().startswith(("text/", "application/xhtml", "application/xml"))
