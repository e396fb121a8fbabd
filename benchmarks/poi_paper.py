"""The POI paper's two comparisons, seed filters and negatives, on our data and beside its figures."""

import argparse
import random
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import mean

from ahocorasick_rs import AhoCorasick

from benchmarks import names
from pipelines.addresses.finder import AddressFinder
from pipelines.names.characters import letters_of
from pipelines.pairs.corpus import Corpus
from pipelines.pairs.examples import lies_among
from pipelines.pairs.search_verifier import (
    Answer,
    Claim,
    Result,
    fit_search_verifier,
    make_negatives,
    search_features,
)

PAPER_ACCURACY = {"random": 0.746, "found": 0.744, "mixed": 0.754}
SNIPPET_REACH, RESULTS = 80, 10


class PageSearch:
    """Exact search over the training pages, ranked by how often a page has the terms."""

    def __init__(self, pages, terms):
        self._pages, self._texts = pages, [letters_of(page.text) for page in pages]
        self._postings, matcher = defaultdict(Counter), AhoCorasick(sorted(terms))
        for number, text in enumerate(self._texts):
            for term in matcher.find_matches_as_strings(text, overlapping=True):
                self._postings[term][number] += 1

    def matching(self, *terms):
        postings = [self._postings[term] for term in terms]
        numbers = set(postings[0]).intersection(*postings[1:])
        return sorted(numbers, key=lambda number: (-sum(counts[number] for counts in postings), number))

    def answer(self, *terms):
        numbers = self.matching(*terms)
        return Answer(len(numbers), [self._result(number, terms) for number in numbers[:RESULTS]])

    def _result(self, number, terms):
        text = self._texts[number]
        parts = (
            text[max((at := text.index(term)) - SNIPPET_REACH, 0) : at + SNIPPET_REACH] for term in terms
        )
        return Result(" ".join(parts), self._pages[number].published)


def compare_negatives(corpus):
    forms, on_page = {}, {}
    for example in corpus.examples:
        places = [place for place in example.places if place.names]
        forms |= {letters_of(p.address): list(map(letters_of, p.names)) for p in places if not p.optional}
        named = [*example.other_names, *(name for place in places for name in place.names)]
        on_page[example.item.page.url] = set(map(letters_of, named)) - {""}
    engine = PageSearch(corpus.pages, set(forms).union(*on_page.values()) - {""})
    search, today = cache(engine.answer), max(page.published for page in corpus.pages if page.published)

    def names_found(address):
        urls = (corpus.pages[number].url for number in engine.matching(address)[:RESULTS])
        return sorted({name for url in urls for name in on_page.get(url, ())})

    def rows(claims):
        return [search_features(claim, search, today) for claim in claims]

    chance = random.Random(0)
    true = chance.sample([Claim(address, names[0]) for address, names in forms.items()], len(forms))
    training, test = true[len(true) // 4 :], true[: len(true) // 4]
    wrong = make_negatives(test, names_found, "mixed", chance)
    wrong = [claim for claim in wrong if not lies_among(claim.name, forms[claim.address])]
    true_rows, test_rows, wrong_rows = rows(training), rows(test), rows(wrong)
    print(f"\n{len(training):,} true pairs to train; {len(test):,} true and {len(wrong):,} false to test")
    print(f"{'negatives':12}{'accepts true':>14}{'rejects false':>15}{'accuracy':>10}{'paper':>7}")
    for kind, in_paper in PAPER_ACCURACY.items():
        verifier = fit_search_verifier(true_rows, rows(make_negatives(training, names_found, kind, chance)))
        accepted, rejected = verifier.predict(test_rows).tolist(), (~verifier.predict(wrong_rows)).tolist()
        accuracy = mean(accepted + rejected)
        print(f"{kind:12}{mean(accepted):14.3f}{mean(rejected):15.3f}{accuracy:10.3f}{in_paper:7.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    names.report(data, with_paper=True)
    compare_negatives(Corpus(data, AddressFinder(None)))
