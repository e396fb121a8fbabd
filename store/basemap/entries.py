"""Turns a file's rows into parsed addresses and positions, and keeps count of the rows at fault."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pipelines.addresses.records import Address
from pipelines.addresses.spelling import HAN, fold
from pipelines.addresses.suggestions import county_hint
from pipelines.errors import KaimuError
from pipelines.taiwan.regions import REGION_CODES, county_named
from store.basemap.cells import Point
from store.basemap.columns import Columns, Need, quoted
from store.basemap.coordinates import PointReader, UnusablePositionError
from store.basemap.options import ImportOptions
from store.basemap.readers.files import read_records
from store.errors import StoreError
from store.places.models import address_finder

BATCH_ROWS = 4000
LONGEST_FIELD = 500
_COUNTY = re.compile("|".join(REGION_CODES))
_AREA_NAME = re.compile(f"[{HAN}]{{1,10}}[縣市區鎮鄉村里]")
_STREET_PARTS = {"street": "", "lane": "巷", "alley": "弄", "number": "號"}


class Problem(NamedTuple):
    where: str
    reason: str
    #: Otherwise the row was imported without the part at fault.
    skipped: bool

    def __str__(self) -> str:
        return f"{self.where}: {'skipped' if self.skipped else 'kept'}: {self.reason}"


Report = Callable[[Problem], object]


class Entry(NamedTuple):
    where: str
    fields: dict[str, str]
    address_text: str
    address: Address | None
    point: Point | None
    #: Why the row's coordinates could not be used.
    point_fault: str | None
    #: Why none of the row can be.
    fault: str | None

    @property
    def address_fault(self) -> str:
        if not self.address_text:
            return "it has no address"
        return f"{quoted([self.address_text])} is not a full Taiwanese address"


class Entries:
    """One pass over one file."""

    def __init__(
        self,
        path: Path,
        needs: Sequence[Need],
        options: ImportOptions,
        models: Path | None,
        report: Report | None,
    ) -> None:
        if options.county and not county_named(options.county):
            raise KaimuError(f"{options.county} is not a county or city; {county_hint(options.county)}")
        self._path, self._options, self._report = path, options, report
        self._columns = Columns(needs, options.columns)
        self._points = PointReader(options.crs)
        self._finder = address_finder(models)
        self._first_problem: Problem | None = None
        self._unseen = dict(options.columns)
        self.rows = self.skipped = self.problems = 0

    def __iter__(self) -> Iterator[Entry]:
        for where, fields, fault in read_records(self._path, self._columns, self._options.sheet):
            self.rows += 1
            if self._unseen:
                self._unseen = {
                    field: header for field, header in self._unseen.items() if field not in fields
                }
            text = _address_text(fields, self._options.county)[:LONGEST_FIELD]
            address = self._finder.parse(text) if text else None
            try:
                yield Entry(where, fields, text, address, self._points.read(fields), None, fault)
            except UnusablePositionError as error:
                yield Entry(where, fields, text, address, None, str(error), fault)

    @property
    def columns(self) -> dict[str, list[str]]:
        return {field: list(headers) for field, headers in self._columns.used.items()}

    def complain(self, where: str, reason: str, *, skipped: bool = True) -> None:
        problem = Problem(where, reason, skipped)
        if not self._first_problem or (skipped and not self.skipped):
            self._first_problem = problem
        self.problems += 1
        self.skipped += skipped
        if self._report:
            self._report(problem)

    def check(self) -> None:
        """At the end of the file: a file that is mostly wrong has been misread, or is the wrong file."""
        if not self.rows:
            raise KaimuError("it has no rows")
        if self._unseen:
            raise KaimuError(f"no row has a value in {quoted(list(self._unseen.values()))}")
        if first := self._first_problem:
            example = f"{first.where}: {first.reason}"
            if self.skipped * 2 > self.rows:
                raise KaimuError(
                    f"{self.skipped:,} of its {self.rows:,} rows are unusable, such as {example}"
                )
            if self._options.strict:
                raise KaimuError(f"{self.problems:,} of its rows have a problem, such as {example}")


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except StoreError:
        raise
    except KaimuError as error:
        raise KaimuError(f"cannot import {path}: {error}. Nothing was changed") from error


def _address_text(fields: Mapping[str, str], default_county: str | None) -> str:
    """The address, joined up where the file spreads it over several columns."""
    text = fields.get("address") or _street_text(fields)
    areas = _areas(fields.get("county"), fields.get("district"), default_county)
    if not text or not areas or _COUNTY.search(folded := fold(text), 0, 16):
        return text
    return "".join(area for area in areas if area not in folded) + text


def _street_text(fields: Mapping[str, str]) -> str:
    parts = ((fields.get(field), unit) for field, unit in _STREET_PARTS.items())
    return "".join(part if unit in part else part + unit for part, unit in parts if part)


@lru_cache(maxsize=4096)
def _areas(county: str | None, district: str | None, default_county: str | None) -> list[str]:
    """County, then district. Either column may hold either, or an English name that is of no use."""
    names = [name for cell in (county, district) if cell for name in fold(cell).split(";")]
    counties = [county_named(name) for name in (*names, default_county or "")]
    others = [name for name in names if _AREA_NAME.fullmatch(name) and not county_named(name)]
    return [*filter(None, counties)][:1] + list(dict.fromkeys(others))
