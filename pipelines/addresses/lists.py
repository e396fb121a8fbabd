"""Reads a list of addresses, one a line."""

from collections.abc import Iterator
from typing import IO

from pipelines.pages.decoding import decode_body

_BATCH = 1 << 16


def read_lines(stream: IO[bytes]) -> Iterator[list[str]]:
    """The lines in batches. The text is decoded whole, since a line alone does not show its encoding."""
    text = decode_body(None, stream.read())[1].replace("\r\n", "\n").replace("\r", "\n").rstrip()
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BATCH) + 1 or len(text)
        yield text[start:end].removesuffix("\n").split("\n")
        start = end
