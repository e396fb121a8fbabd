"""What every source has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from crawler.areas import Area
from crawler.failures import FetchError
from pipelines.errors import KaimuError
from pipelines.taiwan.queries import PHRASES
from store.frontier import Link
from store.urls import clean_url, site_of_url

Recency = Literal["week", "month", "year"]


class Answer(NamedTuple):
    """A listing as fetched. Header names are in lower case."""

    url: str
    body: bytes
    headers: Mapping[str, str] = {}


@dataclass(slots=True)
class Listing:
    """What a source keeps of an answer: URLs, and never a title or a snippet."""

    pages: list[Link] = field(default_factory=list)
    #: Other listings to read, such as the sitemaps in an index.
    listings: list[Link] = field(default_factory=list)
    #: More of the same, worth reading only if this held something new.
    next_page: str | None = None
    #: How many links were left out for being no http or https URLs.
    unusable: int = 0
    #: The seconds for which the source wants no further request.
    wait: float = 0

    @classmethod
    def of(cls, links: Iterable[tuple[str, datetime | None]], base: str | None = None) -> "Listing":
        cleaned = [(clean_url(link, base), changed_at) for link, changed_at in links]
        pages = [Link(url, changed_at) for url, changed_at in cleaned if url]
        return cls(pages, unusable=len(cleaned) - len(pages))


class Source(ABC):
    """Turns an answer into URLs. The frontier fetches it at `url` once a run, unless it is searched."""

    #: The most answers to read in a row, each linked from the one before.
    max_pages: int

    def __init__(self, name: str, url: str, *, named: bool = True) -> None:
        if not (cleaned := clean_url(url)):
            raise KaimuError("a feed or site needs an http or https URL with no user name or password in it")
        self.name = name
        self.url = cleaned
        self.site = site_of_url(cleaned)
        #: Only what the operator named may be at a private address.
        self.trusted_site = self.site if named else None

    @abstractmethod
    def read(self, answer: Answer) -> Listing:
        """Raises a FetchError if the answer is not what this source gives."""


class SearchSource(Source):
    """A source that takes queries. Each costs quota at `site`."""

    #: An API searches the whole web, and is called outside robots.txt.
    is_api = True
    phrases: Mapping[str, float] = PHRASES
    headers: Mapping[str, str] = {}

    def query(self, area: Area, phrase: str) -> str:
        return f"{area} {phrase}"

    @abstractmethod
    def search_url(self, query: str, recency: Recency | None) -> str:
        """The first page of results, limited to recent ones if the source can do that."""

    def explain(self, error: FetchError) -> str:
        return str(error)
