"""Trains the matcher on model-labelled pairs, rewritten registry rows and reviewers' decisions."""

import csv
import random
from collections import Counter
from collections.abc import Iterable
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import KFold

from pipelines.addresses.finder import AddressFinder
from pipelines.learning.trees import Trees
from pipelines.learning.trees_training import Rows, fit_trees
from pipelines.matching.features import RARE, PairFeatures, Vocabulary, brand_table
from pipelines.matching.labels import (
    SAMPLED,
    TRAINING_LABELS,
    LabelledPair,
    fellow_tenants,
    is_held_out,
    listing_of,
    read_labels,
    read_page_labels,
    read_registry,
)
from pipelines.matching.matcher import MODEL
from pipelines.matching.names import grams, parse_name
from pipelines.matching.variants import Variants
from pipelines.model_files import save_model
from pipelines.taiwan.trade_words import CHAIN_NAMES

#: A piece of a name enters the model only if this many businesses share it, so no one name does.
FEWEST_HOLDERS = 6
#: Shops are named after their street too, so a piece that names a branch half the time only says where.
BRANCH_WEIGHT = 2
VARIANTS, VARIANT_WEIGHT = 30_000, 0.08
#: The threshold is the lowest that reaches this on held-out labelled pairs, and never under a half.
PRECISION = 0.988
FEWEST_TO_TUNE, UNTUNED_THRESHOLD = 500, 0.8


def train(data: Path, out: Path, reviewed: Iterable[LabelledPair] = ()) -> dict[str, float]:
    registry, finder = read_registry(data), AddressFinder(out)
    vocabulary = _vocabulary(data, registry)
    features = PairFeatures(vocabulary)
    labelled = [pair for pair in read_labels(TRAINING_LABELS, registry, finder) if pair.same is not None]
    labelled += [*read_page_labels(finder), *reviewed]
    pairs = [*labelled, *_unlabelled(registry, finder)]

    rows = np.array([features(pair.first, pair.second) for pair in pairs], np.float32)
    same = np.array([pair.same for pair in pairs])
    weights = np.where(np.arange(len(pairs)) < len(labelled), 1.0, VARIANT_WEIGHT)
    figures = _held_out_figures(rows, same, weights, np.flatnonzero([pair.kind in SAMPLED for pair in pairs]))
    rarities, localities, brands = vocabulary
    save_model(
        out,
        MODEL,
        {"pieces": " ".join(rarities), "brands": brands, "threshold": figures["threshold"]},
        pieces=np.array([list(rarities.values()), list(localities.values())], np.float16),
        **_fit(rows, same, weights).to_arrays("trees"),
    )
    return {"labelled pairs": len(labelled), **figures}


def _unlabelled(registry: list[dict[str, str]], finder: AddressFinder) -> list[LabelledPair]:
    """Pairs whose answer follows from how they were made."""
    chance = random.Random(0)
    sample = (listing_of(row, finder) for row in chance.sample(registry, min(len(registry), 50_000)))
    numbered = [one for one in sample if one and one.address.number]
    pairs = [*Variants(numbered, chance).pairs(VARIANTS), *fellow_tenants(registry, finder, chance)]
    return [pair for pair in pairs if not is_held_out(pair.first.address)]


def _vocabulary(data: Path, registry: list[dict[str, str]]) -> Vocabulary:
    """Counted over distinct businesses, so that a chain's branches count once."""
    names = [parse_name(row["name"]) for row in registry]
    businesses = {name.stem + name.whole[-2:]: name.whole for name in names if not name.branch}
    holders = Counter(piece for whole in businesses.values() for piece in {*grams(whole), *whole})
    as_branch = Counter(
        piece
        for _, branch in {(name.core, name.branch) for name in names if name.branch}
        for piece in grams(branch)
    )
    pieces = sorted(
        piece for piece in holders | as_branch if holders[piece] + as_branch[piece] >= FEWEST_HOLDERS
    )
    scale = log(max(len(businesses) / FEWEST_HOLDERS, 2))
    rarities, localities = {}, {}
    for piece in filter(str.isalnum, pieces):
        count = holders[piece] + as_branch[piece]
        rarities[piece] = float(np.float16(min(log(max(len(businesses) / count, 1)) / scale, RARE)))
        localities[piece] = float(np.float16(min(BRANCH_WEIGHT * as_branch[piece] / count, 1)))
    return Vocabulary(rarities, localities, _brands(data))


def _brands(data: Path) -> dict[str, str]:
    with (data / "registry" / "wordlists" / "brands_tw.tsv").open(encoding="utf-8", newline="") as file:
        listed = [(row["name"], row["name_en"]) for row in csv.DictReader(file, delimiter="\t")]
    return brand_table([*(names.split("|") for names in CHAIN_NAMES), *listed])


def _fit(rows: NDArray[np.float32], same: NDArray[np.bool_], weights: NDArray[np.float64]) -> Trees:
    return fit_trees(
        [Rows(rows, same, weights)],
        max_depth=6,
        max_iter=250,
        learning_rate=0.06,
        l2_regularization=2,
        max_features=0.3,
    )


def _held_out_figures(
    rows: NDArray[np.float32],
    same: NDArray[np.bool_],
    weights: NDArray[np.float64],
    sampled: NDArray[np.intp],
) -> dict[str, float]:
    """The threshold, with the precision and recall that it gives the `sampled` pairs in cross-validation."""
    if len(sampled) < FEWEST_TO_TUNE:
        return {"threshold": UNTUNED_THRESHOLD}
    scores = np.zeros(len(sampled))
    for _, fold in KFold(5, shuffle=True, random_state=0).split(sampled):
        kept = np.delete(np.arange(len(rows)), sampled[fold])
        scores[fold] = _fit(rows[kept], same[kept], weights[kept]).probabilities(rows[sampled[fold]])
    precisions, recalls, thresholds = precision_recall_curve(same[sampled], scores)
    best = int(np.argmax((precisions[:-1] >= PRECISION) & (thresholds >= 0.5)) or len(thresholds) - 1)
    return {
        "threshold": float(thresholds[best]),
        "precision": float(precisions[best]),
        "recall": float(recalls[best]),
    }
