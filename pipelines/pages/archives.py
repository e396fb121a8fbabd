"""Reads pages from files: WARC, HTML or plain text, gzipped or not."""

import gzip
import mimetypes
import re
import zlib
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from io import BufferedReader, BytesIO
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from pipelines.errors import KaimuError
from pipelines.pages.decoding import decode_body
from pipelines.pages.limits import MAX_BYTES, MAX_HEADER_BYTES, UnreadablePage
from pipelines.records import RawPage

WARC, GZIP = b"WARC/", b"\x1f\x8b"
REPLY_HEAD = b"WARC/1.0\r\nContent-Type: application/http\r\nContent-Length: %d\r\n\r\n"
OPENING_BYTES = 4096
HTML_OPENING = re.compile(r"(?i)\s*<(?:!doctype html|html|head|body)")
CLOSING_TAG = re.compile(r"</[a-zA-Z]\w{0,20}>")


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths, with each folder replaced by what it holds, less hidden files and folders."""
    for path in paths:
        if path.is_dir():
            inside = sorted(path.glob("[!.]*"))
            yield from files_in(p for p in inside if p.is_file() or (p.is_dir() and not p.is_symlink()))
        else:
            yield path


def read_pages(path: Path) -> Iterator[RawPage]:
    """A page past the size limit is cut just past it, for the reader to refuse."""
    count = 0
    with path.open("rb") as file:
        try:
            # FastWARC's own inflating takes a stream that was cut short for one that ended.
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
            for page in _pages_in(stream, path):
                yield page
                count += 1
        except (OSError, ValueError, EOFError, zlib.error) as error:
            raise KaimuError(f"{path} is cut short or damaged, after {count:,} pages: {error}") from None


def _pages_in(stream: BufferedReader | gzip.GzipFile, path: Path) -> Iterator[RawPage]:
    if stream.peek(len(WARC)).startswith(WARC):
        # `read` would drop what it had inflated on reaching a cut, and whole pages with it.
        # A pipe has no position, and nothing here needs one.
        source: Any = SimpleNamespace(read=stream.read1, tell=lambda: 0)
        yield from filter(None, map(_page_in, ArchiveIterator(source, parse_http=False, stream_detect=False)))
    else:
        body = stream.read(MAX_BYTES + 1)
        if not body:
            raise KaimuError(f"{path} is empty")
        yield RawPage(path.resolve().as_uri(), body, _content_type(path, body))


def _content_type(path: Path, body: bytes) -> str:
    """A saved page's name often misleads (shop.com, index.php), so its opening comes first."""
    opening = decode_body(None, body[:OPENING_BYTES])[1]
    if HTML_OPENING.match(opening):
        return "text/html"
    named = mimetypes.guess_type(path)[0]
    if named and not _is_text(named):
        raise KaimuError(f"{path} is {named}, not HTML, text or WARC")
    is_markup = named.endswith(("html", "xml")) if named else CLOSING_TAG.search(opening)
    return "text/html" if is_markup else "text/plain"


def _page_in(record: WarcRecord) -> RawPage | None:
    url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
    block = record.reader.read(min(record.content_length, MAX_HEADER_BYTES + MAX_BYTES + 1))
    if not record.headers.get("Content-Length") or len(block) + record.consume() < record.content_length:
        raise EOFError(f"the record of {url or 'the next one'} ends early")
    if record.record_type in (WarcRecordType.resource, WarcRecordType.conversion):
        content_type = record.headers.get("Content-Type") or ""
        is_page = url.startswith(("http", "file:")) and _is_text(content_type)
        return RawPage(url, block, content_type) if is_page else None
    if record.record_type != WarcRecordType.response or not record.is_http:
        return None
    # Read apart from the archive, a reply that cannot be decoded does not take the later ones with it.
    # It is given as a stream, because FastWARC would inflate all of a reply that it held in memory.
    reply = WarcRecord.from_reader(BytesIO(REPLY_HEAD % len(block) + block))
    try:
        reply.parse_http(auto_decode="all", max_header_len=MAX_HEADER_BYTES)
        content_type = reply.http_headers.get("Content-Type") or "text/html"
        if reply.http_headers.status_code != HTTPStatus.OK or not _is_text(content_type):
            return None
        return RawPage(url, reply.reader.read(MAX_BYTES + 1), content_type)
    except OSError as error:
        return UnreadablePage(url, b"", reason=str(error))


def _is_text(content_type: str) -> bool:
    return content_type.lower().startswith(("text/", "application/xhtml", "application/xml"))
