"""Reads kaimu.toml as people really write it."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pipelines.errors import KaimuError
from pipelines.pages.decoding import decode_body


def read_settings_file(path: Path) -> dict[str, Any]:
    text = decode_body(None, path.read_bytes())[1]
    try:
        values = _tidy(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise KaimuError(f"{path} is not valid TOML: {error}{_name_look_alike(text, str(error))}") from None
    for name, value in values.items():
        if isinstance(value, dict):
            raise KaimuError(
                f"{path} has a section [{name}]; settings go in none, and a site under [[sites]]"
            )
        if name == "sites" and isinstance(value, list):
            values[name] = [_tidy(site) if isinstance(site, dict) else site for site in value]
    return values


def _tidy(table: dict[str, Any]) -> dict[str, Any]:
    return {name.lower().replace("-", "_"): value for name, value in table.items() if value != ""}


def _name_look_alike(text: str, complaint: str) -> str:
    """Chinese input methods and word processors write quotes, commas and spaces that only look right."""
    if not (place := re.search(r"line (\d+), column (\d+)", complaint)):
        return ""
    character = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
    return "" if character.isascii() else f", where it has a {unicodedata.name(character, 'odd character')}"
