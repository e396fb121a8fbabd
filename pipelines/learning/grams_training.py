"""Lays hashed n-grams out as a matrix for fitting. Mining scores them without SciPy."""

import numpy as np
from scipy.sparse import csr_array

from pipelines.learning.grams import BUCKETS, Grams


def as_matrix(grams: Grams, width: int = BUCKETS) -> csr_array:
    lengths = len(grams.buckets)
    positions = np.tile(grams.items, lengths).astype(np.int32), grams.buckets.ravel().astype(np.int32)
    return csr_array((np.tile(grams.values, lengths), positions), (grams.item_count, width))
