"""Gives each place on a page its attributes, leaving a field empty rather than take a neighbour's."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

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
        """Each attribute is read for the whole batch in turn, which keeps its work in the CPU's caches."""
        places = [(paired.page, pair) for paired in pages for pair in paired.pairs]
        pairs = [pair for _, pair in places]
        brands = [self._brands.read(pair.name, pair.aliases) if pair.name else NO_BRAND for pair in pairs]
        guesses = self._categoriser.classify(list(map(_business, pairs, brands)))
        categories = [
            _category(page, pair, brand, guess) if pair.name else None
            for (page, pair), brand, guess in zip(places, brands, guesses, strict=True)
        ]
        details = [Details(paired) for paired in pages if paired.pairs]
        phones = [phone for found in details for phone in found.phones()]
        hours = [week for found in details for week in found.hours()]
        websites = [url for found in details for url in found.websites()]
        names, branches = [brand.brand for brand in brands], [brand.branch for brand in brands]
        attributes = map(Attributes, phones, hours, names, branches, websites, categories)
        return [list(islice(attributes, len(paired.pairs))) for paired in pages]


def _business(pair: Pair, brand: BrandAndBranch) -> str:
    return (pair.name or "").replace(brand.branch or "", "")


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
