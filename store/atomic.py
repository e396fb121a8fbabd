"""Files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from pipelines.errors import KaimuError


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Whatever goes wrong, and whoever reads meanwhile, `path` holds the whole old file or the new."""
    try:
        if path.exists() and not path.is_file():
            # Renaming over a pipe or a device would destroy it.
            with path.open("wb") as device:
                device.writelines(chunks)
        else:
            _replace(path.resolve(), chunks)
    except OSError as error:
        raise KaimuError(f"cannot write {path}: {error.strerror}") from error


def _replace(path: Path, chunks: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
