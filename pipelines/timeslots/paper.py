"""The methods of Noro's "Temporal Processing of Events in Text", as published.

Each is trained on the posts in `within` and answers for every sentence. The shipped tagger in `model`
is built from the same classifiers.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.svm import SVC, LinearSVC

from pipelines.learning.chain import Integers
from pipelines.timeslots.classifiers import Opinions
from pipelines.timeslots.cues import SLOTS, UNKNOWN
from pipelines.timeslots.examples import SVM_COST, Examples
from pipelines.timeslots.features import Mask
from pipelines.timeslots.naive_bayes import Counts, NaiveBayes

TAGS = len(SLOTS) + 1


def event_svm(examples: Examples, features: Counts, within: Mask, balanced: bool = False) -> Mask:
    """`balanced` trains on as many other sentences as events, drawn at random."""
    rows = np.flatnonzero(within)
    if balanced:
        events, others = rows[examples.events[rows]], rows[~examples.events[rows]]
        rows = np.append(events, np.random.default_rng(0).permutation(others)[: len(events)])
    svm = LinearSVC(C=SVM_COST, random_state=0).fit(features[rows], examples.events[rows])
    return np.asarray(svm.predict(features), bool)


def majority(examples: Examples, within: Mask, class_count: int) -> Integers:
    commonest = np.bincount(examples.labels[within], minlength=class_count)[:class_count].argmax()
    return np.full_like(examples.labels, commonest)


def explicit_expressions(examples: Examples) -> Integers:
    """The slot of a sentence's first cue, or unknown."""
    batch, slots = examples.batch, np.full_like(examples.labels, UNKNOWN)
    sentences, first = np.unique(batch.cue_sentences, return_index=True)
    slots[sentences] = [batch.cues[index].slot for index in first]
    return slots


def naive_bayes(examples: Examples, within: Mask, class_count: int, em: tuple[float, float]) -> Integers:
    """With five classes and λ above zero, this is method B."""
    chances = examples.fit_bayes(within, class_count, *em).of_counts(examples.counts)
    return np.asarray(chances.argmax(axis=1), np.int32)


def method_a(opinions: Opinions) -> Integers:
    """An SVM sets aside the events with no slot, and Naive Bayes with EM places the rest."""
    return np.where(opinions.timed > 0, opinions.slots.argmax(axis=1), UNKNOWN).astype(np.int32)


def time_associated_words(bayes: NaiveBayes, vocabulary: dict[str, int], count: int) -> list[list[str]]:
    """For each slot, the words with the highest P(slot | word)."""
    words = [word for word in vocabulary if not word.startswith("<")]
    chances = bayes.word_associations()[[vocabulary[word] for word in words]]
    return [[words[index] for index in np.argsort(-column, kind="stable")[:count]] for column in chances.T]


@dataclass(frozen=True, slots=True)
class SequenceTagger:
    """YamCha's method: a quadratic-kernel SVM tags a post's event sentences one after another.

    It sees the words and method A's tags within a window, and the tags that it has already given.
    """

    #: How many sentences it sees behind it and ahead of it, in the order of tagging.
    behind: int
    ahead: int
    given_tags: bool = True
    backwards: bool = False
    #: Whether the sentence that is tagged first sees the slot in which the post was published.
    posting_time: bool = False

    def tag(self, examples: Examples, first_tags: Integers, within: Mask, wanted: Mask) -> Integers:
        training, _ = self._in_order(examples, within)
        svm = SVC(C=1, kernel="poly", degree=2, gamma=1, coef0=1)
        svm.fit(
            self._features(examples, first_tags, examples.labels, training), examples.labels[training[:, 0]]
        )
        windows, steps = self._in_order(examples, wanted)
        tags = np.full_like(examples.labels, UNKNOWN)
        # Every post takes its first step together, then its second.
        for step in np.unique(steps):
            due = windows[steps == step]
            tags[due[:, 0]] = svm.predict(self._features(examples, first_tags, tags, due))
        return tags

    def _in_order(self, examples: Examples, posts: Mask) -> tuple[Integers, Integers]:
        """Each event sentence's window, and its step in its post.

        A window is the sentence, those behind it and those ahead, then one more behind to show where a
        post starts. It has -1 beyond the post's ends.
        """
        order = np.flatnonzero(posts & examples.events)[:: -1 if self.backwards else 1]
        post, at = examples.post_numbers[order], np.arange(len(order))
        seen = at[:, None] + [0, *range(-self.behind, 0), *range(1, self.ahead + 1), -1]
        inside = seen.clip(0, len(order) - 1)
        windows = np.where((inside == seen) & (post[inside] == post[:, None]), order[inside], -1)
        steps = at - np.maximum.accumulate(np.where(windows[:, -1] < 0, at, 0))
        return windows.astype(np.int32), steps.astype(np.int32)

    def _features(
        self, examples: Examples, first_tags: Integers, given: Integers, windows: Integers
    ) -> Counts:
        blocks, tag_rows = [], np.eye(TAGS)
        for place, sentences in enumerate(windows.T[:-1]):
            present = (sentences >= 0)[:, None]
            blocks += [
                examples.counts[sentences].sign().multiply(present),
                tag_rows[first_tags[sentences]] * present,
            ]
            if self.given_tags and 0 < place <= self.behind:
                blocks.append(tag_rows[given[sentences].clip(max=UNKNOWN)] * present)
        if self.posting_time:
            posted = np.array(examples.batch.posted)[examples.post_numbers[windows[:, 0]]]
            blocks.append(tag_rows[posted] * (windows[:, -1:] < 0))
        return sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
