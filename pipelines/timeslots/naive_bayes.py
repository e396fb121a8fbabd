"""Multinomial Naive Bayes, which can also learn from unlabelled sentences by EM."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Integers, Probabilities

SMOOTHING = 0.5
EM_ROUNDS = 5

#: A SciPy sparse array of counts: sentence, word.
Counts = Any


@dataclass(frozen=True, slots=True)
class NaiveBayes:
    log_priors: Probabilities
    log_likelihoods: Probabilities  # word, class

    def of_counts(self, counts: Counts, beta: float = 1) -> Probabilities:
        return softmax(beta * (counts @ self.log_likelihoods + self.log_priors))

    def of_words(self, sentences: Sequence[list[str]], vocabulary: dict[str, int]) -> Probabilities:
        """`of_counts` without SciPy."""
        rows, columns = word_positions(sentences, vocabulary)
        sums = [np.bincount(rows, terms, len(sentences)) for terms in self.log_likelihoods[columns].T]
        return softmax(np.column_stack(sums) + self.log_priors)

    def word_associations(self) -> Probabilities:
        """P(class | word), by which the time-associated words are ranked."""
        return softmax(self.log_likelihoods + self.log_priors)


def fit_naive_bayes(
    counts: Counts, classes: Integers, class_count: int, unlabelled: Counts, weight: float, beta: float
) -> NaiveBayes:
    """`weight` is the paper's λ, what an unlabelled sentence counts for; `beta` tempers its guessed class."""
    known = np.eye(class_count)[classes]
    word_counts, class_counts = counts.T @ known + SMOOTHING, known.sum(axis=0) + SMOOTHING
    model = _from_counts(word_counts, class_counts)
    for _ in range(EM_ROUNDS if weight else 0):
        guessed = weight * model.of_counts(unlabelled, beta)
        model = _from_counts(word_counts + unlabelled.T @ guessed, class_counts + guessed.sum(axis=0))
    return model


def word_positions(sentences: Sequence[list[str]], vocabulary: dict[str, int]) -> NDArray[np.intp]:
    """Two rows: the sentence and the vocabulary entry of each known word."""
    entries = np.array([vocabulary.get(word, -1) for words in sentences for word in words], np.intp)
    rows = np.repeat(np.arange(len(sentences)), [len(words) for words in sentences])
    return np.stack([rows, entries])[:, entries >= 0]


def softmax(scores: Probabilities) -> Probabilities:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)))


def _from_counts(word_counts: Probabilities, class_counts: Probabilities) -> NaiveBayes:
    return NaiveBayes(
        np.log(class_counts / class_counts.sum()), np.log(word_counts / word_counts.sum(axis=0))
    )
