"""Fits the tagger, the ranker and the verifier. Each learns from held-out output of the one before."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.trees import Trees
from pipelines.learning.trees_training import Rows, fit_trees
from pipelines.names.characters import letters_of
from pipelines.names.fitting import fit_tagger
from pipelines.names.lexicon import Lexicon
from pipelines.names.tagger import NameTagger
from pipelines.pairs.choices import Choice
from pipelines.pairs.examples import Example, TruePlace, lies_among
from pipelines.pairs.rivalry import verifier_features
from pipelines.pairs.shortlist import shortlist
from pipelines.pairs.stage import Pairer, choose_names, tabulate
from pipelines.pairs.statements import WORD_BEFORE
from pipelines.pairs.table import PairTable

REGULARISED = {"max_features": 0.3, "l2_regularization": 3.0, "min_samples_leaf": 30}
RANKER = REGULARISED | {"max_depth": 6, "max_iter": 250, "learning_rate": 0.08, "max_leaf_nodes": 40}
VERIFIER = REGULARISED | {"max_depth": 5, "max_iter": 220, "learning_rate": 0.05}
AUGMENTED_WEIGHT, OPTIONAL_WEIGHT = 0.5, 0.5

Part = TypeVar("Part")


class Fold:
    """Examples tabulated by a tagger that never saw them."""

    def __init__(self, examples: Sequence[Example], tagger: NameTagger) -> None:
        self.examples = [example for example in examples if example.truth]
        self.table: PairTable = tabulate(tagger, [example.item for example in self.examples])
        self.truth = [places for example in self.examples for places in example.truth or []]
        self._right, self._weights = self._judge()

    def ranker_rows(self) -> Rows:
        return Rows(self.table.features, self._right, self._weights)

    def verifier_rows(self, ranker: Trees) -> Rows:
        options = shortlist(self.table, ranker.probabilities(self.table.features))
        rows = [option.row for option in options]
        return Rows(verifier_features(self.table, options), self._right[rows], self._weights[rows])

    def _judge(self) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """Listed forms are right. One that lies between two, or joins two, is neither right nor wrong."""
        table, keys = self.table, self.table.candidates.keys
        doors = table.statements.doors[table.statement_rows]
        forms = [{letters_of(name) for place in places for name in place.names} for places in self.truth]
        weights = np.array(
            [_weight(example, places) for example in self.examples for places in example.truth or []]
        )
        right, clear = np.zeros((2, len(doors)), np.bool_)
        for row, (door, candidate) in enumerate(
            zip(doors.tolist(), table.candidate_rows.tolist(), strict=True)
        ):
            right[row] = keys[candidate] in forms[door]
            clear[row] = right[row] or not _is_variant(keys[candidate], forms[door])
        # Labels name a former address as an optional place, but a pin there is wrong.
        optional = np.array([all(place.optional for place in places) for places in self.truth])
        right &= ~(optional[doors] & (table.column("address_former") == WORD_BEFORE))
        return right, weights[doors] * clear


def _is_variant(key: str, forms: set[str]) -> bool:
    return lies_among(key, forms) or any(key.startswith(form) and key[len(form) :] in forms for form in forms)


def _weight(example: Example, places: list[TruePlace]) -> float:
    optional = bool(places) and all(place.optional and place.names for place in places)
    return (AUGMENTED_WEIGHT if example.augmented else 1) * (OPTIONAL_WEIGHT if optional else 1)


class CrossFit:
    """For each fold, the models that never saw it; and from their output, the models to ship."""

    def __init__(self, folds: Sequence[Sequence[Example]], lexicon: Lexicon) -> None:
        self._lexicon, self._marked = lexicon, [[example.marked() for example in fold] for fold in folds]
        self.folds = [Fold(examples, self._tagger(without=at)) for at, examples in enumerate(folds)]
        self._rankers = [self._ranker(without=at) for at in range(len(folds))]
        self._shortlists = [fold.verifier_rows(r) for fold, r in zip(self.folds, self._rankers, strict=True)]

    def pairer(self) -> Pairer:
        return Pairer(self._tagger(), self._ranker(), self._verifier())

    def held_out_choices(self, fold: int) -> list[Choice]:
        return choose_names(self.folds[fold].table, self._rankers[fold], self._verifier(without=fold))

    def _tagger(self, without: int | None = None) -> NameTagger:
        return fit_tagger([page for fold in _all_but(self._marked, without) for page in fold], self._lexicon)

    def _ranker(self, without: int | None = None) -> Trees:
        return fit_trees([fold.ranker_rows() for fold in _all_but(self.folds, without)], **RANKER)

    def _verifier(self, without: int | None = None) -> Trees:
        return fit_trees(_all_but(self._shortlists, without), **VERIFIER)


def _all_but(parts: Sequence[Part], left_out: int | None) -> list[Part]:
    return [part for at, part in enumerate(parts) if at != left_out]
