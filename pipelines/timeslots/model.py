"""The whole tagger: sentence classifiers, and two CRFs that combine their scores along a post."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pipelines.learning.chain import Chain, Integers, Probabilities, Scores, bounds_of
from pipelines.learning.trees import Trees
from pipelines.model_files import load_model, save_model
from pipelines.timeslots.classifiers import Classifiers, Opinions, logistic
from pipelines.timeslots.context import MARGIN_SCALE, SUPPORTS, event_evidence, slot_evidence
from pipelines.timeslots.cues import NO_EVENT, SLOTS
from pipelines.timeslots.features import Batch, Mask
from pipelines.timeslots.languages import LanguageCode
from pipelines.timeslots.naive_bayes import NaiveBayes

#: With calibrated chances F1 peaks where the threshold is half of it.
EVENT_THRESHOLD = 0.4
#: Large features escape the CRF's penalty, which then falls on its transitions. The trees have already
#: read the context, so strong transitions would count it twice.
CASE_SCALE = 4
#: Most posts tell of one outing, so the trees let neighbours outvote a sentence that names its own time,
#: though nine in ten of those are right. These log odds go to the slot it names and against the others.
OWN_CUE = 2
LINEAR = ("event", "timed", "slot", "cue")


@dataclass(frozen=True, slots=True)
class TimeSlotModel:
    """The CRFs take real-valued features, so each has a row of weights for each feature."""

    classifiers: Classifiers
    #: Runs over every sentence.
    event_chain: Chain
    slot_trees: Trees
    #: Runs over a post's event sentences, so that a time carries across the descriptions between them.
    slot_chain: Chain

    def tag(self, batch: Batch) -> tuple[Integers, Probabilities]:
        """Each sentence's label, and the chance that it is right."""
        opinions = self.classifiers.judge(batch)
        chances = self.event_chances(batch, opinions)
        events = chances >= EVENT_THRESHOLD
        slots = self.slot_chances(batch, opinions, events)
        labels, right = np.full(len(events), NO_EVENT, np.int32), 1 - chances
        labels[events], right[events] = slots.argmax(axis=1), slots.max(axis=1) * chances[events]
        return labels, right

    def event_chances(self, batch: Batch, opinions: Opinions) -> Probabilities:
        return _marginals(self.event_chain, event_evidence(batch, opinions), batch.bounds)[:, 1]

    def slot_chances(self, batch: Batch, opinions: Opinions, events: Mask) -> Probabilities:
        """For each event sentence, the chance of each slot and of unknown."""
        cases = weigh_slots(self.slot_trees, slot_evidence(batch, opinions)[events])
        return _marginals(self.slot_chain, slot_features(cases), bounds_within(batch, events))

    def save(self, folder: Path, language: LanguageCode) -> None:
        classifiers = self.classifiers
        save_model(
            folder,
            model_name(language),
            {"vocabulary": list(classifiers.vocabulary)},
            log_priors=classifiers.bayes.log_priors,
            log_likelihoods=classifiers.bayes.log_likelihoods.astype(np.float16),
            **{name: getattr(classifiers, name).astype(np.float16) for name in LINEAR},
            **self.event_chain.to_arrays("events"),
            **self.slot_trees.to_arrays("trees"),
            **self.slot_chain.to_arrays("slots"),
        )

    @classmethod
    def load(cls, folder: Path | None, language: LanguageCode) -> Self:
        file = load_model(folder, model_name(language))
        arrays = file.arrays
        event, timed, slot, cue = (arrays[name].astype(np.float32) for name in LINEAR)
        bayes = NaiveBayes(arrays["log_priors"], arrays["log_likelihoods"].astype(np.float64))
        vocabulary = {word: index for index, word in enumerate(file.header["vocabulary"])}
        return cls(
            Classifiers(event, timed, slot, cue, bayes, vocabulary),
            Chain.from_arrays(arrays, "events"),
            Trees.from_arrays(arrays, "trees"),
            Chain.from_arrays(arrays, "slots"),
        )


def model_name(language: LanguageCode) -> str:
    return f"timeslots-{language}"


def weigh_slots(trees: Trees, evidence: Scores) -> Scores:
    """The case for each slot of each sentence, as log odds."""
    log_odds = trees.log_odds(evidence.reshape(-1, evidence.shape[2])).reshape(-1, len(SLOTS))
    return log_odds + OWN_CUE * (evidence[:, :, 0] - evidence[:, :, SUPPORTS])


def slot_features(cases: Scores) -> Scores:
    columns = [np.ones(len(cases)), cases / MARGIN_SCALE, logistic(cases.astype(np.float64))]
    return CASE_SCALE * np.column_stack(columns).astype(np.float32)


def bounds_within(batch: Batch, picked: Mask) -> Integers:
    """The bounds of the posts once only the picked sentences are left."""
    return bounds_of([picked[post].sum() for post in batch.posts])


def _marginals(chain: Chain, features: Scores, bounds: Integers) -> Probabilities:
    # A saved chain's rows are padded to a multiple of eight.
    return chain.marginals(features @ chain.weights[: features.shape[1]], bounds)
