"""Model-labelled real pages, for training and measuring."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import orjson

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.records import Address, AddressMatch
from pipelines.pages.archives import read_pages
from pipelines.pages.reader import read_page
from pipelines.records import EventKind, Page, Pair, PairedPage, Span

LABELS = Path(__file__).with_name("labels.jsonl")


class PlaceLabel(TypedDict):
    names: list[str]
    address: str
    event: EventKind | None
    date: str | None
    #: The event, or the lack of an opening, was close to a toss-up.
    unsure: NotRequired[bool]


@dataclass(frozen=True, slots=True)
class Example:
    paired: PairedPage
    #: One for each pair.
    places: list[PlaceLabel]
    #: Examples of one group stay together in cross-validation.
    group: str
    #: "closings" or "dates", where the page is set aside for that measure and never trained on.
    held_out: str | None = None
    #: Set where the page was labelled for one kind of event alone.
    only: EventKind | None = None

    @property
    def has_address(self) -> bool:
        return any(place["address"] for place in self.places)


def labelled_examples(data: Path, finder: AddressFinder) -> Iterator[Example]:
    labels: dict[str, list[dict[str, Any]]] = {}
    for line in LABELS.read_bytes().splitlines():
        label = orjson.loads(line)
        labels.setdefault(label["url"], []).append(label)
    for raw in read_pages(data / "web" / "train.warc.gz"):
        for label in labels.get(raw.url, ()):
            paired = pair_up(read_page(raw), label["places"], finder)
            yield Example(paired, label["places"], raw.url, label.get("held_out"), label.get("only"))


def pair_up(page: Page, places: list[PlaceLabel], finder: AddressFinder) -> PairedPage:
    """Pairs as the labels give them, so that events are learned and measured apart from pairing."""
    pairs = []
    for place in places:
        names, written = place["names"], place["address"]
        address = finder.parse(written) or Address()
        statements = [AddressMatch(*span, written, address) for span in _spans(page.text, [written])]
        fullest = statements[0] if statements else AddressMatch(0, 0, written, address)
        name_spans, whole_page = _spans(page.text, names), (0, len(page.text))
        pairs.append(
            Pair(statements, fullest, next(iter(names), None), names[1:], 1.0, name_spans, whole_page)
        )
    _divide(pairs, page)
    return PairedPage(page, pairs)


def _divide(pairs: list[Pair], page: Page) -> None:
    """In a list, an entry runs from the first time that its name stands alone to the next entry."""
    starts = [
        next((start for start, _ in pair.name_spans if start > len(page.title)), None) for pair in pairs
    ]
    known = sorted({start for start in starts if start is not None})
    for pair, start in zip(pairs, starts, strict=True):
        if start is not None and len(known) > 1:
            pair.section = start, next((later for later in known if later > start), len(page.text))


def _spans(text: str, forms: list[str]) -> list[Span]:
    pattern = "|".join(re.escape(form) for form in sorted(forms, key=len, reverse=True) if form)
    return [found.span() for found in re.finditer(pattern, text, re.IGNORECASE)] if pattern else []
