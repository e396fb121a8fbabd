"""Gives each place on a page its attributes, leaving a field empty rather than take a neighbour's."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipelines.attributes import json_ld
from pipelines.attributes.brands import BrandAndBranch, Brands
from pipelines.attributes.categories import Categoriser, categories_named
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
        return [self._read(paired) if paired.pairs else [] for paired in pages]

    def _read(self, paired: PairedPage) -> list[Attributes]:
        details = Details(paired)
        phones, hours, websites = details.phones(), details.hours(), details.websites()
        attributes = []
        for index, pair in enumerate(paired.pairs):
            thing = _json_ld_of(paired.page, pair)
            brand = self._brands.read(pair.name, pair.aliases) if pair.name else BrandAndBranch()
            attributes.append(
                Attributes(
                    phone=(thing and json_ld.stated_phone(thing, pair.address.address.county))
                    or phones.get(index),
                    opening_hours=(thing and json_ld.stated_hours(thing)) or hours.get(index),
                    brand=brand.brand,
                    branch=brand.branch,
                    website=(thing and json_ld.stated_website(thing, paired.page)) or websites.get(index),
                    category=self._category(paired.page, pair, brand),
                )
            )
        return attributes

    def _category(self, page: Page, pair: Pair, brand: BrandAndBranch) -> str | None:
        if not pair.name:
            return None
        if brand.category and brand.category != "restaurant":
            return brand.category
        business = pair.name.replace(brand.branch, "") if brand.branch else pair.name
        category, certain = self._categoriser.classify(business)
        return category if certain else _category_in_title(page, pair) or brand.category or category


def _category_in_title(page: Page, pair: Pair) -> str | None:
    """What a title calls the one place that the page is about, if it calls it only one thing."""
    if pair.section != (0, len(page.text)):
        return None
    named = set(categories_named(page.title[:120])) - _LANDMARKS
    return named.pop() if len(named) == 1 else None


def _json_ld_of(page: Page, pair: Pair) -> dict[str, Any] | None:
    for statement in pair.statements if page.json_ld else ():
        index = bisect_right(page.json_ld, statement.start, key=lambda entry: entry[0][0]) - 1
        if index >= 0 and statement.end <= page.json_ld[index][0][1]:
            return page.json_ld[index][1]
    return None
