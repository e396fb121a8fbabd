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
    #: The event margin of the sentence's best clause, which a long description would drown.
    clause: Probabilities
    #: An SVM's margin for each slot. Only diaries have these columns: reviews gain nothing from them.
    slot_margins: Probabilities
    #: Naive Bayes' chance of each of the four slots.
    slots: Probabilities
    #: For each cue, the chance that it says when the writer was somewhere.
    cues: Probabilities


@dataclass(frozen=True, slots=True)
class Classifiers:
    event: Scores
    timed: Scores
    #: A row of weights for each slot.
    slot: Scores
    cue: Scores
    bayes: NaiveBayes
    vocabulary: dict[str, int]

    def judge(self, batch: Batch) -> Opinions:
        count = batch.grams.item_count
        best_clause = np.full(count, -np.inf)
        np.maximum.at(best_clause, batch.clause_sentences, batch.clause_grams.scores(self.event))
        return Opinions(
            batch.grams.scores(self.event),
            batch.grams.scores(self.timed),
            best_clause,
            np.reshape([batch.grams.scores(weights) for weights in self.slot], (len(self.slot), count)).T,
            self.bayes.of_words(batch.words, self.vocabulary),
            logistic(batch.cue_grams.scores(self.cue)),
        )


def logistic(log_odds: Probabilities) -> Probabilities:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
