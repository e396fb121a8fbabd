"""Scores how likely two listings are to be one place."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from pipelines.learning.trees import Trees
from pipelines.matching.features import PairFeatures, Vocabulary
from pipelines.matching.listing import Listing
from pipelines.matching.names import parse_name
from pipelines.model_files import load_model

MODEL = "matching"
#: A name is unlikely to be borne by two shops in one county if its pieces' rarities add up to the first,
#: and one reaches the second. Names of dishes, such as 東山鴨頭, are long but have no rare piece.
DISTINCTIVE, RARE_PIECE = 1.5, 0.85


class Matcher:
    #: From this score up, two places that stay apart are worth a reviewer's look.
    review_threshold = 0.25

    def __init__(self, models: Path | None = None) -> None:
        model = load_model(models, MODEL)
        pieces = model.header["pieces"].split()
        rarities, localities = (
            dict(zip(pieces, row, strict=True)) for row in model.arrays["pieces"].tolist()
        )
        self._features = PairFeatures(Vocabulary(rarities, localities, model.header["brands"]))
        # Each new shop in a mall has its neighbours compared with each other again.
        self._row_of = lru_cache(maxsize=1 << 12)(self._features)
        #: The score from which two listings are one place.
        self.threshold: float = model.header["threshold"]
        self._trees = Trees.from_arrays(model.arrays, "trees")

    def score(self, pairs: Sequence[tuple[Listing, Listing]]) -> list[float]:
        scores = [_ceiling(first, second) for first, second in pairs]
        if open_pairs := [at for at, pair in enumerate(pairs) if scores[at] and not _are_twins(*pair)]:
            # A pair that can only go to review is judged as if one page had slipped on the district.
            judged = [pairs[at] if scores[at] == 1 else _at_one_door(*pairs[at]) for at in open_pairs]
            rows = np.array([self._row_of(*pair) for pair in judged], np.float32)
            for at, probability in zip(open_pairs, self._trees.probabilities(rows).tolist(), strict=True):
                scores[at] = min(scores[at], probability)
        return scores

    def names_one_shop(self, first: Listing, second: Listing) -> bool:
        """Whether namesakes at two addresses could hardly be two branches, or two unrelated shops."""
        one, other = (self._features.profiles(listing.name, ())[0] for listing in (first, second))
        if one.brand or (one.branch and other.branch):
            return bool(one.branch) and one.branch == other.branch
        is_distinctive = one.weight >= DISTINCTIVE and self._features.rarest(one) >= RARE_PIECE
        return is_distinctive or first.address.district == second.address.district


def _ceiling(first: Listing, second: Listing) -> float:
    """Road names recur in every town, so a match across a border needs a phone, or else a reviewer."""
    one, other = first.address, second.address
    if one.county and other.county and one.county != other.county:
        return 0.0
    is_across_border = one.district and other.district and one.district != other.district
    if not is_across_border or (first.phone and first.phone == second.phone):
        return 1.0
    return Matcher.review_threshold if one.street_door == other.street_door else 0.0


def _at_one_door(first: Listing, second: Listing) -> tuple[Listing, Listing]:
    return first, second._replace(address=second.address._replace(district=first.address.district))


def _are_twins(first: Listing, second: Listing) -> bool:
    """One name at one door needs no model."""
    is_namesake = parse_name(first.name).whole == parse_name(second.name).whole
    return is_namesake and bool(first.address.number) and first.address.door == second.address.door
