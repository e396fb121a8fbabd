"""Feature rows of varied pages, on which adapted trees must keep their answers. They hold no text."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipelines.model_files import load_model, save_model
from pipelines.pairs.candidates import AddressedPage
from pipelines.pairs.rivalry import verifier_features
from pipelines.pairs.shortlist import shortlist
from pipelines.pairs.stage import Pairer, tabulate

PAGES, ROWS = 1500, 4000


class Anchors(NamedTuple):
    ranker: NDArray[np.float32]
    verifier: NDArray[np.float32]

    @classmethod
    def drawn_from(cls, pages: Sequence[AddressedPage], pairer: Pairer) -> Self:
        chance = random.Random(0)
        table = tabulate(pairer.tagger, chance.sample(pages, min(len(pages), PAGES)))
        options = shortlist(table, pairer.ranker.probabilities(table.features))
        # Half of the ranker's rows are plausible ones, as those are what a slip would change.
        plausible = [option.row for option in options]
        rows = chance.choices(plausible, k=ROWS // 2) + chance.choices(
            range(len(table.features)), k=ROWS // 2
        )
        shortlisted = chance.sample(range(len(options)), min(len(options), ROWS))
        return cls(table.features[rows], verifier_features(table, options)[shortlisted])

    @classmethod
    def load(cls, models: Path | None) -> Self:
        return cls(**{name: rows.T for name, rows in load_model(models, "pair_anchors").arrays.items()})

    def save(self, folder: Path) -> None:
        # By column they compress far better.
        save_model(folder, "pair_anchors", {}, ranker=self.ranker.T.copy(), verifier=self.verifier.T.copy())
