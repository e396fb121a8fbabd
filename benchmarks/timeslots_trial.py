"""The shipped time-slot method fitted to the training posts, and the scores of any answers."""

import numpy as np
from sklearn.metrics import f1_score, precision_recall_fscore_support

from pipelines.learning.chain import Integers
from pipelines.timeslots.corpus import Corpus
from pipelines.timeslots.cues import SLOTS
from pipelines.timeslots.examples import Examples
from pipelines.timeslots.features import Mask
from pipelines.timeslots.languages import LanguageCode
from pipelines.timeslots.model import EVENT_THRESHOLD
from pipelines.timeslots.tagger import language_of
from pipelines.timeslots.training import fit_model

FOUR, FIVE = len(SLOTS), len(SLOTS) + 1
RESAMPLES = 1000


class Trial:
    """Everything is fitted and tuned on the training posts, and scored on the test posts."""

    def __init__(self, code: LanguageCode, corpus: Corpus) -> None:
        self.examples = examples = Examples(language_of(code), corpus)
        self.labels = examples.labels
        self.test = np.array([post.held_out for post in corpus.posts])[examples.post_numbers]
        self.drawn_at_random = np.array([post.random for post in corpus.posts])[examples.post_numbers]
        self.training = ~self.test
        self.em = examples.tune_em(self.training)
        self.model, self.opinions = fit_model(examples, self.training, self.em)
        self.events = self.model.event_chances(examples.batch, self.opinions) >= EVENT_THRESHOLD
        self.chances = np.zeros((len(self.labels), FIVE))
        self.chances[examples.events] = self.model.slot_chances(
            examples.batch, self.opinions, examples.events
        )
        self.slots, self.four_slots = self.chances.argmax(axis=1), self.chances[:, :FOUR].argmax(axis=1)

    def scores(self, answers: Integers, class_count: int, among: Mask | bool = True) -> tuple[float, float]:
        """Accuracy and macro-F1 over the test sentences whose label is one of the first classes."""
        rows = self.test & among & (self.labels < class_count)
        truth, given = self.labels[rows], answers[rows]
        return np.mean(truth == given), f1_score(truth, given, labels=np.unique(truth), average="macro")

    def yes_no(self, truth: Mask, answers: Mask, among: Mask | bool = True) -> tuple[float, ...]:
        truth, answers = truth[self.test & among], answers[self.test & among]
        precision, recall, f1, _ = precision_recall_fscore_support(truth, answers, zero_division=0)
        return np.mean(truth == answers), precision[1], recall[1], f1[1], f1.mean()

    def interval(self, right: Integers, counted: Integers) -> str:
        """A ratio with its 95% interval, from resampling whole posts."""
        posts = self.examples.post_numbers[self.test]
        sums = np.array([np.bincount(posts, part[self.test]) for part in (right, counted)])[
            :, np.unique(posts)
        ]
        drawn = np.random.default_rng(0).integers(sums.shape[1], size=(RESAMPLES, sums.shape[1]))
        low, high = np.percentile(np.divide(*sums[:, drawn].sum(axis=2)), [2.5, 97.5])
        return f"{np.divide(*sums.sum(axis=1)):.3f} ({low:.2f}-{high:.2f})"
