"""Gives each place on a page its attributes, leaving a field empty rather than take a neighbour's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pipelines.attributes import json_ld
from pipelines.attributes.brands import NO_BRAND, BrandAndBranch, Brands
from pipelines.attributes.categories import Categoriser, Guess, categories_named
from pipelines.attributes.details import Details
from pipelines.model_files import load_model
from pipelines.records import Attributes, Page, Pair, PairedPage

MODEL = "attributes"
#: Titles name these to say where a place is.
_LANDMARKS = {
    "market",
    "night_market",
    "park",
    "school",
    "parking",
    "department_store",
    "shopping_mall",
    "hospital",
}


class AttributeReader:
    def __init__(self, models: Path | None = None) -> None:
        model = load_model(models, MODEL)
        self._brands = Brands(model.header["chains"])
        self._categoriser = Categoriser(
            model.header["categories"], model.header["grams"], model.arrays["weights"]
        )

    def __call__(self, pages: Sequence[PairedPage]) -> list[list[Attributes]]:
        pairs = [pair for paired in pages for pair in paired.pairs]
        brands = [self._brands.read(pair.name, pair.aliases) if pair.name else NO_BRAND for pair in pairs]
        businesses = zip(brands, self._categoriser.classify(list(map(_business, pairs, brands))), strict=True)
        return [_attributes(paired, businesses) if paired.pairs else [] for paired in pages]


def _business(pair: Pair, brand: BrandAndBranch) -> str:
    return (pair.name or "").replace(brand.branch or "", "")


def _attributes(paired: PairedPage, businesses: Iterator[tuple[BrandAndBranch, Guess]]) -> list[Attributes]:
    """Takes one of `businesses` for each pair."""
    page, pairs = paired.page, paired.pairs
    phones, hours, websites = json_ld.stated_details(paired)
    details = Details(paired)
    if len(phones) < len(pairs):
        phones = details.phones() | phones
    if len(hours) < len(pairs):
        hours = details.hours() | hours
    websites = details.websites() | websites
    attributes = []
    for index, pair in enumerate(pairs):
        brand, guess = next(businesses)
        attributes.append(
            Attributes(
                phone=phones.get(index),
                opening_hours=hours.get(index),
                brand=brand.brand,
                branch=brand.branch,
                website=websites.get(index),
                category=_category(page, pair, brand, guess) if pair.name else None,
            )
        )
    return attributes


def _category(page: Page, pair: Pair, brand: BrandAndBranch, guess: Guess) -> str | None:
    if brand.category and brand.category != "restaurant":
        return brand.category
    if guess.certain:
        return guess.category
    return _category_in_title(page, pair) or brand.category or guess.category


def _category_in_title(page: Page, pair: Pair) -> str | None:
    """What a title calls the one place that the page is about, if it calls it only one thing."""
    if pair.section != (0, len(page.text)):
        return None
    named = set(categories_named(page.title[:120])) - _LANDMARKS
    return named.pop() if len(named) == 1 else None
