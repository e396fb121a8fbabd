import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from pipelines.learning.chain import Chain, bounds_of
from pipelines.learning.chain_training import as_attributes, fit_crfsuite, to_chain
from pipelines.learning.trees import Trees


def test_the_array_decoder_agrees_with_crfsuite():
    chance = np.random.default_rng(0)
    bounds = bounds_of(chance.integers(1, 12, 120).tolist())
    features = chance.integers(0, 64, (bounds[-1], 3), dtype=np.int32)
    tags = (features[:, 0] + np.roll(features[:, 1], 1) // 48) % 3
    crf = fit_crfsuite(features, tags, bounds, c2=0.1, max_iterations=40)
    chain = to_chain(crf, 64, 3)
    attributes, scores = list(as_attributes(features, bounds)), chain.scores(features)

    assert chain.best_tags(scores, bounds).tolist() == [int(t) for s in crf.predict(attributes) for t in s]
    expected = [[item[tag] for tag in "012"] for items in crf.predict_marginals(attributes) for item in items]
    assert np.allclose(chain.marginals(scores, bounds), expected, atol=1e-4)
    assert np.allclose(Chain.from_arrays(chain.to_arrays("c"), "c").weights, chain.weights, atol=5e-3)


def test_array_trees_agree_with_scikit_learn():
    rows = np.random.default_rng(0).normal(size=(600, 5)).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] + rows[:, 2] > 0.3
    fitted = HistGradientBoostingClassifier(max_depth=5, max_iter=15).fit(rows, labels)
    trees = Trees.from_arrays(Trees.from_classifier(fitted).to_arrays("t"), "t")

    assert np.allclose(trees.probabilities(rows), fitted.predict_proba(rows)[:, 1], atol=1e-5)


@pytest.mark.parametrize(("items", "tags"), [(0, 4), (1, 1), (7, 3), (2500, 4), (1100, 21)])
def test_a_score_is_the_sum_of_its_features_weights(items, tags):
    chance = np.random.default_rng(0)
    chain = Chain(chance.normal(size=(64, tags)).astype(np.float32), np.zeros((tags, tags), np.float32))
    features = chance.integers(0, 64, (items, 5), dtype=np.int32)

    assert np.allclose(chain.scores(features), chain.weights[features].sum(axis=1), atol=1e-5)


@pytest.mark.parametrize(("count", "depth"), [(0, 3), (1, 1), (65, 7), (2100, 4)])
def test_each_row_takes_one_path_down_each_tree(count, depth):
    chance, splits = np.random.default_rng(0), 2**depth - 1
    trees = Trees(
        chance.integers(0, 6, (9, splits), dtype=np.uint16),
        chance.integers(0, 4, (9, splits)).astype(np.float32),
        (chance.random((9, splits + 1)) < 0.3).astype(np.float32),
    )
    rows, expected = chance.integers(0, 5, (count, 6)).astype(np.float32), np.zeros(count)
    for columns, thresholds, leaves in zip(trees.columns, trees.thresholds, trees.leaves, strict=True):
        nodes = np.zeros(count, int)
        for _ in range(depth):
            nodes = 2 * nodes + 1 + (rows[np.arange(count), columns[nodes]] > thresholds[nodes])
        expected += leaves[nodes - splits]

    assert trees.log_odds(rows).tolist() == expected.tolist()
    assert trees.log_odds(np.asfortranarray(rows)).tolist() == expected.tolist()
