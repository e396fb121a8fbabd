"""Fits the time-slot models."""

from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn_crfsuite import CRF

from pipelines.learning.chain import Chain, Integers, Scores, bounds_of
from pipelines.learning.chain_training import to_chain
from pipelines.learning.trees import Trees
from pipelines.timeslots.classifiers import Opinions
from pipelines.timeslots.context import SUPPORTS, event_evidence, slot_evidence
from pipelines.timeslots.corpus import read_corpus
from pipelines.timeslots.cues import SLOTS, UNKNOWN
from pipelines.timeslots.examples import Examples
from pipelines.timeslots.features import Mask
from pipelines.timeslots.languages import LanguageCode
from pipelines.timeslots.model import TimeSlotModel, bounds_within, slot_features, weigh_slots
from pipelines.timeslots.tagger import language_of

EVENT_PENALTY, SLOT_PENALTY = 1.0, 300.0


def train(data: Path, out: Path) -> dict[str, float]:
    """Japanese is rebuilt only where its tokeniser is installed."""
    figures: dict[str, float] = {}
    codes: list[LanguageCode] = ["zh", "ja"] if find_spec("janome") else ["zh"]
    for code in codes:
        examples = Examples(language_of(code), read_corpus(data, code))
        everything = np.ones_like(examples.events)
        em = examples.tune_em(everything)
        fit_model(examples, everything, em)[0].save(out, code)
        figures |= {f"{code} sentences": len(everything), f"{code} lambda": em[0], f"{code} beta": em[1]}
    return figures


def fit_model(examples: Examples, within: Mask, em: tuple[float, float]) -> tuple[TimeSlotModel, Opinions]:
    """The model, and the opinions of each sentence from classifiers that were not trained on it."""
    batch, labels = examples.batch, examples.labels
    classifiers = examples.fit_classifiers(within, em)
    opinions = examples.unseen_opinions(within, em, classifiers)
    sentences = event_evidence(batch, opinions)[within], examples.events[within].astype(np.int32)
    event_chain = _fit_chain(*sentences, bounds_within(batch, within), 2, EVENT_PENALTY)

    evidence, events = slot_evidence(batch, opinions), within & examples.events
    trees = _fit_trees(evidence[events], labels[events])
    cases = weigh_slots(trees, evidence)
    # The CRF must see the trees as unsure as they will be on new posts.
    for training, testing in examples.folds(events):
        cases[testing] = weigh_slots(_fit_trees(evidence[training], labels[training]), evidence[testing])
    slot_chain = _fit_slot_chain(cases[events], labels[events], bounds_within(batch, events))
    return TimeSlotModel(classifiers, event_chain, trees, slot_chain), opinions


def _fit_trees(evidence: Scores, labels: Integers) -> Trees:
    # More evidence for a slot never counts against it, nor does more for a rival count for it.
    directions = np.repeat([1, -1, 0], [SUPPORTS, SUPPORTS, evidence.shape[2] - 2 * SUPPORTS]).tolist()
    booster = HistGradientBoostingClassifier(
        max_depth=4,
        max_iter=150,
        learning_rate=0.05,
        min_samples_leaf=30,
        max_features=0.2,
        monotonic_cst=directions,
        early_stopping=False,
        random_state=0,
    )
    right = labels[:, None] == np.arange(len(SLOTS))
    return Trees.from_classifier(booster.fit(evidence.reshape(-1, evidence.shape[2]), right.ravel()))


def _fit_slot_chain(cases: Scores, labels: Integers, bounds: Integers) -> Chain:
    """Each post is shown with its slots rotated every way, so all four share weights and none is rare."""
    turns = range(len(SLOTS))
    features = np.vstack([slot_features(np.roll(cases, turn, axis=1)) for turn in turns])
    tags = np.concatenate(
        [np.where(labels < UNKNOWN, (labels + turn) % len(SLOTS), UNKNOWN) for turn in turns]
    )
    lengths = np.diff(bounds).tolist() * len(turns)
    return _fit_chain(features, tags, bounds_of(lengths), len(SLOTS) + 1, SLOT_PENALTY)


def _fit_chain(features: Scores, tags: Integers, bounds: Integers, tag_count: int, penalty: float) -> Chain:
    posts = [slice(start, end) for start, end in pairwise(bounds) if start < end]
    items = [[{str(i): value for i, value in enumerate(row)} for row in features[p].tolist()] for p in posts]
    # CRFsuite drops a feature whose values sum to less than `min_freq`, and margins are often negative.
    crf = CRF(c2=penalty, min_freq=-1e9, all_possible_states=True, all_possible_transitions=True)
    crf.fit(items, [[str(tag) for tag in tags[post]] for post in posts])
    return to_chain(crf, features.shape[1], tag_count)
