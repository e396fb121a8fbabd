"""Joins the model-made labels to the text they describe, which is not ours to ship.

A label is `[offset, digest, label]`. The digest finds its sentence; the offset only tells repeats apart.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import orjson

from pipelines.pages.sentences import digest
from pipelines.records import Page
from pipelines.timeslots.cues import Cue
from pipelines.timeslots.languages import chinese

#: A cue's label keeps the digest of this many characters.
CUE_TEXT = 8

Found = TypeVar("Found")


def rows_about(path: Path, documents: dict[str, Found]) -> Iterator[tuple[dict[str, Any], Found]]:
    for row in map(orjson.loads, path.read_bytes().splitlines()):
        if row["document"] in documents:
            yield row, documents[row["document"]]


def attach(
    labels: list[tuple[int, str, str]], offsets: Sequence[int], texts: Sequence[str]
) -> dict[int, str]:
    """Each label, under the position of the text it describes."""
    digests, attached = [digest(text) for text in texts], {}
    for offset, wanted, label in labels:
        if matches := [(abs(offsets[i] - offset), i) for i, found in enumerate(digests) if found == wanted]:
            attached[min(matches)[1]] = label
    return attached


def attach_cues(labels: list[tuple[int, str, str]], page: Page) -> dict[Cue, str]:
    cues = chinese().cues.find(page.text)
    texts = [page.text[cue.start : cue.start + CUE_TEXT] for cue in cues]
    attached = attach(labels, [cue.start for cue in cues], texts)
    return {cues[index]: label for index, label in attached.items()}
