"""Reads a training folder: its pages, its name list and its word lists."""

import random
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.gazetteer import read_table
from pipelines.names.lexicon import Lexicon
from pipelines.names.lexicon_training import count_lexicon
from pipelines.pages.archives import read_pages
from pipelines.pages.reader import read_page
from pipelines.pairs.augmentation.fittings import Fittings, fittings_in
from pipelines.pairs.augmentation.layouts import compose
from pipelines.pairs.augmentation.materials import Listed, Materials, stories_in
from pipelines.pairs.augmentation.rewriting import rewrite
from pipelines.pairs.examples import Example, read_examples
from pipelines.records import Page

# How many of each registry source's names composed pages draw on. Tax registers rarely give the signboard.
SIGNBOARD_SOURCES = {
    "cafenomad": 3000,
    "tourism_restaurant": 3000,
    "taiwan_pork": 1500,
    "vegetarian": 600,
    "taipei_voucher": 1200,
    "delivery": 290,
    "hotel_taipei": 300,
    "hotel_newtaipei": 300,
    "nhi_2022": 400,
    "cram_school": 100,
    "religion": 200,
    "foodlover": 800,
}
PLAIN_NAME = re.compile(r"(?:[\w&'.· ]|-(?=\w+店$)){2,22}(?:[(（]\w{2,8}店[)）])?")
PLAIN_ADDRESS = re.compile(r"\D\D[縣市]\w{2,12}[路街]\w{1,16}號(?:\d樓)?")
COMPOSED_PAGES = 9000


class Corpus:
    def __init__(self, data: Path, finder: AddressFinder) -> None:
        self._data, self._finder = data, finder

    @cached_property
    def pages(self) -> list[Page]:
        return [read_page(raw) for raw in read_pages(self._data / "web" / "train.warc.gz")]

    @cached_property
    def examples(self) -> list[Example]:
        return list(read_examples(self.pages, self._finder))

    @cached_property
    def registry(self) -> dict[str, list[Listed]]:
        sources: dict[str, list[Listed]] = {}
        for row in read_table(self._data, "pois.csv.gz"):
            sources.setdefault(row["source"], []).append(Listed(row["name"], row["address"]))
        return sources

    def word_list(self, name: str) -> list[str]:
        lines = (self._data / "registry" / "wordlists" / name).read_text("utf-8").splitlines()
        return [line.split("\t")[0] for line in lines[name.endswith(".tsv") :]]

    @cached_property
    def regions(self) -> set[str]:
        districts = read_table(self._data, "gazetteer/districts.csv")
        return {row[level] for row in districts for level in ("county", "district")}

    @cached_property
    def lexicon(self) -> Lexicon:
        names = sorted({listed.name for rows in self.registry.values() for listed in rows})
        # A line counts once, or each site's menus would pass for the language.
        prose = sorted({line for page in self.pages for line in page.text.split("\n")})
        return count_lexicon(names, prose, self.word_list("foods.tsv"), self.regions)

    def folds(self, fold_of: Callable[[Example], int], count: int) -> list[list[Example]]:
        """The labelled examples in folds, each with pages composed from its own posts alone."""
        folds = [[example for example in self.examples if fold_of(example) == n] for n in range(count)]
        return [fold + self._composed(fold, COMPOSED_PAGES // count, seed) for seed, fold in enumerate(folds)]

    def _composed(self, examples: Sequence[Example], count: int, seed: int) -> list[Example]:
        stories = list(stories_in(examples))
        materials = Materials(stories, self._signboards, self._headline_foods, self._fittings, seed)
        if not stories:
            return []
        return [*compose(materials, self._finder, count), *rewrite(examples, materials, self._finder)]

    @cached_property
    def _fittings(self) -> Fittings:
        labelled = {example.item.page.url for example in self.examples if example.truth}
        return fittings_in(page for page in self.pages if page.url not in labelled)

    @cached_property
    def _headline_foods(self) -> list[str]:
        titles = "\n".join(page.title for page in self.pages)
        return [food for food in self.word_list("foods.tsv") if len(food) > 1 and food in titles]

    @cached_property
    def _signboards(self) -> list[Listed]:
        chance, chosen = random.Random(0), []
        for source, count in SIGNBOARD_SOURCES.items():
            rows = [Listed(n, unicodedata.normalize("NFKC", a)) for n, a in self.registry.get(source, [])]
            rows = [
                row for row in rows if PLAIN_NAME.fullmatch(row.name) and PLAIN_ADDRESS.fullmatch(row.address)
            ]
            chosen += chance.sample(rows, min(count, len(rows)))
        return chosen
