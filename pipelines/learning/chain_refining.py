"""Carries a `Chain`'s training on from its present weights, which CRFsuite cannot do."""

import numpy as np

from pipelines.compiling import compiled
from pipelines.learning.chain import (
    Chain,
    Integers,
    Probabilities,
    Scores,
    WeightRows,
    add_weights,
    as_rows,
    forward_backward,
)

SETTLED = 0.003  # An item this close to its true tag is not worth an update.


def refine(
    chain: Chain,
    features: Integers,
    tags: Integers,
    bounds: Integers,
    epochs: int = 8,
    rate: float = 0.1,
    dropout: float = 0.3,
) -> Chain:
    """AdaGrad on the state weights, averaged over the later epochs.

    Each sequence loses a random share of its feature columns, so that no cue is leaned on alone.
    """
    chance, weights = np.random.default_rng(0), chain.weights.copy()
    squares, total = np.ones_like(weights), np.zeros_like(weights)
    steps, averaged = np.exp(chain.transitions, dtype=np.float64), (epochs + 1) // 2
    for epoch in range(epochs):
        order = chance.permutation(len(bounds) - 1).astype(np.int32)
        kept = (chance.random((len(order), features.shape[1])) >= dropout).astype(np.int32)
        _epoch(
            weights,
            as_rows(weights),
            squares,
            steps,
            features,
            tags,
            bounds,
            order,
            kept,
            1 / (1 - dropout),
            rate,
        )
        total += weights * (epoch >= epochs - averaged)
    return Chain(total / np.float32(averaged), chain.transitions)


@compiled
def _epoch(
    weights: Scores,
    weight_rows: WeightRows,
    squares: Scores,
    steps: Probabilities,
    features: Integers,
    tags: Integers,
    bounds: Integers,
    order: Integers,
    kept: Integers,
    gain: float,
    rate: float,
) -> None:
    for sequence in order:
        first, end = bounds[sequence], bounds[sequence + 1]
        rows = features[first:end] * kept[sequence]
        scores = np.zeros((end - first, len(steps)), np.float32)
        add_weights(scores.ravel(), weight_rows, rows.T.copy())
        potentials = np.exp(scores.astype(np.float64) * gain)
        forward, backward = forward_backward(potentials, steps, np.array([0, end - first], np.int32))
        for item in range(end - first):
            truth = tags[first + item]
            if forward[item, truth] * backward[item, truth] > 1 - SETTLED:
                continue
            for tag in range(len(steps)):
                error = (tag == truth) - forward[item, tag] * backward[item, tag]
                for bucket in rows[item]:
                    if bucket:
                        squares[bucket, tag] += error * error
                        weights[bucket, tag] += rate * error / np.sqrt(squares[bucket, tag])
