import random
from dataclasses import replace
from datetime import time

import numpy as np
import orjson
import pytest
from scipy import sparse

from pipelines.learning.grams import BUCKETS, hash_grams
from pipelines.learning.grams_training import as_matrix
from pipelines.pages.sentences import digest
from pipelines.timeslots import paper
from pipelines.timeslots.corpus import Corpus, Document, LabelledPost, read_posts
from pipelines.timeslots.cues import NIGHT, NO_EVENT, UNKNOWN
from pipelines.timeslots.examples import Examples
from pipelines.timeslots.features import read_batch
from pipelines.timeslots.flow import FAR, flow_evidence
from pipelines.timeslots.languages import chinese
from pipelines.timeslots.model import TimeSlotModel
from pipelines.timeslots.naive_bayes import fit_naive_bayes
from pipelines.timeslots.posts import Post
from pipelines.timeslots.training import fit_model

OPENINGS = [
    "早上我們來喝豆漿",
    "中午我們來吃便當",
    "傍晚我們來看夕陽",
    "晚上我們來喝啤酒",
    "這次我們來逛書店",
]
POSTED = [time(9), time(13), time(17), time(22), None]
EM = (0.1, 1.0)


def document(sentences, posted=None):
    return Document(Post(sentences, posted), list(range(len(sentences))))


@pytest.fixture(scope="module", params=[False, True], ids=["reviews", "diaries"])
def examples(request):
    """Only a post's first sentence says when; its last event must inherit that."""
    posts, choose = [], random.Random(0).randrange
    for number in range(150):
        slot = choose(len(OPENINGS))
        sentences = [OPENINGS[slot], "口感很細緻", "我點了招牌", "下次晚上再來"]
        posts.append(
            LabelledPost(str(number), document(sentences, POSTED[slot]), [slot, NO_EVENT, slot, NO_EVENT])
        )
    return Examples(replace(chinese(), diaries=request.param), Corpus(posts, OPENINGS))


@pytest.fixture(scope="module")
def training(examples):
    return examples.post_numbers < 120


@pytest.fixture(scope="module")
def fitted(examples, training):
    return fit_model(examples, training, EM)


def accuracy(examples, answers, rows):
    return np.mean(answers[rows] == examples.labels[rows])


def test_the_crf_carries_a_time_that_method_a_cannot_and_survives_saving(
    examples, training, fitted, tmp_path
):
    model, opinions = fitted
    model.save(tmp_path, "zh")
    labels, chances = TimeSlotModel.load(tmp_path, "zh").tag(examples.batch)
    assert accuracy(examples, labels, ~training) == 1
    assert chances == pytest.approx(model.tag(examples.batch)[1], abs=0.01)
    assert 0.5 <= accuracy(examples, paper.method_a(opinions), ~training & examples.events) < 0.8


@pytest.mark.parametrize(
    ("tagger", "solves_it"),
    [
        (paper.SequenceTagger(1, 0), True),
        (paper.SequenceTagger(0, 1), False),
        (paper.SequenceTagger(0, 0, backwards=True), False),
        (paper.SequenceTagger(0, 0, backwards=True, posting_time=True), True),
    ],
)
def test_the_sequence_svm_sees_only_its_window_and_the_posting_time(
    examples, training, fitted, tagger, solves_it
):
    tags = tagger.tag(examples, paper.method_a(fitted[1]), training, ~training)
    assert (accuracy(examples, tags, ~training & examples.events) == 1) == solves_it


def test_baselines_and_time_associated_words(examples, training, fitted):
    explicit = paper.explicit_expressions(examples)
    assert (explicit[::4] == examples.labels[::4]).all()
    assert (explicit[2::4] == UNKNOWN).all()
    assert set(paper.majority(examples, training, 5)) == {
        np.bincount(examples.labels[training][::4]).argmax()
    }
    assert (paper.event_svm(examples, examples.grams, training, balanced=True) == examples.events).all()
    words = paper.time_associated_words(fitted[0].classifiers.bayes, examples.vocabulary, 5)
    assert "啤酒" in words[NIGHT]


def test_flow_counts_sentences_from_the_last_likely_cue_of_the_same_post():
    posts = [Post(["早上出門", "走路", "下次晚上來", "回家"]), Post([]), Post(["走路"])]
    flow = flow_evidence(read_batch(chinese(), posts), np.array([0.9, 0.01]), np.ones(5))
    assert flow[:, 0, 1].tolist() == [FAR, 1, 2, 3, FAR]


def test_em_learns_a_word_that_only_unlabelled_sentences_have():
    labelled, classes = sparse.csr_array([[3.0, 0, 0], [0, 3.0, 0]]), np.array([0, 1])
    unlabelled, new_word = (
        sparse.csr_array([[1.0, 0, 1]] * 5 + [[0, 2.0, 0]] * 5),
        sparse.csr_array([[0, 0, 1.0]]),
    )

    def chance(weight, beta):
        return fit_naive_bayes(labelled, classes, 2, unlabelled, weight, beta).of_counts(new_word)[0, 0]

    assert chance(0, 1) == pytest.approx(0.5)
    assert chance(1, 1) > chance(0.1, 1) > 0.6
    assert chance(1, 0.01) == pytest.approx(0.5, abs=0.02)


def test_array_scores_match_the_training_matrix_and_keep_views_apart():
    weights = np.random.default_rng(0).normal(size=BUCKETS + 1).astype(np.float32)
    grams = hash_grams([("晚上來吃", ""), ("", "晚上來吃"), ("晚上來吃", "")])
    scores = grams.scores(weights)
    assert scores == pytest.approx(as_matrix(grams) @ weights[:-1] + weights[-1], abs=1e-5)
    assert scores[0] == scores[2] != scores[1]


def test_labels_follow_their_sentences_and_a_changed_post_is_left_out(tmp_path):
    row = {"drawn": "random", "labels": [[2, digest("我點了麵"), "night"]]}
    path = tmp_path / "labels.jsonl"
    path.write_bytes(
        b"\n".join(orjson.dumps(row | {"document": name}) for name in ("shifted", "changed", "gone"))
    )
    documents = {
        "shifted": document(["我點了麵", "新的一行", "好吃", "我點了 麵"]),
        "changed": document(["我點了飯"]),
    }
    [found] = read_posts(path, documents)
    assert (found.name, found.labels) == ("shifted", [NO_EVENT, NO_EVENT, NO_EVENT, NIGHT])
