from itertools import product

import numpy as np
import pytest

from pipelines.activities.propagation import Edge, propagate
from pipelines.learning.chain import Chain, bounds_of

NODES, LABELS = 6, 3


def random_graph(seed, ends, chain_strength=0.7, edge_strength=0.7):
    chance = np.random.default_rng(seed)
    transitions = chance.normal(0, chain_strength, (LABELS, LABELS)).astype(np.float32)
    scores = chance.normal(size=(NODES, LABELS)).astype(np.float32)
    edges = [Edge(*pair, np.exp(chance.normal(0, edge_strength, (LABELS, LABELS)))) for pair in ends]
    return Chain(np.zeros((1, LABELS), np.float32), transitions), scores, edges


def exact_marginals(chain, scores, edges):
    labellings = np.array(list(product(range(LABELS), repeat=NODES)))
    totals = scores[np.arange(NODES), labellings].sum(axis=1, dtype=float)
    totals += chain.transitions[labellings[:, :-1], labellings[:, 1:]].sum(axis=1)
    for first, second, potential in edges:
        totals += np.log(potential[labellings[:, first], labellings[:, second]])
    chances = np.exp(totals) / np.exp(totals).sum()
    return np.array([np.bincount(labellings[:, node], chances) for node in range(NODES)])


def error(chain, scores, edges, used):
    beliefs = chain.marginals(propagate(chain, scores, used), bounds_of([NODES]))
    return np.abs(beliefs - exact_marginals(chain, scores, edges)).max()


@pytest.mark.parametrize("seed", range(5))
def test_beliefs_are_exact_on_a_chain(seed):
    chain, scores, edges = random_graph(seed, [])

    assert error(chain, scores, edges, edges) < 1e-5


@pytest.mark.parametrize("seed", range(5))
def test_beliefs_are_exact_where_the_extra_edges_form_a_tree(seed):
    chain, scores, edges = random_graph(
        seed, [(0, 3), (1, 3), (3, 5), (2, 5)], chain_strength=0, edge_strength=1.5
    )

    assert error(chain, scores, edges, edges) < 1e-3


@pytest.mark.parametrize("seed", range(10))
def test_beliefs_are_close_on_loops_and_far_closer_than_the_chain_alone(seed):
    chain, scores, edges = random_graph(seed, [(0, 3), (1, 5), (0, 5), (2, 4)])

    assert error(chain, scores, edges, edges) < min(0.05, error(chain, scores, edges, []) / 3)
