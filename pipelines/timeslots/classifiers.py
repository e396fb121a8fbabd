"""The classifiers that judge each sentence on its own."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipelines.learning.chain import Probabilities, Scores
from pipelines.timeslots.features import Batch
from pipelines.timeslots.naive_bayes import NaiveBayes


class Opinions(NamedTuple):
    """A row for each sentence of a batch, but for `cues`."""

    #: SVM margins: the sentence reports an event; that event has a time slot.
    event: Probabilities
    timed: Probabilities
    #: Naive Bayes' chance of each of the four slots.
    slots: Probabilities
    #: For each cue, the chance that it says when the writer was somewhere.
    cues: Probabilities


@dataclass(frozen=True, slots=True)
class Classifiers:
    event: Scores
    timed: Scores
    cue: Scores
    bayes: NaiveBayes
    vocabulary: dict[str, int]

    def judge(self, batch: Batch) -> Opinions:
        return Opinions(
            batch.grams.scores(self.event),
            batch.grams.scores(self.timed),
            self.bayes.of_words(batch.words, self.vocabulary),
            logistic(batch.cue_grams.scores(self.cue)),
        )


def logistic(log_odds: Probabilities) -> Probabilities:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
