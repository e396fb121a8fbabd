"""Trains each language's taggers, then its filter and extended CRF on what those taggers predict."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import precision_recall_curve
from sklearn.svm import LinearSVC

from pipelines.activities.analysis import Analyser, chunk_rows, normalise, unit_rows, word_rows
from pipelines.activities.corpora import Sentence, read_corpus, written_sentences
from pipelines.activities.extended_crf import ExtendedCrf, SlotCounts, tags_of
from pipelines.activities.instances import Instance, instances_of
from pipelines.activities.languages import LANGUAGES, Language
from pipelines.activities.model import ActivityModel
from pipelines.activities.tagger import Rows, Tagger, hash_names, hash_rows
from pipelines.activities.verb_features import slot_rows, subject_of
from pipelines.activities.verb_filter import BUCKETS, VerbFilter, entity_key
from pipelines.learning.chain import bounds_of
from pipelines.learning.chain_training import fit_crfsuite, to_chain

#: The taggers need no probabilities, and this trains them several times faster than likelihood does.
TAGGER_FIT = {"algorithm": "pa", "max_iterations": 6}
#: Likelihood with the paper's Gaussian penalty.
SLOT_FIT = {
    "algorithm": "l2sgd",
    "c2": 0.5,
    "max_iterations": 10,
    "calibration_samples": 300,
    "calibration_candidates": 4,
}
#: Frames with only these slots are common and alike; one in so many is enough.
PLAIN_SLOTS, PLAIN_FRAME_STEP = {"agent", "activity", "object"}, 2
SOFT_MARGIN = 0.03
KEPT_FEATURES = 4000


def train(data: Path, out: Path) -> dict[str, float]:
    figures = {}
    for language in LANGUAGES:
        model, figures[f"{language.code}_filter_dev_f1"] = train_language(data, language)
        model.save(out)
    return figures


def train_language(data: Path, language: Language) -> tuple[ActivityModel, float]:
    corpus = read_corpus(data, language, "train")
    analyser = fit_analyser(corpus, language)
    instances = list(instances_of([*corpus, *written_sentences(data, language)], analyser))
    dev = list(instances_of(read_corpus(data, language, "dev"), analyser))
    verb_filter, dev_f1 = fit_filter(instances, dev, language)
    return ActivityModel(analyser, verb_filter, fit_crf(instances, language)), dev_f1


def fit_tagger(
    examples: Iterable[tuple[Rows, list[str]]], bucket_count: int, settings: dict[str, Any]
) -> Tagger:
    hashed = [(hash_rows(rows, bucket_count), tags) for rows, tags in examples]
    names, tags = np.unique([tag for _, tags in hashed for tag in tags], return_inverse=True)
    features, bounds = (
        np.concatenate([rows for rows, _ in hashed]),
        bounds_of([len(rows) for rows, _ in hashed]),
    )
    crf = fit_crfsuite(features, tags.astype(np.int32), bounds, **settings)
    return Tagger(to_chain(crf, bucket_count, len(names)), names.tolist())


def fit_analyser(corpus: list[Sentence], language: Language) -> Analyser:
    worded = [([normalise(s.text[start:end]) for start, end in s.words], s) for s in corpus]
    return Analyser(
        language,
        None if language.has_spaces else fit_tagger(_segmentations(corpus, language), 1 << 18, TAGGER_FIT),
        fit_tagger(((word_rows(words), s.tags) for words, s in worded), 1 << 17, TAGGER_FIT),
        fit_tagger(((chunk_rows(words, s.tags), s.marks) for words, s in worded), 1 << 16, TAGGER_FIT),
    )


def _segmentations(corpus: list[Sentence], language: Language) -> Iterator[tuple[Rows, list[str]]]:
    """Each unit begins a word, is in its middle, ends it, or is a single one."""
    for sentence in corpus:
        starts, ends = map(set, zip(*sentence.words, strict=True))
        units = list(language.units.finditer(sentence.text))
        marks = ["MEBS"[2 * (unit.start() in starts) + (unit.end() in ends)] for unit in units]
        yield unit_rows([normalise(unit[0]) for unit in units]), marks


def fit_crf(instances: list[Instance], language: Language) -> ExtendedCrf:
    taught = [
        instance
        for number, instance in enumerate(instances)
        if (slots := {filler.slot for filler in instance.frame.fillers})
        and (slots - PLAIN_SLOTS or number % PLAIN_FRAME_STEP == 0)
    ]
    examples = ((slot_rows(i.chunks, i.verb, language), tags_of(i.chunks, i.frame.fillers)) for i in taught)
    activities = (sorted(i.frame.fillers, key=lambda f: f.span) for i in instances if i.frame.is_activity)
    counts = SlotCounts.count([filler.slot for filler in fillers] for fillers in activities)
    return ExtendedCrf(fit_tagger(examples, 1 << 16, SLOT_FIT), counts)


def fit_filter(
    instances: list[Instance], dev: list[Instance], language: Language
) -> tuple[VerbFilter, float]:
    """Fits, keeps the largest weights, fits those again, and sets the threshold on the dev split."""
    agents = Counter(
        entity_key(instance.chunks[subject])
        for instance in instances
        if instance.frame.is_activity and (subject := subject_of(instance.chunks, instance.verb)) is not None
    )
    # An agent that is seen once would be in the set for its own sentence alone, and give the answer away.
    weights = np.zeros(BUCKETS, np.float32)
    verb_filter = VerbFilter(language, {key for key, count in agents.items() if count > 1}, weights)
    buckets = [verb_filter.buckets(instance.chunks, instance.verb) for instance in instances]
    indices, bounds = np.concatenate(buckets, dtype=np.int32), bounds_of(list(map(len, buckets)))
    rows = csr_array((np.ones(len(indices)), indices, bounds), shape=(len(instances), BUCKETS))
    labels = [instance.frame.is_activity for instance in instances]
    svm = LinearSVC(C=SOFT_MARGIN, class_weight={True: 3}, fit_intercept=False, random_state=0)
    kept = np.argsort(-np.abs(svm.fit(rows, labels).coef_[0]), kind="stable")[:KEPT_FEATURES]
    weights[kept] = svm.fit(rows[:, kept], labels).coef_[0]
    threshold, dev_f1 = _best_threshold(verb_filter, dev)
    weights[hash_names(["bias"], BUCKETS)] -= threshold
    return verb_filter, dev_f1


def _best_threshold(verb_filter: VerbFilter, dev: list[Instance]) -> tuple[float, float]:
    margins = [verb_filter.margin(instance.chunks, instance.verb) for instance in dev]
    precision, recall, thresholds = precision_recall_curve([i.frame.is_activity for i in dev], margins)
    scores = (2 * precision * recall / np.maximum(precision + recall, 1e-9))[:-1]
    return float(thresholds[scores.argmax()]), float(scores.max())
