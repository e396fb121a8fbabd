"""Finds new places in Taiwan on the web before the maps have them. docs/python.md describes this API."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kaimu.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts without it."""
    api = importlib.import_module("kaimu.api") if not name.startswith("_") else None
    if api and name in api.__all__:
        return getattr(api, name)
    raise AttributeError(f"module 'kaimu' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(importlib.import_module("kaimu.api").__all__)
