"""Trains the name tagger, the pair ranker and the pair verifier."""

from pathlib import Path
from zlib import crc32

from pipelines.addresses.finder import AddressFinder
from pipelines.pairs.anchors import Anchors
from pipelines.pairs.corpus import Corpus
from pipelines.pairs.fitting import CrossFit
from pipelines.pairs.stage import Pairer

FOLDS = 3


def fit_pairer(corpus: Corpus) -> Pairer:
    folds = corpus.folds(lambda example: crc32(example.item.page.url.encode()) % FOLDS, FOLDS)
    return CrossFit(folds, corpus.lexicon).pairer()


def draw_anchors(corpus: Corpus, pairer: Pairer) -> Anchors:
    [examples] = corpus.folds(lambda _: 0, 1)
    return Anchors.drawn_from([example.item for example in examples if example.truth], pairer)


def train(data: Path, out: Path) -> dict[str, float]:
    corpus = Corpus(data, AddressFinder(out))
    pairer = fit_pairer(corpus)
    pairer.save(out)
    draw_anchors(corpus, pairer).save(out)
    return {
        "labelled_pages": sum(example.truth is not None for example in corpus.examples),
        "labelled_sentences": sum(len(example.sentences) for example in corpus.examples),
    }
