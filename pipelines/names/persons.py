"""A tagger of people's names, which keeps them out of the seeds."""

import gzip
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from pipelines.names.fitting import MarkedPage, fit_paper_tagger
from pipelines.names.seeds import PersonFilter
from pipelines.names.sheet import Sheet
from pipelines.names.stretches import Stretches
from pipelines.records import Page, Span


def by_person_model(iob2_file: Path) -> PersonFilter:
    tagger = fit_paper_tagger(list(_examples(iob2_file)), context=True)

    def persons(names: list[str]) -> set[str]:
        sheet = Sheet([Page("", name) for name in names], [()] * len(names))
        stretches = Stretches.covering(sheet.token_spans([[(0, len(name))] for name in names]))
        found = tagger.best_names(sheet, stretches)
        return {names[at] for at in np.searchsorted(sheet.offsets, found[:, 0], "right") - 1}

    return persons


def _examples(iob2_file: Path) -> Iterator[MarkedPage]:
    """Each sentence, then each of its entities alone, since a seed comes with no context."""
    with gzip.open(iob2_file, "rt", encoding="utf-8") as file:
        for is_token, lines in groupby(file, key=lambda line: line[0].isdigit()):
            if is_token:
                text, entities = _sentence([line.split("\t")[1:3] for line in lines])
                yield _marked(text, [(start, end) for kind, start, end in entities if kind == "PER"])
                for kind, start, end in entities:
                    yield _marked(text[start:end], [(0, end - start)] if kind == "PER" else [])


def _sentence(tokens: list[list[str]]) -> tuple[str, list[tuple[str, int, int]]]:
    text = ""
    entities: list[tuple[str, int, int]] = []
    for word, tag in tokens:
        if tag != "O":
            start = entities.pop()[1] if tag.startswith("I") and entities else len(text)
            entities.append((tag[2:], start, len(text) + len(word)))
        text += word
    return text, entities


def _marked(text: str, names: list[Span]) -> MarkedPage:
    return MarkedPage(Page("", text), [], [(0, len(text))], names)
