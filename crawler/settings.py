from string import Formatter
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyAddress,
    IPvAnyNetwork,
    SecretStr,
    field_validator,
)

PLACEHOLDERS = ("query", "phrase")
ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def _check_web_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with http:// or https://")
    return url.strip()


WebUrl = Annotated[str, AfterValidator(_check_web_url)]


class SiteSettings(BaseModel):
    """A site's own search page, or, where the URL has no placeholder, its listing of new posts."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(min_length=1, max_length=100, description="What reports call this source.")
    url: WebUrl = Field(description="May hold {query} (台北市 新開幕) or {phrase} (新開幕).")
    links: str = Field(description="The CSS selector of the links to posts.")
    next_page: str | None = Field(None, description="The CSS selector of the link to older posts.")
    pages: int = Field(3, ge=1, description="The most pages to read of one listing or search.")
    encoding: Annotated[Literal["utf-8", "big5"], ANY_CASE] = Field(
        "utf-8", description="How the site wants queries encoded."
    )
    phrases: tuple[str, ...] = Field((), description="What to search for, in place of the usual phrases.")
    cities: tuple[str, ...] = Field((), description="Use it only in crawls of one of these counties.")

    @property
    def placeholders(self) -> set[str]:
        return {name for _, name, _, _ in Formatter().parse(self.url) if name is not None}

    @field_validator("url")
    @classmethod
    def _check_placeholders(cls, url: str) -> str:
        for _, name, _, _ in Formatter().parse(url):
            if name is not None and name not in PLACEHOLDERS:
                raise ValueError(f"{{{name}}} is no placeholder; use {{query}} or {{phrase}}")
        return url


class CrawlSettings(BaseModel):
    cities: list[str] = Field([], description="Counties, cities or districts to search for. Default: all.")
    searxng: WebUrl | None = Field(None, description="The address of a SearXNG server with JSON switched on.")
    brave_key: SecretStr | None = Field(None, description="A key for Brave's search API.")
    brave_url: WebUrl = Field(
        "https://api.search.brave.com/res/v1/web/search", description="Where Brave's search API is."
    )
    feeds: list[WebUrl] = Field([], description="RSS or Atom feeds, sitemaps, or pages that link to a feed.")
    sites: list[SiteSettings] = Field([], description="Sites' own search or listing pages.")
    learn_feeds: bool = Field(True, description="Also read the feeds of sites that have yielded places.")

    max_searches: int | None = Field(None, ge=0, description="The most searches in one run, on all nodes.")
    daily_searches: int = Field(
        500, ge=0, description="The most searches a day, in Taiwan time, for each endpoint and outgoing IP."
    )
    search_delay: float = Field(
        10, ge=0, le=3600, description="Seconds between searches, for each endpoint and outgoing IP."
    )
    doubt_share: float = Field(
        0.2, ge=0, le=1, description="The largest share of searches spent on places in doubt."
    )

    delay: float = Field(2, ge=0, le=3600, description="Seconds between requests to one IP address.")
    contact: str | None = Field(
        None, pattern=r"^[ -~]+$", description="The operator's URL or e-mail address, for the user agent."
    )
    blocked_domains: list[str] = Field([], description="Domains never to fetch, with their subdomains.")
    only_net: list[IPvAnyNetwork] = Field(
        [], description="Fetch from these networks, even if private, and from no other."
    )
    bind_address: IPvAnyAddress | None = Field(None, description="The local address to send requests from.")
    proxy: SecretStr | None = Field(None, description="The URL of an HTTP proxy to send requests through.")

    max_download_bytes: int = Field(
        5_000_000, ge=1, description="The largest page to fetch, also after decompression."
    )
    max_listing_bytes: int = Field(
        20_000_000, ge=1, description="The largest feed, sitemap or search answer, also after decompression."
    )
    download_timeout: float = Field(30, gt=0, description="The most seconds that one request may take.")
    max_redirects: int = Field(5, ge=0, description="The most redirects to follow for one URL.")
    retry_delay: float = Field(
        2,
        ge=0,
        le=10,
        description="Seconds before the first retry. Each next waits 4 times as long.",
    )
    concurrent_requests: int = Field(64, ge=1, description="The most downloads at once, on one node.")
    max_backlog: int = Field(2000, ge=1, description="Crawlers wait while this many pages are not yet mined.")

    @field_validator("blocked_domains")
    @classmethod
    def _spell_domains(cls, domains: list[str]) -> list[str]:
        """As host names stand in URLs, whether given as Example.com, *.example.com or a pasted link."""
        hosts = (urlsplit(name if "//" in name else f"//{name}").hostname for name in map(str.strip, domains))
        return [host.strip("*.").encode("idna").decode() for host in hosts if host]

    @field_validator("proxy")
    @classmethod
    def _check_proxy(cls, proxy: SecretStr | None) -> SecretStr | None:
        return proxy and SecretStr(_check_web_url(proxy.get_secret_value()))
