"""Distant supervision, as in the paper: filter a list of names, and mark them wherever pages have them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from ahocorasick_rs import AhoCorasick

from pipelines.names.fitting import MarkedPage, find_names
from pipelines.pages.sentences import clauses
from pipelines.records import Page, Span

SEED = re.compile(r"[\u4e00-\u9fff()（）]{3,15}")
SHORTEST_LONG_SEED = 5

#: Returns those of the short names that may be a person's.
PersonFilter = Callable[[list[str]], Collection[str]]


def unfiltered_seeds(names: Iterable[str]) -> list[str]:
    return sorted({name for name in names if SEED.fullmatch(name)})


def filtered_seeds(names: Iterable[str], common_words: Collection[str], persons: PersonFilter) -> list[str]:
    """The paper's L, with SR or SP for the short names. `common_words` are foods, trades and regions."""
    seeds = [name for name in unfiltered_seeds(names) if name not in common_words]
    personal = persons([name for name in seeds if len(name) < SHORTEST_LONG_SEED])
    return [name for name in seeds if name not in personal]


def by_surname(surnames: Iterable[str]) -> PersonFilter:
    openings = tuple(surnames)
    return lambda names: {name for name in names if name.startswith(openings)}


class Dictionary:
    """Finds seeds in text. As a tagger it is the paper's baseline."""

    def __init__(self, seeds: Sequence[str]) -> None:
        self._matcher = AhoCorasick(seeds)

    def seeds_in(self, text: str) -> set[str]:
        return set(self._matcher.find_matches_as_strings(text, overlapping=True))

    def names_in(self, text: str) -> list[Span]:
        return find_names(text, self.seeds_in(text))


def label_distantly(
    pages: Iterable[Page], seeds: Sequence[str], pages_a_long_seed: int = 10, pages_a_short_seed: int = 10
) -> Iterator[MarkedPage]:
    """Each seed is sought on a few pages, as a search would give it. Sentences with none are dropped."""
    dictionary, uses = Dictionary(seeds), Counter[str]()
    for page in pages:
        present = dictionary.seeds_in(page.text)
        uses.update(present)
        sought = [
            seed
            for seed in present
            if uses[seed] <= (pages_a_long_seed if len(seed) >= SHORTEST_LONG_SEED else pages_a_short_seed)
        ]
        if sought:
            labelled = [(a, b) for a, b in clauses(page) if any(seed in page.text[a:b] for seed in sought)]
            yield MarkedPage(page, [], labelled, find_names(page.text, present))
