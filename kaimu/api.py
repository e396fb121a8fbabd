"""The public Python API. Each function does what its command does, and imports only its own part.

Settings come from kaimu.toml and `KAIMU_*`, as for the commands.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields
from datetime import time
from functools import cache
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from warnings import warn

import orjson

from kaimu.arguments import MAPPING, PATH, TEXT, TEXT_OR_BYTES, TIME, WHOLE_NUMBER, each_text
from pipelines.errors import KaimuError
from workers.settings import load_settings

if TYPE_CHECKING:
    from pipelines.activities.records import Activity
    from pipelines.positions.geocoding import Geocoder
    from pipelines.timeslots.tagger import TaggedSentence
    from store.basemap.importing import Imported
    from store.database import Store
    from workers.summary import RunSummary

__all__ = [
    "KaimuError",
    "activities",
    "addresses",
    "changes",
    "export",
    "extract",
    "extract_page",
    "import_base_map",
    "places",
    "run",
    "timeslots",
]

NEVER_STORED = {"brave_key", "proxy", "bind_address"}

Row = dict[str, Any]
Location = str | PathLike[str]


def extract(*files: Location, everything: bool = False, processes: int = 1) -> Iterator[Row]:
    """The places in HTML, text or WARC files. A page or file that cannot be read is a warning."""
    from kaimu.extraction import extract_files

    PATH.check(**{f"files[{index}]": file for index, file in enumerate(files)})
    WHOLE_NUMBER.check(processes=processes)
    if processes < 1:
        raise KaimuError("`processes` must be at least 1")
    for json_lines, failures in extract_files(map(Path, files), load_settings(), everything, processes):
        for failure in failures:
            warn(failure.reason, stacklevel=2)
        yield from map(orjson.loads, json_lines.splitlines())


def extract_page(
    content: str | bytes, url: str = "", content_type: str = "text/html", everything: bool = False
) -> list[Row]:
    """The places on one page that is already in memory."""
    from kaimu.extraction import miner_for, row_of
    from pipelines.records import RawPage

    TEXT_OR_BYTES.check(content=content)
    TEXT.check(url=url, content_type=content_type)
    if isinstance(content, str):
        content_type = f"{content_type.partition(';')[0]}; charset=utf-8"
        content = content.encode(errors="replace")
    settings = load_settings()
    [mined] = miner_for(settings.models, settings.threshold).mine([RawPage(url, content, content_type)])
    if mined.refusal:
        raise KaimuError(f"the page is refused: {mined.refusal}")
    return [row_of(mention) for mention in mined.mentions if everything or mention.verified]


def addresses(texts: str | Iterable[str]) -> list[Row]:
    """The parts and the position of each address, in order."""
    return list(_geocoder(load_settings().models).rows(each_text("texts", texts)))


def activities(text: str, entities: Collection[str] = ()) -> "list[Activity]":
    from pipelines.activities.extractor import extract_activities

    TEXT.check(text=text)
    return extract_activities(text, list(each_text("entities", entities)), load_settings().models)


def timeslots(
    text: str, language: Literal["zh", "ja"] | None = None, posted: time | None = None
) -> "list[TaggedSentence]":
    from pipelines.timeslots.tagger import tag_time_slots

    TEXT.check(text=text)
    TEXT.or_none().check(language=language)
    TIME.or_none().check(posted=posted)
    return tag_time_slots(text, language, posted, load_settings().models)


def run(**settings: Any) -> "RunSummary":
    """One crawl, to its end. Keywords are settings, such as `cities`, `searxng`, `feeds` and `store`."""
    from crawler.settings import CrawlSettings
    from workers.running import run_to_end

    loaded = load_settings(**settings)
    # A cluster's crawlers read the plan from the store.
    planned = (settings.keys() & CrawlSettings.model_fields) - NEVER_STORED
    summary = run_to_end(loaded, loaded.model_dump(mode="json", include=planned))
    if summary.state != "finished":
        raise KaimuError(summary.note)
    return summary


def import_base_map(file: Location, store: Location | None = None, **options: Any) -> "Imported":
    """Each row at fault is a warning. Keywords are the options of `kaimu import`."""
    from store.basemap import importing
    from store.basemap.options import ImportOptions

    PATH.check(file=file)
    known = [field.name for field in fields(ImportOptions)]
    if unknown := options.keys() - set(known):
        raise KaimuError(f"{min(unknown)} is not an option; choose from {', '.join(known)}")
    chosen = ImportOptions(**{name: value for name, value in options.items() if value is not None})
    TEXT.or_none().check(sheet=chosen.sheet, county=chosen.county, crs=chosen.crs)
    MAPPING.check(columns=chosen.columns)
    TEXT.check(**{f"columns[{field!r}]": header for field, header in chosen.columns.items()})
    with _open(store, create=True) as opened:
        return importing.import_base_map(
            opened,
            Path(file),
            chosen,
            load_settings().models,
            lambda problem: warn(str(problem), stacklevel=2),
        )


def places(store: Location | None = None, **filters: Any) -> Iterator[Row]:
    """The rows of `kaimu export`, from one snapshot of the store."""
    from store.exports.filters import PlaceFilter
    from store.exports.reading import read_places

    with _open(store) as opened, opened.read() as connection:
        yield from read_places(connection, PlaceFilter.checked(**filters))


def changes(store: Location | None = None, after: int = 0, **filters: Any) -> Iterator[Row]:
    """The change feed, from just after the cursor `after`."""
    from store.exports.filters import PlaceFilter
    from store.exports.reading import read_changes

    WHOLE_NUMBER.check(after=after)
    with _open(store) as opened, opened.read() as connection:
        yield from read_changes(connection, wanted=PlaceFilter.checked(**filters), after=after)


def export(out: Location, store: Location | None = None, **filters: Any) -> int:
    """Write the places in the format that the suffix names, and return how many."""
    from store.exports.files import export_places
    from store.exports.filters import PlaceFilter

    PATH.check(out=out)
    with _open(store) as opened:
        return export_places(opened, Path(out), PlaceFilter.checked(**filters)).rows


def _open(store: Location | None, create: bool = False) -> "Store":
    from store.database import open_store

    PATH.or_none().check(store=store)
    return open_store(load_settings(store=None if store is None else fspath(store)).store, create=create)


@cache
def _geocoder(models: Path | None) -> "Geocoder":
    from pipelines.positions.geocoding import Geocoder

    return Geocoder(models)
