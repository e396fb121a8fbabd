"""Scores mined pages against labels."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from pipelines.errors import KaimuError
from pipelines.mining import Miner
from pipelines.names.characters import letters_of
from pipelines.names.scoring import Score
from pipelines.pages.decoding import decode_body
from pipelines.pairs.examples import lies_among
from pipelines.records import EventKind, Mention, RawPage

CONFIDENCE_BINS = 10


class PlaceLabel(BaseModel):
    names: list[str]
    address: str
    event: EventKind | None = None
    #: Neither missed when absent nor wrong when present.
    optional: bool = False


class PageLabel(BaseModel):
    url: str
    places: list[PlaceLabel]


@dataclass
class Tally:
    hits: int = 0
    wrong: int = 0
    wanted: int = 0

    def add(
        self,
        found: Iterable[Mention],
        true: Sequence[PlaceLabel],
        fits: Callable[[Mention, PlaceLabel], bool],
    ) -> None:
        waiting = [place for place in true if not place.optional]
        self.wanted += len(waiting)
        for mention in found:
            if place := next((place for place in waiting if fits(mention, place)), None):
                waiting.remove(place)
                self.hits += 1
            else:
                self.wrong += not any(place.optional and fits(mention, place) for place in true)

    def figures(self) -> dict[str, float]:
        score = Score.of(self.hits / (self.hits + self.wrong or 1), self.hits / (self.wanted or 1))
        return {name: round(value, 3) for name, value in score._asdict().items()} | {"labels": self.wanted}


def read_labels(path: Path) -> dict[str, list[PlaceLabel]]:
    """A `url` with no scheme is a file, relative to the labels."""
    labels = {}
    for number, line in enumerate(decode_body(None, path.read_bytes())[1].split("\n"), 1):
        if not line.strip():
            continue
        try:
            label = PageLabel.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            raise KaimuError(
                f"{path}, line {number}: {'.'.join(map(str, fault['loc']))} {fault['msg']}"
            ) from None
        url = label.url if "://" in label.url else (path.parent / label.url).resolve().as_uri()
        if url in labels:
            raise KaimuError(f"{path}, line {number}: {label.url} has an earlier line; give a page one")
        labels[url] = label.places
    return labels


def evaluate_pages(
    miner: Miner, pages: Iterable[RawPage], labels: dict[str, list[PlaceLabel]]
) -> dict[str, Any]:
    def at_door(mention: Mention, place: PlaceLabel) -> bool:
        address = miner.finder.parse(place.address)
        return address is not None and address.street_door == mention.address.street_door

    def is_pair(mention: Mention, place: PlaceLabel) -> bool:
        forms = list(map(letters_of, place.names))
        return lies_among(letters_of(mention.name or ""), forms) and at_door(mention, place)

    def is_event(mention: Mention, place: PlaceLabel) -> bool:
        return is_pair(mention, place) and (
            place.optional or place.event == (mention.event and mention.event.kind)
        )

    # A page that the files hold twice is scored once.
    labelled = {raw.url: raw for raw in pages if raw.url in labels}
    mined = miner.mine(list(labelled.values()))
    if not mined:
        raise KaimuError("none of the pages has a label: the labels' `url` values match no page")
    addresses, pairs, events, overconfidence, rated = Tally(), Tally(), Tally(), [0.0] * CONFIDENCE_BINS, 0
    for page in mined:
        true, verified = labels[page.url], [mention for mention in page.mentions if mention.verified]
        named = [place for place in true if place.names]
        addresses.add(page.mentions, true, at_door)
        pairs.add(verified, named, is_pair)
        events.add((m for m in verified if m.event), [p for p in named if p.event or p.optional], is_event)
        for mention in page.mentions:
            if mention.name and not any(place.optional and at_door(mention, place) for place in true):
                band = min(int(mention.confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1)
                overconfidence[band] += mention.confidence - any(is_pair(mention, place) for place in named)
                rated += 1
    return {
        "pages": len(mined),
        "missing": [url for url in labels if url not in labelled],
        "address": addresses.figures(),
        "pair": pairs.figures(),
        "event": events.figures(),
        "calibration_error": round(sum(map(abs, overconfidence)) / (rated or 1), 3),
    }
