"""Pairs each address on a page with its name: tag, rank, choose, verify."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pipelines.learning.trees import Trees
from pipelines.model_files import load_model, save_model
from pipelines.names.characters import tidy_name
from pipelines.names.tagger import NameTagger
from pipelines.pairs.candidates import AddressedPage, sheet_of, stretches_to_tag
from pipelines.pairs.choices import Choice, choose
from pipelines.pairs.rivalry import verifier_features
from pipelines.pairs.sections import assign_sections
from pipelines.pairs.shortlist import Option, shortlist
from pipelines.pairs.table import PairTable
from pipelines.records import Pair, PairedPage, Span

#: The most that a name is trusted when a character of it, or beside it, could not be decoded.
DAMAGED_NAME = 0.4


def tabulate(tagger: NameTagger, batch: Sequence[AddressedPage]) -> PairTable:
    sheet = sheet_of(batch)
    return PairTable(
        sheet, batch, tagger.possible_names(sheet, stretches_to_tag(sheet, batch)), tagger.lexicon
    )


def choose_names(table: PairTable, ranker: Trees, verifier: Trees) -> list[Choice]:
    if not (options := shortlist(table, ranker.probabilities(table.features))):
        return []
    return choose(options, verifier.probabilities(verifier_features(table, options)).tolist())


@dataclass(frozen=True, slots=True)
class Pairer:
    tagger: NameTagger
    ranker: Trees
    verifier: Trees

    @classmethod
    def load(cls, models: Path | None) -> Self:
        arrays = load_model(models, "pairs").arrays
        ranker, verifier = (Trees.from_arrays(arrays, name) for name in ("ranker", "verifier"))
        return cls(NameTagger.load(models), ranker, verifier)

    def save(self, folder: Path) -> None:
        self.tagger.save(folder)
        save_model(
            folder, "pairs", {}, **self.ranker.to_arrays("ranker"), **self.verifier.to_arrays("verifier")
        )

    def __call__(self, batch: Sequence[AddressedPage]) -> list[PairedPage]:
        """Each page has at least one address."""
        if not batch:
            return []
        table = tabulate(self.tagger, batch)
        return _Assembler(table).pages(choose_names(table, self.ranker, self.verifier))


class _Assembler:
    """Turns choices, which are in the sheet's offsets, back into records of each page."""

    def __init__(self, table: PairTable) -> None:
        self._table, seen = table, table.occurrences
        self._written = table.candidates.written.tolist()
        self._first_seen = seen.owners.searchsorted(np.arange(len(self._written) + 1)).tolist()
        shift = np.array(table.sheet.offsets)[table.candidates.pages[seen.owners]]
        self._seen = list(zip((seen.starts - shift).tolist(), (seen.ends - shift).tolist(), strict=True))

    def pages(self, choices: list[Choice]) -> list[PairedPage]:
        by_door: dict[int, list[Choice | None]] = defaultdict(list)
        for found in choices:
            by_door[found.name.door].append(found)
        paired, door, starts = [], 0, self._table.statements.starts.tolist()
        for (page, groups), offset in zip(self._table.batch, self._table.sheet.offsets, strict=True):
            pairs, stated_at = [], []
            body_end = page.json_ld[0][0][0] if page.json_ld else len(page.text)
            for statements, fullest in groups:
                for choice in by_door.get(door) or [None]:
                    pair = Pair(
                        statements, fullest, None, [], choice.confidence if choice else 0.0, [], (0, 0)
                    )
                    start = starts[choice.name.statement] - offset if choice else fullest.start
                    visible = [match for match in statements if match.start < body_end] or statements
                    statement = next((match for match in visible if match.start == start), visible[0])
                    pairs.append(self._named(pair, choice) if choice else pair)
                    stated_at.append((statement.start, statement.end))
                door += 1
            assign_sections(page, pairs, stated_at)
            paired.append(PairedPage(page, pairs))
        return paired

    def _named(self, pair: Pair, choice: Choice) -> Pair:
        pair.name, *pair.aliases = map(self._spelled, (choice.name, *choice.aliases))
        start, end = self._written[choice.name.candidate]
        if "\ufffd" in self._table.sheet.text[start - 1 : end + 1]:
            pair.confidence = min(pair.confidence, DAMAGED_NAME)
        spans: list[Span] = []
        for option in (choice.name, *choice.aliases):
            spans += self._seen[self._first_seen[option.candidate] : self._first_seen[option.candidate + 1]]
        for start, end in sorted(spans):
            if pair.name_spans and start < pair.name_spans[-1][1]:
                pair.name_spans[-1] = (pair.name_spans[-1][0], max(end, pair.name_spans[-1][1]))
            else:
                pair.name_spans.append((start, end))
        return pair

    def _spelled(self, option: Option) -> str:
        start, end = self._written[option.candidate]
        return tidy_name(self._table.sheet.text[start:end])
