"""The records that pass between stages. Every span is a pair of offsets into `Page.text`."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any, Literal, NamedTuple

from pipelines.addresses.records import Address, AddressMatch

Span = tuple[int, int]
EventKind = Literal["opened", "closed", "moved"]
DatePrecision = Literal["day", "month", "year"]
GeoPrecision = Literal["house", "interpolated", "road", "district"]
TimeSlot = Literal["morning", "daytime", "evening", "night"]


@dataclass(frozen=True, slots=True)
class RawPage:
    """A page as fetched. Any content type but text/plain is read as HTML."""

    url: str
    body: bytes
    content_type: str | None = None


class LabelledField(NamedTuple):
    """A line such as `電話：02-1234`, a table row or a definition. The label stands at `start`."""

    #: A key of `pipelines.taiwan.field_labels.FIELD_LABELS`.
    kind: str
    start: int
    value: Span


@dataclass(slots=True)
class Page:
    url: str
    #: The title on the first line, then one line for each block. Full-width letters, digits and
    #: punctuation stay as the page wrote them.
    text: str
    title: str = ""
    site_name: str | None = None
    published: date | None = None
    #: The clock time of publication in Taiwan, where the page gives one.
    published_time: time | None = None
    #: Each heading's span and level (1-6).
    headings: list[tuple[int, int, int]] = field(default_factory=list)
    fields: list[LabelledField] = field(default_factory=list)
    #: Where each <footer>, <nav> and <aside> lies.
    furniture: list[Span] = field(default_factory=list)
    #: Map links, map embeds and tel: links, each with the offset at which it stands.
    links: list[tuple[int, str]] = field(default_factory=list)
    #: The start and end, in turn, of the text of each link to a page.
    link_edges: Sequence[int] = ()
    #: The feeds that the page advertises, as written.
    feeds: list[str] = field(default_factory=list)
    #: Every JSON-LD object that has an address, with the line `name<TAB>address` added to `text` for it.
    json_ld: list[tuple[Span, dict[str, Any]]] = field(default_factory=list)

    @property
    def body_end(self) -> int:
        """Where the shown text ends, and the lines added for JSON-LD begin."""
        return self.json_ld[0][0][0] if self.json_ld else len(self.text)

    def link_at(self, offset: int) -> Span | None:
        """The text of the link to a page that `offset` lies in. A card's link spans several lines."""
        passed = bisect_right(self.link_edges, offset)
        return (self.link_edges[passed - 1], self.link_edges[passed]) if passed % 2 else None


@dataclass(slots=True)
class Pair:
    """One distinct address on a page, with the likeliest name for it."""

    #: Each time the page states the address, in order; the fullest statement is `address`.
    statements: list[AddressMatch]
    address: AddressMatch
    name: str | None
    aliases: list[str]
    confidence: float
    #: Everywhere the name or an alias stands.
    name_spans: list[Span]
    #: The part of the page that is about this place: all of it, or one entry of a list.
    section: Span

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases] if self.name else []


@dataclass(slots=True)
class PairedPage:
    """What the stages after pairing read. Each answers with one result for each pair."""

    page: Page
    pairs: list[Pair]


@dataclass(frozen=True, slots=True)
class Event:
    kind: EventKind
    confidence: float
    sentence: str
    #: ISO, as precise as known: 2026, 2026-10 or 2026-10-05.
    date: str | None = None
    date_precision: DatePrecision | None = None
    #: The event was still ahead when the page was written.
    planned: bool = False
    former_address: str | None = None
    cause: str | None = None


class Position(NamedTuple):
    lat: float
    lon: float
    precision: GeoPrecision
    source: Literal["page", "address_points", "road_model"]


class Attributes(NamedTuple):
    phone: str | None = None
    opening_hours: str | None = None
    brand: str | None = None
    branch: str | None = None
    website: str | None = None
    category: str | None = None


NO_ATTRIBUTES = Attributes()


@dataclass(slots=True)
class Mention:
    """What one page says of one place. Its confidence comes from that page alone."""

    url: str
    name: str | None
    address: Address
    address_text: str
    confidence: float
    verified: bool
    excerpt: str
    aliases: tuple[str, ...] = ()
    published: date | None = None
    #: A 64-bit SimHash of the text about the place. Reposts of one text differ in few bits.
    fingerprint: int = 0
    event: Event | None = None
    position: Position | None = None
    attributes: Attributes = NO_ATTRIBUTES
    #: The times of day at which the writer was there.
    visit_slots: tuple[TimeSlot, ...] = ()


@dataclass(slots=True)
class MinedPage:
    """Every mention on a page, unverified and unnamed ones too, or the reason it was refused."""

    url: str
    mentions: list[Mention] = field(default_factory=list)
    published: date | None = None
    feeds: list[str] = field(default_factory=list)
    refusal: str | None = None
