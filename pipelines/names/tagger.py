"""The CRF name tagger."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled
from pipelines.learning.chain import Chain, Integers, Probabilities, Scores
from pipelines.model_files import load_model, save_model
from pipelines.names.features import token_features
from pipelines.names.lexicon import Lexicon
from pipelines.names.sheet import Sheet
from pipelines.names.stretches import Stretches

# A name of one token is a lone END.
OUTSIDE, BEGIN, INSIDE, END = TAGS = range(4)
LONGEST_NAME = 32  # tokens
FAINTEST = 0.015


class NameSpans(NamedTuple):
    """Offsets into the sheet's text, in order of start, and the chance that each is exactly a name."""

    starts: Integers
    ends: Integers
    chances: Probabilities


@dataclass(frozen=True, slots=True)
class NameTagger:
    lexicon: Lexicon
    chain: Chain

    @classmethod
    def load(cls, models: Path | None) -> Self:
        arrays = load_model(models, "names").arrays
        return cls(arrays["lexicon"], Chain.from_arrays(arrays, "chain"))

    def save(self, folder: Path) -> None:
        save_model(folder, "names", {}, lexicon=self.lexicon, **self.chain.to_arrays("chain"))

    def scores(self, sheet: Sheet, stretches: Stretches) -> Scores:
        return self.chain.scores_of_blocks(
            token_features(sheet, self.lexicon, stretches), len(stretches.tokens)
        )

    def possible_names(self, sheet: Sheet, stretches: Stretches) -> NameSpans:
        """Every span with a fair chance of being a name. They may overlap."""
        lattice = self.chain.lattice(self.scores(sheet, stretches), stretches.bounds)
        steps = np.exp(self.chain.transitions, dtype=np.float64)
        found = _likely_spans(*lattice, steps, stretches.bounds)
        first, last = stretches.tokens[found[:, :2].astype(np.int32)].T
        return NameSpans(sheet.tokens.starts[first], sheet.tokens.starts[last + 1], found[:, 2])

    def best_names(self, sheet: Sheet, stretches: Stretches) -> Integers:
        """The names of the likeliest tagging, as rows of start and end in the sheet's text."""
        tags = self.chain.best_tags(self.scores(sheet, stretches), stretches.bounds)
        return spans_of_tags(sheet, stretches, tags)


def spans_of_tags(sheet: Sheet, stretches: Stretches, tags: Integers) -> Integers:
    continues = np.append(False, (tags[:-1] == BEGIN) | (tags[:-1] == INSIDE)) & (tags > BEGIN)
    continues[stretches.bounds[:-1]] = False
    named = tags != OUTSIDE
    first, last = named & ~continues, named & ~np.append(continues[1:], False)
    starts = sheet.tokens.starts
    return np.stack([starts[stretches.tokens[first]], starts[stretches.tokens[last] + 1]], axis=1)


def tags_of_spans(sheet: Sheet, stretches: Stretches, names: Integers) -> Integers:
    """`names` are token spans that do not overlap."""
    tags = np.zeros(len(sheet.tokens.words), np.int32)
    for first, end in names.tolist():
        if first < end:
            tags[first:end] = INSIDE
            tags[first], tags[end - 1] = BEGIN, END
    return tags[stretches.tokens]


@compiled
def _likely_spans(
    forward: Probabilities,
    backward: Probabilities,
    potentials: Probabilities,
    steps: Probabilities,
    bounds: Integers,
) -> NDArray[np.float64]:
    found, count = np.empty((len(forward), 3)), 0
    for sequence in range(len(bounds) - 1):
        for first in range(bounds[sequence], bounds[sequence + 1]):
            path, before = forward[first, BEGIN], BEGIN
            closed = forward[first, END]
            if first > bounds[sequence]:
                lone = (
                    forward[first - 1, OUTSIDE] * steps[OUTSIDE, END]
                    + forward[first - 1, END] * steps[END, END]
                )
                closed = lone * potentials[first, END]
            for last in range(first, min(first + LONGEST_NAME, bounds[sequence + 1])):
                if last > first:
                    if path * backward[last - 1, before] < FAINTEST:
                        break
                    closed = path * steps[before, END] * potentials[last, END]
                    path, before = path * steps[before, INSIDE] * potentials[last, INSIDE], INSIDE
                chance = closed * backward[last, END]
                if chance >= FAINTEST and count < len(found):
                    found[count, 0], found[count, 1], found[count, 2] = first, last, chance
                    count += 1
    return found[:count]
