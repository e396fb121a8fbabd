"""A file that remembers how far a reader has come in the change feed."""

from pathlib import Path

from pipelines.errors import KaimuError
from pipelines.pages.decoding import decode_body
from store.atomic import write_atomically


def read_cursor(path: Path) -> int:
    """A reader with no file yet starts at the beginning."""
    if not path.exists():
        return 0
    try:
        return int(decode_body(None, path.read_bytes())[1])
    except ValueError:
        raise KaimuError(f"{path} is not a cursor file, which holds one whole number") from None


def write_cursor(path: Path, cursor: int) -> None:
    write_atomically(path, [b"%d\n" % cursor])
