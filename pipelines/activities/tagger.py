"""A sequence tagger over named features: the shared chain, with hashing and tag names around it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Chain, Integers, Scores, bounds_of
from pipelines.model_files import ModelFile

#: One list for each item, all of one length. An empty name is no feature.
Rows = list[list[str]]


def hash_names(names: Iterable[str], bucket_count: int) -> list[int]:
    return [crc32(name.encode(errors="replace")) % (bucket_count - 1) + 1 if name else 0 for name in names]


def hash_rows(rows: Rows, bucket_count: int) -> Integers:
    return np.array([hash_names(row, bucket_count) for row in rows], np.int32)


@dataclass(frozen=True, slots=True)
class Tagger:
    chain: Chain
    tags: list[str]

    def scores(self, rows: Rows) -> Scores:
        return self.chain.scores(hash_rows(rows, len(self.chain.weights)))

    def decode(self, scores: Scores) -> list[str]:
        return [self.tags[index] for index in self.chain.best_tags(scores, bounds_of([len(scores)]))]

    def tag(self, rows: Rows) -> list[str]:
        return self.decode(self.scores(rows))

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return self.chain.to_arrays(prefix) | {f"{prefix}_tags": np.array(self.tags)}

    @classmethod
    def load(cls, model: ModelFile, prefix: str) -> Self:
        return cls(Chain.from_arrays(model.arrays, prefix), model.arrays[f"{prefix}_tags"].tolist())


def windows(values: Sequence[str], reach: int) -> list[Sequence[str]]:
    """Each value with `reach` neighbours on either side, padded at the ends."""
    padded = ["^"] * reach + list(values) + ["$"] * reach
    return [padded[index : index + 2 * reach + 1] for index in range(len(values))]
