"""The models that the place tables need, each loaded once a process and only when first used."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipelines.addresses.finder import AddressFinder
    from pipelines.matching.matcher import Matcher
    from pipelines.positions.locator import Locator


@cache
def matcher(models: Path | None) -> "Matcher":
    from pipelines.matching.matcher import Matcher

    return Matcher(models)


@cache
def address_finder(models: Path | None) -> "AddressFinder":
    from pipelines.addresses.finder import AddressFinder

    return AddressFinder(models)


@cache
def locator(models: Path | None) -> "Locator":
    from pipelines.positions.locator import Locator

    return Locator(models)
