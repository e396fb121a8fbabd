"""Fits the tagger to pages whose names are marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipelines.learning.chain import Indices, Integers, bounds_of
from pipelines.learning.chain_refining import refine
from pipelines.learning.chain_training import fit_crfsuite, to_chain
from pipelines.names.features import BUCKETS, NEIGHBOUR_COLUMNS, PAPER_COLUMNS, token_features
from pipelines.names.lexicon import LEXICON_SIZE, Lexicon
from pipelines.names.lexicon_training import with_context_lists
from pipelines.names.sheet import Sheet
from pipelines.names.stretches import Stretches
from pipelines.names.tagger import OUTSIDE, TAGS, NameTagger, tags_of_spans
from pipelines.records import Page, Span

PAGES_AT_ONCE = 1000
CRFSUITE_PAGES = 500
FEWEST_SIGHTINGS = 3
#: Added to each step from outside a name. Labels miss some names, which leaves a fitted tagger too shy.
EAGERNESS = (-0.2, 0.7, 0.0, 0.7)


class MarkedPage(NamedTuple):
    """Within `labelled`, the names are `names` and nothing else. The rest of the page is only context."""

    page: Page
    addresses: list[Span]
    labelled: list[Span]
    names: list[Span]


class MarkedSheet(NamedTuple):
    sheet: Sheet
    stretches: Stretches
    names: Integers

    def context(self) -> tuple[Integers, Indices, Integers]:
        return self.sheet.tokens.words, self.stretches.tokens, self.names


def find_names(text: str, names: Iterable[str]) -> list[Span]:
    """Where the names stand, however spaced or wrapped: the longest first, and never one inside another."""
    spans, taken = [], bytearray(len(text))
    for name in sorted({"".join(name.split()) for name in names} - {""}, key=lambda name: (-len(name), name)):
        letters = r"\s?".join(
            re.escape(letter).replace("台", "[台臺]") for letter in name.replace("臺", "台")
        )
        opening, closing = ("(?<![a-z])" * name[0].isascii(), "(?![a-z])" * name[-1].isascii())
        for found in re.finditer(opening + letters + closing, text, re.IGNORECASE):
            start, end = found.span()
            if 1 not in taken[start:end]:
                taken[start:end] = b"\1" * (end - start)
                spans.append((start, end))
    return sorted(spans)


def marked_sheets(pages: Sequence[MarkedPage]) -> Iterator[MarkedSheet]:
    for first in range(0, len(pages), PAGES_AT_ONCE):
        batch = pages[first : first + PAGES_AT_ONCE]
        sheet = Sheet([marked.page for marked in batch], [marked.addresses for marked in batch])
        stretches = Stretches.covering(sheet.token_spans([marked.labelled for marked in batch]))
        yield MarkedSheet(sheet, stretches, sheet.token_spans([marked.names for marked in batch]))


def fit_tagger(pages: Sequence[MarkedPage], lexicon: Lexicon) -> NameTagger:
    """CRFsuite learns the transitions and first weights from a sample; AdaGrad goes on over all the pages."""
    sheets = list(marked_sheets(pages))
    lexicon = with_context_lists(lexicon, map(MarkedSheet.context, sheets))
    sample = _encode(list(marked_sheets(pages[:: max(len(pages) // CRFSUITE_PAGES, 1)])), lexicon)
    chain = to_chain(fit_crfsuite(*sample, c1=0.5, c2=3, max_iterations=30), BUCKETS, len(TAGS))
    chain = refine(chain, *_encode(sheets, lexicon), epochs=6)
    chain.transitions[OUTSIDE] += EAGERNESS
    return NameTagger(lexicon, chain)


def fit_paper_tagger(pages: Sequence[MarkedPage], context: bool = False) -> NameTagger:
    """CRFsuite over the paper's features alone or, with `context`, also the neighbouring tokens."""
    sheets = list(marked_sheets(pages))
    lexicon = with_context_lists(np.zeros(LEXICON_SIZE, np.uint16), map(MarkedSheet.context, sheets))
    features, tags, bounds = _encode(sheets, lexicon)
    features = features[:, np.r_[:PAPER_COLUMNS, NEIGHBOUR_COLUMNS] if context else np.r_[:PAPER_COLUMNS]]
    crf = fit_crfsuite(features, tags, bounds, c2=0.3, max_iterations=80)
    return NameTagger(lexicon, to_chain(crf, BUCKETS, len(TAGS)))


def adapt_tagger(tagger: NameTagger, pages: Sequence[MarkedPage]) -> NameTagger:
    encoded = _encode(list(marked_sheets(pages)), tagger.lexicon)
    return NameTagger(tagger.lexicon, refine(tagger.chain, *encoded, epochs=4, rate=0.03))


def _encode(sheets: Sequence[MarkedSheet], lexicon: Lexicon) -> tuple[Integers, Integers, Integers]:
    by_sheet = (np.hstack(list(token_features(s.sheet, lexicon, s.stretches))) for s in sheets)
    features = np.concatenate(list(map(np.ascontiguousarray, by_sheet)))  # Training reads by row.
    # A rare feature teaches little, and would let the text be read back out of the model.
    features[(np.bincount(features.ravel()) < FEWEST_SIGHTINGS)[features]] = 0
    tags = np.concatenate([tags_of_spans(*marked) for marked in sheets])
    bounds = bounds_of([size for marked in sheets for size in np.diff(marked.stretches.bounds).tolist()])
    return features, tags, bounds
