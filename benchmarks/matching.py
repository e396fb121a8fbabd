"""Scores the matcher on model-labelled hard pairs from districts that it was not trained on.

python -m benchmarks.matching --data ../shared [--errors]
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from pipelines.addresses.finder import AddressFinder
from pipelines.matching.labels import SAMPLED, fellow_tenants, is_held_out, read_labels, read_registry
from pipelines.matching.matcher import Matcher

LABELS = Path(__file__).parent / "labels" / "matching.jsonl"


def share(hits: NDArray[np.bool_]) -> str:
    if not len(hits):
        return "-"
    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return f"{hits.mean():.3f} ({low:.3f}-{high:.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()

    registry, finder = read_registry(options.data), AddressFinder(options.models)
    pairs = read_labels(LABELS, registry, finder)
    matcher = Matcher(options.models)
    matcher.score([pairs[0][:2]])
    started = time.process_time()
    scores = np.array(matcher.score([pair[:2] for pair in pairs]))
    microseconds = (time.process_time() - started) * 1e6 / len(pairs)
    matched, kinds = scores >= matcher.threshold, np.array([pair.kind for pair in pairs])
    decided, same = np.array([[pair.same is not None, bool(pair.same)] for pair in pairs]).T

    print("| pairs | count | same | precision | recall |\n|---|--:|--:|---|---|")
    subsets = {description: decided & (kinds == kind) for kind, description in SAMPLED.items()}
    subsets |= {"all": decided, "all, with undecidable pairs counted as different": np.ones(len(pairs), bool)}
    for description, chosen in subsets.items():
        figures = share(same[chosen & matched]), share(matched[chosen & same])
        print(f"| {description} | {chosen.sum()} | {(chosen & same).sum()} | {' | '.join(figures)} |")
    reviewed = share(scores[same] >= matcher.review_threshold)
    print(f"\nMatched or offered for review: {reviewed}. {microseconds:.0f} µs a pair.")
    tenants = [
        pair[:2]
        for pair in fellow_tenants(registry, finder, random.Random(1))
        if is_held_out(pair.first.address)
    ]
    merged = share(np.array(matcher.score(tenants)) >= matcher.threshold)
    print(f"Of {len(tenants)} pairs of shops in one mall or market, matched: {merged}.")
    for index in np.flatnonzero(decided & (matched != same)) if options.errors else ():
        first, second, is_same, _ = pairs[index]
        print(
            is_same, f"{scores[index]:.2f}", first.name, first.address, second.name, second.address, sep="\t"
        )


if __name__ == "__main__":
    main()
