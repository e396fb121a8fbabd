"""Loopy belief propagation on a chain with extra edges.

Each round passes messages along the whole chain, which is exact, and then once along every extra
edge. For T nodes, M edges and L labels, a round costs O(L²(T + M)).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipelines.learning.chain import Chain, Probabilities, Scores, bounds_of

MAX_ROUNDS = 30
TOLERANCE = 1e-4
#: The share of an old message that a new one keeps, which stops messages from swinging round a loop.
DAMPING = 0.3


class Edge(NamedTuple):
    first: int
    second: int
    #: The factor for each label of the first node (rows) with each of the second (columns).
    potential: Probabilities


def propagate(chain: Chain, scores: Scores, edges: Sequence[Edge]) -> Scores:
    """`scores` with the edges' messages added, so that the plain chain's marginals are the beliefs."""
    if not edges:
        return scores
    ends = np.array([(edge.first, edge.second) for edge in edges])
    potentials = np.stack([edge.potential for edge in edges])
    messages = np.ones((len(edges), 2, scores.shape[1]))  # Into each edge's first node, and its second.
    informed = scores
    for _ in range(MAX_ROUNDS):
        # A node tells an edge what it believes, less what that edge told it.
        outgoing = chain.marginals(informed, bounds_of([len(scores)]))[ends] / messages
        to_first = np.einsum("eab,eb->ea", potentials, outgoing[:, 1])
        to_second = np.einsum("eab,ea->eb", potentials, outgoing[:, 0])
        arriving = np.stack([to_first, to_second], axis=1)
        change = (1 - DAMPING) * (arriving / arriving.mean(axis=2, keepdims=True) - messages)
        messages += change
        informed = scores.copy()
        np.add.at(informed, ends, np.log(messages))
        if np.abs(change).max() < TOLERANCE:
            break
    return informed
