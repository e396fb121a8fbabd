"""Reads pages from files: WARC, HTML or plain text."""

from collections.abc import Iterator
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecordType

from pipelines.records import RawPage


def read_pages(path: Path) -> Iterator[RawPage]:
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if ".warc" not in suffixes:
        content_type = "text/plain" if suffixes[-1:] == [".txt"] else None
        yield RawPage(path.resolve().as_uri(), path.read_bytes(), content_type)
        return
    with path.open("rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.response):
            content_type = record.http_headers.get("Content-Type")
            yield RawPage(record.headers["WARC-Target-URI"], record.reader.read(), content_type)
