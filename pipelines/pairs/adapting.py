"""Adapts trained models to a user's pages, from their name list and their reviewers' decisions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.records import Address
from pipelines.errors import KaimuError
from pipelines.learning.trees import Trees
from pipelines.learning.trees_training import Rows, boost_further
from pipelines.names.characters import letters_of
from pipelines.names.fitting import MarkedPage, adapt_tagger, find_names
from pipelines.names.seeds import SHORTEST_LONG_SEED, Dictionary
from pipelines.names.tagger import NameTagger
from pipelines.pairs.anchors import Anchors
from pipelines.pairs.candidates import AddressedPage, sheet_of, stretches_to_tag, where_names_stand
from pipelines.pairs.examples import touches
from pipelines.pairs.rivalry import verifier_features
from pipelines.pairs.shortlist import shortlist
from pipelines.pairs.stage import Pairer, tabulate
from pipelines.pairs.table import PairTable
from pipelines.records import Page

MOST_PAGES = 20_000
UNLABELLED_WEIGHT = 0.1

Features = NDArray[np.float32]


class Known(NamedTuple):
    """A name that the user vouches for or, on one page, rejects."""

    name: str
    address: Address | None = None
    right: bool = True
    url: str | None = None


class Adapted(NamedTuple):
    pairer: Pairer
    pages: int
    names_found: int
    pairs_found: int


class _Knowledge:
    def __init__(self, known: Iterable[Known]) -> None:
        self._by_door: dict[str, list[Known]] = defaultdict(list)
        seeds = set()
        for entry in known:
            if entry.address:
                self._by_door[entry.address.street_door].append(entry)
            # A short name counts only beside its address: alone it may be a person or a dish.
            if entry.right and len(entry.name) >= SHORTEST_LONG_SEED:
                seeds.add(entry.name)
        self._dictionary = Dictionary(sorted(seeds))

    def at(self, page: Page, address: Address) -> Iterator[Known]:
        for entry in self._by_door.get(address.street_door, ()):
            if entry.url in (None, page.url) and entry.address and entry.address.may_be_same_door(address):
                yield entry

    def names_on(self, item: AddressedPage) -> set[str]:
        beside = (entry for group in item.groups for entry in self.at(item.page, group.fullest.address))
        return self._dictionary.seeds_in(item.page.text) | {entry.name for entry in beside if entry.right}


def adapt(
    pairer: Pairer, anchors: Anchors, pages: Iterable[Page], known: Iterable[Known], finder: AddressFinder
) -> Adapted:
    knowledge, batch = _Knowledge(known), []
    for page in pages:
        if groups := finder.find_grouped(page.text):
            batch.append(AddressedPage(page, groups))
        if len(batch) > MOST_PAGES:
            raise KaimuError(f"more than {MOST_PAGES:,} pages with an address; adapt to a sample of them")
    if not batch:
        raise KaimuError("none of the pages has a Taiwanese address, so there is nothing to learn from")
    halves = [half for half in (batch[::2], batch[1::2]) if half]
    marked = [list(_marked(pairer, half, knowledge)) for half in halves]
    # The trees learn from a tagger that knows the user's layouts but, as in use, not the names on the page.
    tables = [
        tabulate(_tagger_taught(pairer.tagger, marked[:at] + marked[at + 1 :]), half)
        for at, half in enumerate(halves)
    ]
    verdicts = [_verdicts(table, knowledge) for table in tables]
    named, labelled = sum(map(len, marked)), sum(int(np.isfinite(part).sum()) for part in verdicts)
    if not named and not labelled:
        raise KaimuError("none of the names is on any of the pages, so there is nothing to learn from")
    ranker = _taught(pairer.ranker, anchors.ranker, [table.features for table in tables], verdicts)
    features, shortlisted = [], []
    for table, of_rows in zip(tables, verdicts, strict=True):
        if options := shortlist(table, ranker.probabilities(table.features)):
            features.append(verifier_features(table, options))
            shortlisted.append(of_rows[[option.row for option in options]])
    verifier = _taught(pairer.verifier, anchors.verifier, features, shortlisted)
    return Adapted(
        Pairer(_tagger_taught(pairer.tagger, marked), ranker, verifier), len(batch), named, labelled
    )


def _tagger_taught(tagger: NameTagger, parts: list[list[MarkedPage]]) -> NameTagger:
    return adapt_tagger(tagger, pages) if (pages := list(chain.from_iterable(parts))) else tagger


def _marked(pairer: Pairer, batch: Sequence[AddressedPage], knowledge: _Knowledge) -> Iterator[MarkedPage]:
    """No list has every name, so the tagger's own stand wherever the list does not correct them."""
    for item in batch:
        addresses = item.address_spans
        listed = [
            s for s in find_names(item.page.text, knowledge.names_on(item)) if not touches(s, addresses)
        ]
        if listed:
            sheet = sheet_of([item])
            tagged = pairer.tagger.best_names(sheet, stretches_to_tag(sheet, [item])) - sheet.offsets[0]
            own = [(start, end) for start, end in tagged.tolist() if not touches((start, end), listed)]
            yield MarkedPage(item.page, addresses, where_names_stand(item) + listed, listed + own)


def _verdicts(table: PairTable, knowledge: _Knowledge) -> NDArray[np.float64]:
    """For each row 1, 0 or NaN. A right name on the page makes the unrelated ones for its door wrong."""
    stated = []
    for item in table.batch:
        page, letters = item.page, letters_of(item.page.text)
        for group in item.groups:
            known = {
                letters_of(entry.name): entry.right for entry in knowledge.at(page, group.fullest.address)
            }
            stated.append({key: right for key, right in known.items() if key in letters})
    verdicts, keys = np.full(len(table.features), np.nan), table.candidates.keys
    for row, door in enumerate(table.statements.doors[table.statement_rows].tolist()):
        key, right = keys[table.candidate_rows[row]], [name for name, sure in stated[door].items() if sure]
        if key in stated[door]:
            verdicts[row] = stated[door][key]
        elif right and not any(
            key in name or name in key or key.isascii() != name.isascii() for name in right
        ):
            verdicts[row] = 0
    return verdicts


def _taught(
    trees: Trees, anchors: Features, rows: list[Features], labels: list[NDArray[np.float64]]
) -> Trees:
    """The anchors, and rows with no label, keep the model's own answer, so that it forgets little."""
    if all(np.isnan(part).all() for part in labels):
        return trees
    features = np.concatenate([*rows, anchors])
    verdicts = np.concatenate([*labels, np.full(len(anchors), np.nan)])
    unlabelled = np.isnan(verdicts)
    targets = np.where(unlabelled, trees.probabilities(features), verdicts)
    weights = np.where(unlabelled, UNLABELLED_WEIGHT, 1)
    weights[-len(anchors) :] = 1
    return boost_further(trees, Rows(features, targets, weights))
