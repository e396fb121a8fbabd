"""The activity paper's tables on the test splits, from raw text, with 95% bootstrap intervals."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipelines.activities.analysis import normalise, word_rows
from pipelines.activities.corpora import Sentence, read_corpus
from pipelines.activities.extended_crf import Thresholds, tags_of
from pipelines.activities.instances import Instance, instances_of
from pipelines.activities.languages import LANGUAGES
from pipelines.activities.model import PAPER_THRESHOLDS, ActivityModel
from pipelines.activities.records import REQUIRED_SLOTS, SLOTS, Filler

#: For each sentence and slot: how many were right, how many were found, and how many are labelled.
Counts = NDArray[np.float64]

RESAMPLES = 1000
#: The paper sweeps from 0.8. Only well below that do the edges change an answer.
SWEEP = (0.3, 0.5, 0.8, 0.85, 0.9, 0.95, 0.99)
PAPER_NEGATIVES_PER_POSITIVE = 4


class Tables:
    def __init__(self, model: ActivityModel, sentences: list[Sentence]) -> None:
        self.model, self.sentences = model, sentences
        self.instances = list(instances_of(sentences, model.analyser))
        self.positives = [instance for instance in self.instances if instance.frame.is_activity]
        size = len(sentences)
        # The first row is the test split itself. Every system shares the rest, so differences are paired.
        resamples = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
        self.draws = np.vstack([np.ones(size), resamples])

    def f1(self, counts: Counts) -> NDArray[np.float64]:
        """F1 by draw and slot; NaN where a draw has no label for a slot."""
        right, found, labelled = np.einsum("ds,skc->cdk", self.draws, counts)
        return np.where(labelled > 0, 2 * right / np.maximum(found + labelled, 1e-9), np.nan)

    def slot_counts(self, chosen: Iterable[tuple[Instance, list[Filler]]], exact: bool = False) -> Counts:
        """By chunk, which is what the paper labels, or by whole span with the corpus's exact edges."""
        counts = np.zeros((len(self.sentences), len(SLOTS), 3))
        for instance, fillers in chosen:
            labelled = instance.frame.fillers if instance.frame.is_activity else []
            found, wanted = (
                set(each) if exact else _by_chunk(instance, each) for each in (fillers, labelled)
            )
            for column, items in enumerate((found & wanted, found, wanted)):
                for slot, _ in items:
                    counts[instance.sentence, SLOTS.index(slot), column] += 1
        return counts

    def on_positives(self, thresholds: Thresholds | None, exact: bool = False) -> Counts:
        return self.slot_counts(
            ((i, self.model.fillers(i.chunks, i.verb, thresholds)) for i in self.positives), exact
        )

    def whole_system(self, accepts: Callable[[Instance], bool], thresholds: Thresholds | None) -> Counts:
        def extract(instance: Instance) -> list[Filler]:
            is_read = self.model.analyser.mentions_time(self.sentences[instance.sentence].text)
            if not (is_read and instance.is_candidate and accepts(instance)):
                return []
            fillers = self.model.fillers(instance.chunks, instance.verb, thresholds)
            return fillers if {filler.slot for filler in fillers}.issuperset(REQUIRED_SLOTS) else []

        return self.slot_counts((instance, extract(instance)) for instance in self.instances)

    def passes_svm(self, instance: Instance) -> bool:
        return self.model.verb_filter.margin(instance.chunks, instance.verb) >= 0

    def passes_rules(self, instance: Instance) -> bool:
        return self.model.verb_filter.passes_rules(instance.chunks, instance.verb)

    def means(self, counts: Counts) -> str:
        pooled = self.f1(counts.sum(axis=1, keepdims=True))[:, 0]
        return f"{interval(np.nanmean(self.f1(counts), axis=1))} | {interval(pooled)}"

    def print_analysis(self) -> None:
        analyser, shared, found, labelled, right = self.model.analyser, 0, 0, 0, 0
        for sentence in self.sentences:
            words = analyser.words(sentence.text)
            tags = analyser.word_tagger.tag(word_rows([normalise(sentence.text[a:b]) for a, b in words]))
            shared += len(set(words) & set(sentence.words))
            right += len(
                set(zip(words, tags, strict=True)) & set(zip(sentence.words, sentence.tags, strict=True))
            )
            found, labelled = found + len(words), labelled + len(sentence.words)
        print(
            f"{len(self.sentences)} sentences, {len(self.instances)} verbs, {len(self.positives)} activities."
        )
        print(
            f"Words F1 {2 * shared / (found + labelled):.3f}; with tags {2 * right / (found + labelled):.3f}."
        )

    def print_filter(self) -> None:
        negatives = len(self.instances) - len(self.positives)
        thinning = PAPER_NEGATIVES_PER_POSITIVE * len(self.positives) / negatives
        print("\n| filter | F1, all verbs | F1, negatives weighted to 1:4 |\n|---|---|---|")
        for name, accepts in (("rules", self.passes_rules), ("SVM", self.passes_svm)):
            counts = np.zeros((len(self.sentences), 2, 3))
            for instance in self.instances:
                found, labelled = instance.is_candidate and accepts(instance), instance.frame.is_activity
                weights = np.array([[1], [1 if labelled else thinning]])
                counts[instance.sentence] += weights * (found and labelled, found, labelled)
            print(f"| {name} | {' | '.join(map(interval, self.f1(counts).T))} |")

    def print_slots(self) -> None:
        plain, extended = self.on_positives(None), self.on_positives(PAPER_THRESHOLDS)
        print("\n| slot, positives only | chunks | CRF | ECRF |\n|---|---|---|---|")
        for slot, size, *scores in zip(
            SLOTS, plain.sum(axis=0)[:, 2], self.f1(plain).T, self.f1(extended).T, strict=True
        ):
            print(f"| {slot} | {size:.0f} | {' | '.join(map(interval, scores))} |")
        gain = np.nanmean(self.f1(extended) - self.f1(plain), axis=1)
        print(f"\nECRF less CRF, mean of slots: {interval(gain)}")
        print("\n| system | mean of slots | pooled |\n|---|---|---|")
        for name, counts in (
            ("CRF, positives only", plain),
            ("ECRF, positives only", extended),
            ("ECRF, positives only, exact spans", self.on_positives(PAPER_THRESHOLDS, exact=True)),
            ("CRF + rules", self.whole_system(self.passes_rules, None)),
            ("ECRF + rules", self.whole_system(self.passes_rules, PAPER_THRESHOLDS)),
            ("SVM + ECRF", self.whole_system(self.passes_svm, PAPER_THRESHOLDS)),
        ):
            print(f"| {name} | {self.means(counts)} |")

    def print_sweep(self) -> None:
        print(f"\n| threshold, others at 0.9 | {' | '.join(map(str, SWEEP))} |\n|---|{'---|' * len(SWEEP)}")
        for name in Thresholds._fields:
            swept = (self.on_positives(Thresholds(**{name: value})) for value in SWEEP)
            cells = (interval(np.nanmean(self.f1(counts), axis=1)) for counts in swept)
            print(f"| {name} | {' | '.join(cells)} |")


def _by_chunk(instance: Instance, fillers: list[Filler]) -> set[tuple[str, int]]:
    tags = tags_of(instance.chunks, fillers)
    return {(tag.partition("-")[0], index) for index, tag in enumerate(tags) if tag != "O"}


def interval(draws: NDArray[np.float64]) -> str:
    if np.isnan(draws[0]):
        return "-"
    low, high = np.nanpercentile(draws[1:], (2.5, 97.5))
    return f"{draws[0]:.3f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    for language in LANGUAGES:
        print(f"\n## {language.corpus}, {arguments.split}\n")
        model = ActivityModel.load(arguments.models, language)
        tables = Tables(model, read_corpus(arguments.data, language, arguments.split))
        tables.print_analysis()
        tables.print_filter()
        tables.print_slots()
        tables.print_sweep()


if __name__ == "__main__":
    main()
