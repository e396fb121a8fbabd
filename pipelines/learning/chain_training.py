"""Fits a `Chain` with CRFsuite."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn_crfsuite import CRF

from pipelines.learning.chain import Chain, Integers


def fit_crfsuite(features: Integers, tags: Integers, bounds: Integers, **parameters: Any) -> CRF:
    """`parameters` are those of `sklearn_crfsuite.CRF`."""
    labels = (list(map(str, tags[start:end].tolist())) for start, end in pairwise(bounds))
    return CRF(all_possible_transitions=True, **parameters).fit(as_attributes(features, bounds), labels)


def as_attributes(features: Integers, bounds: Integers) -> Iterator[list[list[bytes]]]:
    for start, end in pairwise(bounds):
        yield [[b"%d" % bucket for bucket in row if bucket] for row in features[start:end].tolist()]


def to_chain(crf: CRF, bucket_count: int, tag_count: int) -> Chain:
    """`bucket_count` is a multiple of eight."""
    weights = np.zeros((bucket_count, tag_count), np.float32)
    transitions = np.zeros((tag_count, tag_count), np.float32)
    for table, fitted in ((weights, crf.state_features_), (transitions, crf.transition_features_)):
        for (row, tag), weight in fitted.items():
            table[int(row), int(tag)] = weight
    return Chain(weights, transitions)
