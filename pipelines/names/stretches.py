"""The runs of a sheet's tokens that are tagged."""

from typing import NamedTuple, Self

import numpy as np

from pipelines.learning.chain import Indices, Integers, bounds_of
from pipelines.names.sheet import runs


class Stretches(NamedTuple):
    """Stretch `k` is `tokens[bounds[k]:bounds[k + 1]]`."""

    tokens: Indices
    bounds: Integers

    @classmethod
    def covering(cls, spans: Integers) -> Self:
        """Token spans that touch or overlap become one stretch."""
        firsts, ends = np.sort(spans[spans[:, 0] < spans[:, 1]], axis=0).T
        apart = np.ones(len(firsts) + 1, np.bool_)
        apart[1:-1] = firsts[1:] > ends[:-1]
        firsts, ends = firsts[apart[:-1]], ends[apart[1:]]
        sizes = ends - firsts
        return cls(runs(firsts, sizes), bounds_of(sizes.tolist()))

    def spans(self) -> Integers:
        return np.stack([self.tokens[self.bounds[:-1]], self.tokens[self.bounds[1:] - 1] + 1], axis=1)
