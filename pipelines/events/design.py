"""Lays labelled cues out as a matrix, and turns its fitted weights into a classifier's tables."""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from pipelines.events.classifier import Reading
from pipelines.learning.chain import bounds_of
from pipelines.learning.grams import BUCKETS, hash_grams
from pipelines.learning.grams_training import as_matrix
from pipelines.records import EventKind
from pipelines.taiwan.cue_words import CUE_FAMILIES, PLAIN_FAMILIES

Vector = NDArray[np.float64]

KINDS: tuple[EventKind, ...] = get_args(EventKind)
#: A feature must occur in this many groups, which also keeps any one page's wording out of the model.
LEAST_GROUPS = 3
#: Weights that some cues have for themselves are held closer to zero than those that their kind shares.
NARROW_SCALE = 0.6
GRAM_SCALE = 1.9


class Bag(NamedTuple):
    """The cues of one kind that one place owns."""

    cues: list[Reading]
    #: The chance, by its label, that the place has the event.
    target: float
    weight: float
    #: The page or written pattern that it came from.
    group: str

    @property
    def kind(self) -> EventKind:
        return self.cues[0].kind


class Design:
    """A row for each cue, and a column for each n-gram and for each feature in each scope that weighs it."""

    def __init__(self, bags: list[Bag]) -> None:
        self.bag_of_row = np.repeat(np.arange(len(bags)), [len(bag.cues) for bag in bags])
        self._cues = [cue for bag in bags for cue in bag.cues]
        groups = np.unique([bag.group for bag in bags], return_inverse=True)[1][self.bag_of_row]
        keys = [list(product((*_family_scopes(cue.family), cue.timing), cue.features)) for cue in self._cues]
        self._keys = {key: column for column, key in enumerate(dict.fromkeys(k for own in keys for k in own))}
        columns = [self._keys[key] for own in keys for key in own]
        layout = np.ones(len(columns)), columns, bounds_of(list(map(len, keys)))
        rows = hstack([csr_array(layout), self._grams()], format="csr")
        by_group = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups))))) @ rows
        self._common = np.flatnonzero(np.bincount(by_group.indices, minlength=rows.shape[1]) >= LEAST_GROUPS)
        scales = [1 if scope in KINDS else NARROW_SCALE for scope, _ in self._keys]
        self._scales = np.append(scales, [GRAM_SCALE] * len(KINDS) * BUCKETS)[self._common]
        self.rows = csr_array(rows[:, self._common] * self._scales)

    def _grams(self) -> csr_array:
        grams = hash_grams([cue.views for cue in self._cues])
        kinds = np.array([KINDS.index(cue.kind) for cue in self._cues])
        by_kind = replace(grams, buckets=grams.buckets + BUCKETS * kinds[grams.items])
        return as_matrix(by_kind, len(KINDS) * BUCKETS)

    def tables(
        self, fitted: Vector
    ) -> tuple[dict[str, dict[str, float]], dict[EventKind, NDArray[np.float32]]]:
        """The named weights, with all the scopes of a family summed into one table, and the n-grams'."""
        weights = np.zeros(len(self._keys) + len(KINDS) * BUCKETS, np.float32)
        weights[self._common] = fitted * self._scales
        scopes: dict[str, dict[str, float]] = defaultdict(dict)
        for (scope, feature), weight in zip(self._keys, weights.tolist(), strict=False):
            if weight:
                scopes[scope][feature] = weight
        tables = {cue.timing: scopes[cue.timing] for cue in self._cues}
        for family in CUE_FAMILIES:
            shared = [scopes[scope] for scope in _family_scopes(family)]
            tables[family] = {name: sum(table.get(name, 0) for table in shared) for name in shared[0]}
        # The n-grams' own bias is zero, as a named feature is the bias.
        grams = np.pad(weights[len(self._keys) :].reshape(len(KINDS), BUCKETS), [(0, 0), (0, 1)])
        return tables, dict(zip(KINDS, grams, strict=True))


def _family_scopes(family: str) -> tuple[str, ...]:
    kind = CUE_FAMILIES[family][0]
    return kind, f"{kind}, {'plain' if family in PLAIN_FAMILIES else 'loose'} words", f"{family} family"
