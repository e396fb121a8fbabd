"""Runs every stage over a batch of pages."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from pipelines.addresses.finder import AddressFinder
from pipelines.attributes.stage import AttributeReader
from pipelines.errors import PageRefusedError
from pipelines.events.stage import EventReader
from pipelines.model_files import models_version
from pipelines.pages.reader import decode, read_source
from pipelines.pairs.candidates import AddressedPage
from pipelines.pairs.evidence import excerpt, fingerprint
from pipelines.pairs.stage import Pairer
from pipelines.positions.stage import PositionReader
from pipelines.records import Mention, MinedPage, Page, RawPage
from pipelines.settings import MiningSettings
from pipelines.timeslots.visits import VisitReader

MAX_ADDRESSES = 2_000
#: The stages work on about this much text at a time, which bounds their memory.
CHARACTERS_AT_ONCE = 200_000
# Every address that can be pinned has a 號, which markup or JSON may also write as an escape.
# Apart, the patterns each begin with a literal, and are many times quicker to search for.
DOOR_SIGNS = [
    re.compile(sign)
    for sign in ("號", "号", r"&#[xX]?0*(?:34399|21495|865[fF]|53[fF]7)", r"\\u(?:865[fF]|53[fF]7)")
]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Mining makes many small objects and almost no cycles, so collecting them is a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Miner:
    """Holds the models. Make one for each process."""

    def __init__(self, settings: MiningSettings) -> None:
        self._settings = settings
        self.finder = AddressFinder(settings.models)
        self.pairer = Pairer.load(settings.models)
        self.events = EventReader(settings.models)
        self.positions = PositionReader(settings.models)
        self.attributes = AttributeReader(settings.models)
        self.visits = VisitReader(settings.models)

    @cached_property
    def version(self) -> str:
        return models_version(self._settings.models)

    @_collector_paused()
    def mine(self, batch: Sequence[RawPage]) -> list[MinedPage]:
        """One result for each page, in order. No result depends on the rest of the batch."""
        results = [MinedPage(raw.url) for raw in batch]
        waiting: list[tuple[MinedPage, Page]] = []
        size = 0
        for raw, result in zip(batch, results, strict=True):
            try:
                if page := self.read(raw):
                    waiting.append((result, page))
                    size += len(page.text)
            except PageRefusedError as refusal:
                result.refusal = str(refusal)
            if size >= CHARACTERS_AT_ONCE or result is results[-1]:
                self._fill(waiting)
                waiting, size = [], 0
        return results

    def read(self, raw: RawPage) -> Page | None:
        """The page, unless it cannot have an address."""
        source = decode(raw)
        return read_source(raw, source) if any(sign.search(source) for sign in DOOR_SIGNS) else None

    def with_addresses(self, page: Page) -> AddressedPage | None:
        groups = self.finder.find_grouped(page.text)
        if sum(len(group.statements) for group in groups) > MAX_ADDRESSES:
            raise PageRefusedError(f"more than {MAX_ADDRESSES:,} addresses")
        return AddressedPage(page, groups) if groups else None

    def _fill(self, waiting: Sequence[tuple[MinedPage, Page]]) -> None:
        """Each stage takes all of the pages in turn, so that its code and tables stay in the CPU's caches."""
        results, addressed = [], []
        for result, page in waiting:
            try:
                if item := self.with_addresses(page):
                    result.published, result.feeds = page.published, page.feeds
                    results.append(result)
                    addressed.append(item)
            except PageRefusedError as refusal:
                result.refusal = str(refusal)
        if addressed:
            for result, mentions in zip(results, self._mentions(addressed), strict=True):
                result.mentions = mentions

    def _mentions(self, batch: Sequence[AddressedPage]) -> Iterator[list[Mention]]:
        paired = self.pairer(batch)
        readings = (self.events(paired), self.positions(paired), self.attributes(paired), self.visits(paired))
        for item, events, positions, attributes, visits in zip(paired, *readings, strict=True):
            page = item.page
            yield [
                Mention(
                    url=page.url,
                    name=pair.name,
                    address=pair.address.address,
                    address_text=pair.address.text,
                    confidence=round(pair.confidence, 4),
                    verified=pair.name is not None and pair.confidence >= self._settings.threshold,
                    excerpt=excerpt(page, pair),
                    aliases=tuple(pair.aliases),
                    published=page.published,
                    fingerprint=fingerprint(page, pair),
                    event=events[at],
                    position=positions[at],
                    attributes=attributes[at],
                    visit_slots=visits[at],
                )
                for at, pair in enumerate(item.pairs)
            ]
