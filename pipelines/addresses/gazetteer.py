"""Reads the gazetteer and the registry, for training and benchmarks."""

import csv
import gzip
import re
from collections.abc import Iterator
from pathlib import Path

from pipelines.addresses.spelling import HAN, NUMERAL, fold, spell_ordinals
from pipelines.taiwan.numerals import read_numeral

_ROAD = re.compile(
    f"(?P<road>.{{1,7}}?[路街道](?![路街道]))(?:(?P<section>{NUMERAL})段)?(?P<rest>[^路街]{{2,}})?|(?P<place>.*)"
)
_CLEAN_NAME = re.compile(f"[{HAN}]{{2,8}}")


def read_table(data: Path, name: str) -> Iterator[dict[str, str]]:
    """The rows of a CSV file under `data/registry`."""
    path = data / "registry" / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def split_road(name: str) -> tuple[str, int, str] | None:
    """Split a road into its name, its section (or 0) and what lies off it; None if it is garbled."""
    found = _ROAD.fullmatch(fold(name))
    if not found or not _CLEAN_NAME.fullmatch(road := spell_ordinals(found["road"] or found["place"])):
        return None
    return road, read_numeral(found["section"] or "0"), spell_ordinals(found["rest"] or "")
