"""Trains the name tagger, the pair ranker and the pair verifier."""

from pathlib import Path
from zlib import crc32

from pipelines.addresses.finder import AddressFinder
from pipelines.pairs.corpus import Corpus
from pipelines.pairs.fitting import CrossFit

FOLDS = 3


def train(data: Path, out: Path) -> dict[str, float]:
    corpus = Corpus(data, AddressFinder(out))
    folds = corpus.folds(lambda example: crc32(example.item.page.url.encode()) % FOLDS, FOLDS)
    CrossFit(folds, corpus.lexicon).pairer().save(out)
    return {
        "labelled_pages": sum(example.truth is not None for example in corpus.examples),
        "augmented_pages": sum(example.augmented for fold in folds for example in fold),
    }
