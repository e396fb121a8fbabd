"""Pages with their true places, and how they become examples for the tagger and the ranker."""

import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import orjson

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.grouping import AddressGroup
from pipelines.names.characters import letters_of
from pipelines.names.fitting import MarkedPage, find_names
from pipelines.pages.sentences import clauses, digest
from pipelines.pairs.candidates import AddressedPage, where_names_stand
from pipelines.records import Page, Span

PAGE_LABELS = Path(__file__).with_name("labels.jsonl")
OPENING = 150  # Labels cover a page's opening, besides its title and the text around its addresses.
NAMING_CLAUSES = 3


class TruePlace(NamedTuple):
    #: Every right form of the name; none where the page names no place for the address.
    names: list[str]
    address: str
    #: Not a pin that a map team asks for: a car park, a venue, a former or a publisher's address.
    optional: bool = False


@dataclass(slots=True)
class Example:
    item: AddressedPage
    #: The true places at each of the page's address groups; None where only sentences are labelled.
    truth: list[list[TruePlace]] | None
    other_names: list[str] = field(default_factory=list)
    #: The names in single sentences, by the sentence's digest.
    sentences: dict[str, list[str]] = field(default_factory=dict)
    places: list[TruePlace] = field(default_factory=list)
    augmented: bool = False

    def marked(self) -> MarkedPage:
        page, addresses = self.item.page, self.item.address_spans
        labelled, names = [], []
        if self.truth is not None:
            forms = [name for place in self.places for name in place.names] + self.other_names
            names = [span for span in find_names(page.text, forms) if not touches(span, addresses)]
            labelled = where_names_stand(self.item)
            if not self.augmented:
                labelled += [
                    (0, min(len(page.title) + OPENING, len(page.text))),
                    *_naming_clauses(page, names),
                ]
        for (start, end), in_sentence in labelled_sentences(page, self.sentences):
            found = [(start + first, start + last) for first, last in in_sentence]
            names += [span for span in found if not touches(span, names)]
            labelled.append((start, end))
        labelled += [name for name in names if touches(name, labelled)]
        return MarkedPage(page, addresses, labelled, names)


def labelled_sentences(page: Page, sentences: dict[str, list[str]]) -> Iterator[tuple[Span, list[Span]]]:
    """Each labelled sentence's span on the page, and the spans of the names within it."""
    waiting = dict(sentences)
    for start, end in clauses(page) if waiting else ():
        sentence = page.text[start:end]
        if (names := waiting.pop(digest(sentence), None)) is not None:
            yield (start, end), find_names(sentence, names)


def example_of(page: Page, places: list[TruePlace], other_names: list[str], finder: AddressFinder) -> Example:
    groups = finder.find_grouped(page.text)
    doors = [address.street_door if (address := finder.parse(p.address)) else None for p in places]
    truth = [_places_at(group, places, doors) for group in groups]
    return Example(AddressedPage(page, groups), truth, other_names, places=places)


def read_examples(pages: Iterable[Page], finder: AddressFinder) -> Iterator[Example]:
    """The pages that the project has labels for."""
    labels = {label["url"]: label for label in map(orjson.loads, PAGE_LABELS.read_bytes().splitlines())}
    for page in pages:
        if label := labels.get(page.url):
            places = [TruePlace(**place) for place in label.get("places", [])]
            example = example_of(page, places, label.get("other_names", []), finder)
            example.truth = example.truth if "places" in label else None
            example.sentences = label.get("sentences", {})
            yield example


def lies_among(key: str, forms: Collection[str]) -> bool:
    """Whether a name is one of the forms, or something between a short form and a fuller one."""
    return any(form in key for form in forms) and any(key in form for form in forms)


def _places_at(group: AddressGroup, places: list[TruePlace], doors: list[str | None]) -> list[TruePlace]:
    own_doors = {statement.address.street_door for statement in group.statements}
    texts = {letters_of(statement.text) for statement in group.statements}
    return [
        place
        for place, door in zip(places, doors, strict=True)
        if door in own_doors or letters_of(place.address) in texts
    ]


def _naming_clauses(page: Page, names: list[Span]) -> list[Span]:
    naming = [span for span in clauses(page) if span[1] - span[0] < 60 and touches(span, names)]
    return random.Random(page.url).sample(naming, min(len(naming), NAMING_CLAUSES))


def touches(span: Span, others: list[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
