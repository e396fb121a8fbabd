"""A labelled corpus as matrices, and the sentence classifiers fitted to any part of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from pipelines.learning.chain import Integers, Scores
from pipelines.learning.grams import hash_grams
from pipelines.learning.grams_training import as_matrix
from pipelines.timeslots.classifiers import Classifiers, Opinions
from pipelines.timeslots.corpus import Corpus
from pipelines.timeslots.cues import NO_EVENT, SLOTS, UNKNOWN
from pipelines.timeslots.features import Mask, bag_of_words, read_batch, sentence_views
from pipelines.timeslots.languages import Language
from pipelines.timeslots.naive_bayes import Counts, NaiveBayes, fit_naive_bayes, word_positions

FOLDS = 5
SVM_COST, CUE_COST = 0.3, 3
LAMBDAS, BETAS = (0.01, 0.03, 0.1, 0.3, 1.0), (0.01, 0.04, 0.2, 1.0)
#: A rarer word is left out of the vocabulary, which therefore holds no phrase of any one page.
RAREST_WORD = 5


class Examples:
    """Every `Mask` here picks sentences, and picks whole posts."""

    def __init__(self, language: Language, corpus: Corpus) -> None:
        self.batch = batch = read_batch(language, [found.document.post for found in corpus.posts])
        self.labels = np.array([label for found in corpus.posts for label in found.labels], np.int32)
        self.post_numbers = np.repeat(np.arange(len(corpus.posts)), np.diff(batch.bounds))
        self.events, self.timed = self.labels != NO_EVENT, self.labels < UNKNOWN
        self.grams = as_matrix(batch.grams)

        unlabelled = [bag_of_words(language, text, language.cues.find(text)) for text in corpus.unlabelled]
        spread = Counter(word for words in unlabelled + batch.words for word in set(words))
        common = sorted(word for word, count in spread.items() if count >= RAREST_WORD)
        self.vocabulary = {word: index for index, word in enumerate(common)}
        self.counts, self._unlabelled = self._count(batch.words), self._count(unlabelled)

        asides = np.array(
            [index in found.asides for found in corpus.posts for index in range(len(found.labels))]
        )
        dated = np.where(asides, UNKNOWN, self.labels)[batch.cue_sentences] == [
            cue.slot for cue in batch.cues
        ]
        self._cues = sparse.vstack(
            [as_matrix(batch.cue_grams), as_matrix(hash_grams([v for v, _ in corpus.cues]))]
        )
        self._cue_labels = np.append(dated, [label for _, label in corpus.cues])
        singles = [sentence_views(language, text, language.cues.find(text)) for text, _ in corpus.sentences]
        self._sentences = sparse.vstack([self.grams, as_matrix(hash_grams(singles))])
        self._sentence_labels = np.append(self.events, [label for _, label in corpus.sentences])

    def folds(self, within: Mask) -> Iterator[tuple[Mask, Mask]]:
        for fold in range(FOLDS):
            left_out = self.post_numbers % FOLDS == fold
            yield within & ~left_out, within & left_out

    def fit_classifiers(self, within: Mask, em: tuple[float, float]) -> Classifiers:
        sentences = _with_singles(within, self._sentence_labels)
        cues = _with_singles(within[self.batch.cue_sentences], self._cue_labels)
        cue_model = LogisticRegression(C=CUE_COST, solver="liblinear", random_state=0)
        events, labels = self.grams[within & self.events], self.labels[within & self.events]
        slots = range(len(SLOTS) if self.batch.diaries else 0)
        return Classifiers(
            fit_svm(self._sentences[sentences], self._sentence_labels[sentences]),
            fit_svm(events, labels < UNKNOWN),
            np.array([fit_svm(events, labels == slot) for slot in slots], np.float32),
            _weights(cue_model.fit(self._cues[cues], self._cue_labels[cues])),
            self.fit_bayes(within, len(SLOTS), *em),
            self.vocabulary,
        )

    def fit_bayes(self, within: Mask, class_count: int, weight: float, beta: float) -> NaiveBayes:
        """Four classes are the slots; a fifth is unknown."""
        rows = within & (self.labels < class_count)
        return fit_naive_bayes(
            self.counts[rows], self.labels[rows], class_count, self._unlabelled, weight, beta
        )

    def tune_em(self, within: Mask, class_count: int = len(SLOTS)) -> tuple[float, float]:
        """The λ and β that get the most sentences right in cross-validation."""

        def right(em: tuple[float, float]) -> int:
            total = 0
            for training, testing in self.folds(within):
                chances = self.fit_bayes(training, class_count, *em).of_counts(self.counts[testing])
                total += int(np.sum(chances.argmax(axis=1) == self.labels[testing]))
            return total

        return max(product(LAMBDAS, BETAS), key=right)

    def unseen_opinions(self, within: Mask, em: tuple[float, float], others: Classifiers) -> Opinions:
        """Each post is judged by classifiers that never saw it, as new posts will be."""
        opinions = others.judge(self.batch)
        for training, testing in self.folds(within):
            fold = self.fit_classifiers(training, em).judge(self.batch)
            rows = [testing[self.batch.cue_sentences] if name == "cues" else testing for name in fold._fields]
            for merged, part, picked in zip(opinions, fold, rows, strict=True):
                merged[picked] = part[picked]
        return opinions

    def _count(self, sentences: Sequence[list[str]]) -> Counts:
        rows, columns = word_positions(sentences, self.vocabulary).astype(np.int32)
        return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(sentences), len(self.vocabulary)))


def fit_svm(features: Counts, labels: Integers | Mask) -> Scores:
    return _weights(LinearSVC(C=SVM_COST, random_state=0).fit(features, labels))


def _weights(fitted: LinearSVC | LogisticRegression) -> Scores:
    return np.append(fitted.coef_, fitted.intercept_).astype(np.float32)


def _with_singles(of_posts: Mask, labels: Mask) -> Mask:
    """Singly labelled examples follow those of the posts, and are always trained on."""
    return np.pad(of_posts, (0, len(labels) - len(of_posts)), constant_values=True)
