"""Pairs each address on a page with its name: tag, rank, choose, verify."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pipelines.addresses.records import AddressMatch
from pipelines.learning.trees import Trees
from pipelines.model_files import load_model, save_model
from pipelines.names.characters import tidy_name
from pipelines.names.tagger import NameTagger
from pipelines.pairs.candidates import AddressedPage, sheet_of, stretches_to_tag
from pipelines.pairs.choices import Choice, choose
from pipelines.pairs.rivalry import verifier_features
from pipelines.pairs.sections import assign_sections
from pipelines.pairs.shortlist import shortlist
from pipelines.pairs.table import PairTable
from pipelines.records import Page, Pair, PairedPage, Span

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
        self._written = table.candidates.written
        self._first_seen = seen.owners.searchsorted(np.arange(len(self._written) + 1)).tolist()
        shift = np.array(table.sheet.offsets)[table.candidates.pages[seen.owners]]
        self._seen = np.stack([seen.starts - shift, seen.ends - shift], axis=1)

    def pages(self, choices: list[Choice]) -> list[PairedPage]:
        by_door: dict[int, list[Choice | None]] = defaultdict(list)
        for found in choices:
            by_door[found.name.door].append(found)
        paired, door, starts = [], 0, self._table.statements.starts.tolist()
        for item, offset in zip(self._table.batch, self._table.sheet.offsets, strict=True):
            page, pairs, stated_at = item.page, [], []
            for statements, fullest in item.groups:
                for choice in by_door.get(door) or [None]:
                    pair, start = Pair(statements, fullest, None, [], 0.0, [], (0, 0)), fullest.start
                    if choice:
                        self._name(pair, choice)
                        start = starts[choice.name.statement] - offset
                    pairs.append(pair)
                    stated_at.append(_visible_statement(page, statements, start))
                door += 1
            assign_sections(page, pairs, stated_at)
            paired.append(PairedPage(page, pairs))
        return paired

    def _name(self, pair: Pair, choice: Choice) -> None:
        text, names, spans = self._table.sheet.text, [], []
        pair.confidence = choice.confidence
        for option in (choice.name, *choice.aliases):
            start, end = self._written[option.candidate].tolist()
            if option is choice.name and "\ufffd" in text[start - 1 : end + 1]:
                pair.confidence = min(pair.confidence, DAMAGED_NAME)
            names.append(tidy_name(text[start:end]))
            first, end = self._first_seen[option.candidate : option.candidate + 2]
            spans += self._seen[first:end].tolist()
        pair.name, *pair.aliases = names
        pair.name_spans = _merged(spans)


def _visible_statement(page: Page, statements: list[AddressMatch], start: int) -> Span:
    """The statement at `start`, unless that is in JSON-LD and the page also shows one."""
    if start < page.body_end or statements[0].start >= page.body_end:
        for match in statements:
            if match.start == start:
                return match.start, match.end
    return statements[0].start, statements[0].end


def _merged(spans: list[list[int]]) -> list[Span]:
    merged: list[Span] = []
    reach = 0
    for start, end in sorted(spans):
        if end > reach:
            merged.append((merged.pop()[0] if start < reach else start, end))
            reach = end
    return merged
