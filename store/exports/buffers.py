"""Lets a writer that wants a file feed a stream of chunks."""

from typing import IO, AnyStr


def drain(buffer: IO[AnyStr]) -> AnyStr:
    """What has been written since the last call."""
    buffer.seek(0)
    written = buffer.read()
    buffer.seek(0)
    buffer.truncate()
    return written
