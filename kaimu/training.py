"""Rebuilds the models from a training folder, or adapts them to a user's own data."""

import importlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from pipelines.addresses.finder import AddressFinder
from pipelines.errors import KaimuError
from pipelines.matching import training as matching
from pipelines.matching.labels import LabelledPair
from pipelines.pages.archives import files_in, read_pages
from pipelines.pages.reader import readable
from pipelines.pairs.adapting import Known, adapt
from pipelines.pairs.anchors import Anchors
from pipelines.pairs.stage import Pairer
from pipelines.records import RawPage
from store.basemap.columns import NAME
from store.basemap.entries import Entries, Report, naming_the_file
from store.basemap.options import ImportOptions
from store.database import open_store
from store.places.labels import match_labels, review_labels
from store.reviewed_pages import reviewed_bodies

#: In the order of training: each stage may use the models before it.
STAGES = ("addresses", "positions", "attributes", "pairs", "matching", "activities", "events", "timeslots")
TRAINING_PAGES, REGISTRY = "web/train.warc.gz", "registry/pois.csv.gz"

Figures = dict[str, float]


def rebuild(data: Path, out: Path, only: Sequence[str], store: str | None) -> Iterator[tuple[str, Figures]]:
    if unknown := set(only) - set(STAGES):
        raise KaimuError(f"{min(unknown)} is not a stage; choose from {', '.join(STAGES)}")
    if missing := [name for name in (TRAINING_PAGES, REGISTRY) if not (data / name).exists()]:
        raise KaimuError(f"{data} has no {missing[0]}; to adapt the shipped models, use --names and --pages")
    for stage in STAGES:
        if only and stage not in only:
            continue
        if stage == "matching":
            yield stage, matching.train(data, out, _merge_decisions(store))
        else:
            yield stage, importlib.import_module(f"pipelines.{stage}.training").train(data, out)


def adapt_models(
    base: Path | None, out: Path, names: Path | None, files: Sequence[Path], store: str | None, report: Report
) -> Figures:
    finder = AddressFinder(base)
    known = _name_list(names, base, report) if names else []
    reviewed_pages: list[RawPage] = []
    if store:
        with open_store(store) as opened, opened.read() as connection:
            labels = list(review_labels(connection))
            reviewed_pages = reviewed_bodies(connection, {label.url for label in labels})
        if not labels and not names:
            raise KaimuError("the store has no accepted, rejected or renamed place to learn from")
        known += [Known(name, finder.parse(address), right, url) for url, name, address, right in labels]
    raw_pages = chain(reviewed_pages, (raw for path in files_in(files) for raw in read_pages(path)))
    adapted = adapt(Pairer.load(base), Anchors.load(base), readable(raw_pages), known, finder)
    adapted.pairer.save(out)
    return {
        "pages": adapted.pages,
        "pages_with_known_names": adapted.names_found,
        "pairs": adapted.pairs_found,
    }


def _name_list(path: Path, models: Path | None, report: Report) -> list[Known]:
    with naming_the_file(path):
        entries = Entries(path, (NAME,), ImportOptions(), models, report)
        return [Known(name, entry.address) for entry in entries if (name := entry.fields.get("name"))]


def _merge_decisions(store: str | None) -> list[LabelledPair]:
    if not store:
        return []
    with open_store(store) as opened, opened.read() as connection:
        return list(match_labels(connection))
