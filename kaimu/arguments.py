"""Checks the types of the Python API's arguments, before a wrong one fails somewhere deep inside."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time
from os import PathLike
from typing import Any, NamedTuple

from pipelines.errors import KaimuError


class ArgumentError(KaimuError, TypeError):
    pass


class Kind(NamedTuple):
    types: tuple[type, ...]
    wording: str

    def or_none(self) -> "Kind":
        return Kind((*self.types, type(None)), f"{self.wording}, or None")

    def check(self, **arguments: object) -> None:
        for name, value in arguments.items():
            if not isinstance(value, self.types):
                raise ArgumentError(f"`{name}` must be {self.wording}, not {type(value).__name__}")


TEXT = Kind((str,), "a string")
TEXT_OR_BYTES = Kind((str, bytes), "a string or bytes")
TEXTS = Kind((Iterable,), "a string, or a list of strings")
PATH = Kind((str, PathLike), "a path")
WHOLE_NUMBER = Kind((int,), "a whole number")
TIME = Kind((time, datetime), "a datetime.time")
MAPPING = Kind((Mapping,), "a dict")


def each_text(name: str, texts: Any) -> Iterator[str]:
    """One string stands for a list of one."""
    TEXTS.check(**{name: texts})
    for index, text in enumerate([texts] if isinstance(texts, str | bytes) else texts):
        if not isinstance(text, str):
            raise ArgumentError(f"`{name}[{index}]` must be a string, not {type(text).__name__}")
        yield text
