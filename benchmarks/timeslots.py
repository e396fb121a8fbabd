"""The time-slot paper's tables on our Chinese and Japanese posts, beside the paper's figures."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import cohen_kappa_score, confusion_matrix, f1_score

from benchmarks.timeslots_trial import FIVE, FOUR, Trial
from pipelines.timeslots import paper
from pipelines.timeslots.corpus import LABEL_NAMES, TEST_SHARE, Corpus, read_corpus, read_posts
from pipelines.timeslots.cues import NO_EVENT, SLOTS, UNKNOWN
from pipelines.timeslots.examples import LAMBDAS
from pipelines.timeslots.languages import LanguageCode

LABELS = Path(__file__).parent / "labels"
NO_EM = (0.0, 1.0)
#: Sentences before and after, with the paper's accuracy: forwards, forwards with no tags already given,
#: backwards, and backwards with the posting time.
WINDOWS = {
    (4, 0): (".837", ".855", ".823", ".820"),
    (3, 1): (".844", ".862", ".822", ".852"),
    (2, 2): (".846", ".864", ".823", ".856"),
    (1, 3): (".855", ".863", ".826", ".859"),
    (0, 4): (".851", "", "", ""),
}


def table(title: str, columns: str, rows: list[tuple[object, ...]]) -> None:
    print(f"\n### {title}\n\n| | {columns} |\n|---|{'---|' * (columns.count('|') + 1)}")
    for row in rows:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")


def show_data(trial: Trial, corpus: Corpus) -> None:
    print(
        f"\nWhole posts, model-labelled. {sum(post.random for post in corpus.posts)} of {len(corpus.posts)} "
        "were drawn at random within each source, the rest at random from those with a time word. A hash of "
        f"a post's name puts {TEST_SHARE:.0%} of all documents on the test side. Training adds "
        f"{len(corpus.sentences)} single sentences, {len(corpus.cues)} cues and "
        f"{len(corpus.unlabelled)} unlabelled sentences, all from other documents."
    )
    rows = [
        (name, len(set(trial.examples.post_numbers[part])), *np.bincount(trial.labels[part]))
        for name, part in (("training", trial.training), ("test", trial.test))
    ]
    table("Sentences", " | ".join(["posts", *LABEL_NAMES]), rows)


def show_agreement(code: LanguageCode, corpus: Corpus) -> None:
    posts = {found.name: found for found in corpus.posts}
    documents = {name: found.document for name, found in posts.items()}
    again = read_posts(LABELS / f"timeslots-{code}-second-pass.jsonl", documents)
    first = np.concatenate([posts[found.name].labels for found in again])
    second = np.concatenate([found.labels for found in again])
    events = first != NO_EVENT, second != NO_EVENT
    rows: list[tuple[object, ...]] = [
        ("event or not (F)", len(first), f1_score(*events), cohen_kappa_score(*events))
    ]
    for name, classes in (
        ("five classes, where both see an event", FIVE),
        ("four slots, where both give one", FOUR),
    ):
        both = (first < classes) & (second < classes)
        rows.append(
            (
                name,
                both.sum(),
                np.mean(first[both] == second[both]),
                cohen_kappa_score(first[both], second[both]),
            )
        )
    table("Agreement with an independent second pass", "sentences | agreement | kappa", rows)


def show_filters(trial: Trial) -> None:
    examples, training = trial.examples, trial.training
    methods = [
        ("SVM, nouns and verbs only", paper.event_svm(examples, examples.counts, training), ".341"),
        ("SVM", paper.event_svm(examples, examples.grams, training), ".639"),
        (
            "SVM, balanced training",
            paper.event_svm(examples, examples.grams, training, balanced=True),
            ".651",
        ),
        ("SVM, with the single sentences", trial.opinions.event > 0, ""),
        ("**CRF over SVM scores**", trial.events, ""),
    ]
    rows = [(name, *trial.yes_no(examples.events, found), theirs) for name, found, theirs in methods]
    columns = "accuracy | precision | recall | F | macro-F1 | paper's F"
    table("Event sentences", columns, rows)
    no_slot = trial.yes_no(~examples.timed, trial.opinions.timed <= 0, examples.events)
    table("Events with no time slot", columns, [("SVM", *no_slot, ".899")])


def show_four_slots(trial: Trial) -> None:
    examples, training = trial.examples, trial.training
    methods = [
        ("explicit expressions", paper.explicit_expressions(examples), ".109"),
        ("majority", paper.majority(examples, training, FOUR), ".406"),
        ("Naive Bayes", paper.naive_bayes(examples, training, FOUR, NO_EM), ".567"),
        ("Naive Bayes + EM, λ {} β {}".format(*trial.em), trial.opinions.slots.argmax(axis=1), ".673"),
        ("**CRF**", trial.four_slots, ""),
    ]
    rows = [(name, *trial.scores(answers, FOUR), theirs) for name, answers, theirs in methods]
    table("Four slots, over the events that have one", "accuracy | macro-F1 | paper", rows)
    sweep = [
        (
            f"{classes} classes",
            *(
                trial.scores(paper.naive_bayes(examples, training, classes, (weight, 0.04)), classes)[0]
                for weight in (0, *LAMBDAS)
            ),
        )
        for classes in (FOUR, FIVE)
    ]
    table("Accuracy as λ grows, at β 0.04", " | ".join(map(str, (0, *LAMBDAS))), sweep)
    words = paper.time_associated_words(trial.model.classifiers.bayes, examples.vocabulary, 15)
    table(
        "Time-associated words",
        "words",
        [(slot, " ".join(best)) for slot, best in zip(SLOTS, words, strict=True)],
    )


def show_five_classes(trial: Trial) -> None:
    examples, training = trial.examples, trial.training
    majority, em = paper.majority(examples, training, FIVE), examples.tune_em(training, FIVE)
    methods = [
        ("majority", majority, ".821"),
        ("explicit expressions", paper.explicit_expressions(examples), ".833"),
        ("Naive Bayes", paper.naive_bayes(examples, training, FIVE, NO_EM), ".823"),
        ("method B, λ {} β {}".format(*em), paper.naive_bayes(examples, training, FIVE, em), ".786"),
        ("method A", paper.method_a(trial.opinions), ".864"),
        ("**CRF**", trial.slots, ""),
    ]
    # The commonest class of the test posts themselves: no constant answer does better.
    floor = np.bincount(trial.labels[trial.test])[:FIVE].max() / examples.events[trial.test].sum()
    rows = []
    for name, answers, theirs in methods:
        accuracy, macro_f1 = trial.scores(answers, FIVE)
        rows.append((name, accuracy, macro_f1, f"{(accuracy - floor) / (1 - floor):.0%}", theirs))
    table("Five classes, over all events", f"accuracy | macro-F1 | errors cut from {floor:.3f} | paper", rows)
    scored = trial.test & examples.events
    counts = confusion_matrix(trial.labels[scored], trial.slots[scored], labels=range(FIVE))
    rows = [(name, *row) for name, row in zip(LABEL_NAMES, counts, strict=False)]
    table("The CRF's answers (columns) for each label", " | ".join(LABEL_NAMES[:FIVE]), rows)


def show_sequences(trial: Trial) -> None:
    method_a, rows = paper.method_a(trial.opinions), []
    for (before, after), published in WINDOWS.items():
        taggers = (
            paper.SequenceTagger(before, after),
            paper.SequenceTagger(before, after, given_tags=False),
            paper.SequenceTagger(after, before, backwards=True),
            paper.SequenceTagger(after, before, backwards=True, posting_time=True),
        )
        answers = [tagger.tag(trial.examples, method_a, trial.training, trial.test) for tagger in taggers]
        oracle = np.where(method_a == trial.labels, method_a, answers[0])
        cells = [
            "{:.3f} / {:.3f}".format(*trial.scores(found, FIVE)) + (theirs and f" ({theirs})")
            for found, theirs in zip(answers, published, strict=True)
        ]
        rows.append((f"{before} + {after}", *cells, trial.scores(oracle, FIVE)[0]))
    dated = sum(slot != UNKNOWN for slot in trial.examples.batch.posted)
    table(
        f"Sequence SVM by window: accuracy / macro-F1 (paper). {dated} posts have a posting time",
        "forwards | no tags already given | backwards | with posting time | best of it and method A (.895)",
        rows,
    )


def show_summary(trial: Trial) -> None:
    examples, labels = trial.examples, trial.labels
    chosen, found = trial.drawn_at_random, trial.events.astype(int)
    end_to_end = trial.model.tag(examples.batch)[0]
    rows: list[tuple[object, ...]] = [
        (
            "event F",
            trial.interval(2 * found * examples.events, found + examples.events),
            trial.yes_no(examples.events, trial.events, chosen)[3],
        ),
        (
            "four-slot accuracy",
            trial.interval(trial.four_slots == labels, examples.timed),
            trial.scores(trial.four_slots, FOUR, chosen)[0],
        ),
        (
            "five-class accuracy",
            trial.interval(trial.slots == labels, examples.events),
            trial.scores(trial.slots, FIVE, chosen)[0],
        ),
        (
            "macro-F1 of all six labels, events not given",
            trial.scores(end_to_end, NO_EVENT + 1)[1],
            trial.scores(end_to_end, NO_EVENT + 1, chosen)[1],
        ),
    ]
    table("The shipped method", "test posts (95% interval) | those drawn at random", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--language", choices=["zh", "ja"], action="append")
    arguments = parser.parse_args()
    for code in arguments.language or ["zh", "ja"]:
        print(f"\n## {code}")
        corpus = read_corpus(arguments.data, code)
        trial = Trial(code, corpus)
        show_data(trial, corpus)
        show_agreement(code, corpus)
        for show in (show_filters, show_four_slots, show_five_classes, show_sequences, show_summary):
            show(trial)


if __name__ == "__main__":
    main()
