"""Model files: named arrays and a JSON header in one .npz, never a pickle."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import orjson
from numpy.typing import NDArray

from pipelines.errors import KaimuError

SHIPPED = Path(__file__).parent / "models"
FORMAT = 1


@dataclass(frozen=True, slots=True)
class ModelFile:
    header: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def save_model(folder: Path, name: str, header: dict[str, Any], **arrays: NDArray[Any]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    encoded = np.frombuffer(orjson.dumps({"format": FORMAT, **header}), np.uint8)
    path, unfinished = folder / f"{name}.npz", folder / f"{name}.part"
    with unfinished.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, header=encoded, **arrays)
    return unfinished.replace(path)


def load_model(folder: Path | None, name: str) -> ModelFile:
    """Read a model from the user's folder, or the shipped one if the folder has none of that name."""
    path = _locate(folder, f"{name}.npz")
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        header = orjson.loads(arrays.pop("header").tobytes())
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise KaimuError(f"{path} is not a Kaimu model: rebuild it with `kaimu train`") from error
    if header.get("format") != FORMAT:
        raise KaimuError(f"{path} has model format {header.get('format')}; this release reads {FORMAT}")
    return ModelFile(header, arrays)


def models_version(folder: Path | None) -> str:
    """A digest that changes whenever any model in use does."""
    digest = hashlib.sha256()
    for shipped in sorted(SHIPPED.glob("*.npz")):
        digest.update(_locate(folder, shipped.name).read_bytes())
    return digest.hexdigest()[:12]


def _locate(folder: Path | None, file_name: str) -> Path:
    return folder / file_name if folder and (folder / file_name).exists() else SHIPPED / file_name
