"""The paper's extended CRF: a chain over chunks, with edges between the nodes that it is sure of.

A slot that covers several chunks is tagged -B, -M and -E. The extra edges join the chunks that open
slots, so a long object counts once. The paper's form of an edge's potential is lost; here an edge of
weight w multiplies the pair of slots that it joins by exp(STRENGTH * (2w - 1)), which favours what the
training sentences mostly show and discourages what they seldom do.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from pipelines.activities.propagation import Edge, propagate
from pipelines.activities.records import SLOTS, Chunk, Filler, Slot
from pipelines.activities.tagger import Rows, Tagger
from pipelines.learning.chain import Probabilities, bounds_of

OUTSIDE = "O"
STRENGTH = 3.0
MOST_REPEATS = 6


class Thresholds(NamedTuple):
    #: A node is sure of a slot above this marginal.
    alpha: float = 0.9
    #: Two slots go together when they share more than this share of their sentences.
    beta: float = 0.9
    #: One slot has a fixed side of another when it precedes it more often than this, or follows it.
    delta: float = 0.9


@dataclass(frozen=True, slots=True)
class SlotCounts:
    """What the training sentences show of slots, each array indexed as `SLOTS` is."""

    #: The share of sentences that have a slot exactly so many times.
    repeats: Probabilities
    #: Sentences with both slots, as a share of those with either.
    together: Probabilities
    #: The times that the first precedes the second, as a share of sentences with both.
    precedes: Probabilities

    @classmethod
    def count(cls, sentences: Iterable[list[Slot]]) -> Self:
        """Each sentence is given as its slots, in the order in which they stand."""
        listed = list(sentences)
        times = np.array([[slots.count(slot) for slot in SLOTS] for slots in listed])
        places = np.array([[slots.index(s) if s in slots else np.nan for s in SLOTS] for slots in listed])
        present = times > 0
        both = (present[:, :, None] & present[:, None, :]).sum(axis=0)
        either = (present[:, :, None] | present[:, None, :]).sum(axis=0)
        earlier = (places[:, :, None] < places[:, None, :]).sum(axis=0)
        exactly = np.arange(MOST_REPEATS + 1)
        seen = (times[:, :, None] == exactly).mean(axis=0)
        unseen = (times.sum(axis=0) / times.sum())[:, None] ** exactly
        return cls(
            np.where(seen > 0, seen, unseen), both / np.maximum(either, 1), earlier / np.maximum(both, 1)
        )

    def edge_weight(self, first: int, second: int, repeats: int, thresholds: Thresholds) -> float | None:
        """For two nodes in order that are sure of these slots; None where Table 3 has no edge."""
        if first == second:
            return float(self.repeats[first, min(repeats, MOST_REPEATS)])
        occurrence, sequence = float(self.together[first, second]), float(self.precedes[first, second])
        if occurrence <= thresholds.beta:
            return None
        has_sequence_edge = max(sequence, 1 - sequence) > thresholds.delta
        return (occurrence + sequence) / 2 if has_sequence_edge else occurrence


class ExtendedCrf:
    def __init__(self, tagger: Tagger, counts: SlotCounts) -> None:
        self.tagger, self.counts = tagger, counts
        #: For each slot, the tags that open it.
        self.openings = np.array(
            [[tag in (slot, f"{slot}-B") for tag in tagger.tags] for slot in SLOTS], float
        )

    def fill(self, chunks: list[Chunk], rows: Rows, thresholds: Thresholds | None) -> list[Filler]:
        """With no thresholds, this is the plain chain."""
        chain, scores = self.tagger.chain, self.tagger.scores(rows)
        if thresholds:
            marginals = chain.marginals(scores, bounds_of([len(scores)]))
            scores = propagate(chain, scores, list(self.edges(marginals, thresholds)))
        return fillers_of(chunks, self.tagger.decode(scores))

    def edges(self, marginals: Probabilities, thresholds: Thresholds) -> Iterator[Edge]:
        sure = np.argwhere(marginals @ self.openings.T > thresholds.alpha).tolist()
        slots = [slot for _, slot in sure]
        for (node, slot), (later_node, later_slot) in combinations(sure, 2):
            weight = self.counts.edge_weight(slot, later_slot, slots.count(slot), thresholds)
            if weight is not None and node != later_node:
                joined = np.outer(self.openings[slot], self.openings[later_slot])
                yield Edge(node, later_node, 1 + joined * math.expm1(STRENGTH * (2 * weight - 1)))


def tags_of(chunks: list[Chunk], fillers: list[Filler]) -> list[str]:
    """A chunk takes the slot that covers most of it, or that lies within it."""
    tags = [OUTSIDE] * len(chunks)
    for slot, (start, end) in sorted(fillers, key=lambda filler: filler.slot == "activity"):
        covered = [
            index
            for index, chunk in enumerate(chunks)
            if 2 * (min(end, chunk.end) - max(start, chunk.start))
            >= min(chunk.end - chunk.start, 2 * (end - start))
        ]
        marks = ["-B", *["-M"] * (len(covered) - 2), "-E"] if len(covered) > 1 else [""] * len(covered)
        for index, mark in zip(covered, marks, strict=True):
            tags[index] = slot + mark
    return tags


def fillers_of(chunks: list[Chunk], tags: list[str]) -> list[Filler]:
    fillers: list[Filler] = []
    previous = OUTSIDE
    for chunk, tag in zip(chunks, tags, strict=True):
        name, _, mark = tag.partition("-")
        if mark in ("M", "E") and previous in (f"{name}-B", f"{name}-M"):
            fillers[-1] = Filler(fillers[-1].slot, (fillers[-1].span[0], chunk.end))
        else:
            fillers += [Filler(slot, (chunk.start, chunk.end)) for slot in SLOTS if slot == name]
        previous = tag
    return fillers
