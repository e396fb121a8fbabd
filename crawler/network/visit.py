"""What the downloader needs to know of one request, carried with it from hop to hop."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from scrapy import Request
from scrapy.http import Response

from crawler.sources.base import Answer
from store.urls import site_of_url

#: An `api` is one that the operator configured. Its quota paces it, and robots.txt does not apply.
Purpose = Literal["page", "listing", "robots", "api"]


@dataclass(slots=True)
class Visit:
    url: str
    purpose: Purpose
    headers: Mapping[str, str] = field(default_factory=dict)
    #: The site that the operator named for this source, which may have a private address.
    trusted_site: str | None = None
    #: Earlier failures. Each moves on to the host's next address.
    attempts: int = 0
    redirects: int = 0
    #: The IP address that the guard checked. The connection goes there and nowhere else.
    address: str | None = None
    crawl_delay: float = 0

    @property
    def site(self) -> str:
        return site_of_url(self.url)

    @property
    def is_trusted(self) -> bool:
        return self.site == self.trusted_site

    def request(self) -> Request:
        return Request(self.url, meta={"visit": self, "verbatim_url": True, "download_slot": "all"})


def visit_of(request: Request) -> Visit:
    visit: Visit = request.meta["visit"]
    return visit


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")


def answer_of(response: Response) -> Answer:
    names = (name.decode("latin-1") for name in response.headers)
    return Answer(response.url, response.body, {name.lower(): header(response, name) for name in names})
