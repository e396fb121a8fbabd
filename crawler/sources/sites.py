"""A site's own listing or search page, described by a URL and CSS selectors."""

from urllib.parse import quote

from crawler.areas import Area
from crawler.failures import FetchError
from crawler.settings import SiteSettings
from crawler.sources.base import Answer, Listing, Recency, SearchSource, Source
from crawler.sources.html import check_selector, parse_html, select_links
from store.urls import clean_url, site_of_url


class SiteListing(Source):
    def __init__(self, site: SiteSettings, *, named: bool) -> None:
        super().__init__(site.name, site.url, named=named)
        self.max_pages = site.pages
        self._settings = site
        for selector in filter(None, (site.links, site.next_page)):
            check_selector(selector, site.name)

    def read(self, answer: Answer) -> Listing:
        soup, base = parse_html(answer)
        listing = Listing.of(((link, None) for link in select_links(soup, self._settings.links)), base)
        # A search may find nothing, but an empty listing means that the site's markup has changed.
        if not listing.pages and not self._settings.placeholders:
            raise FetchError("its selector matches no link", self._settings.links)
        if self._settings.next_page and (older := select_links(soup, self._settings.next_page)):
            url = clean_url(older[0], base)
            # Its next page is fetched with the source's trust and quota, so it must stay on the site.
            listing.next_page = url if url and site_of_url(url) == site_of_url(answer.url) else None
        return listing


class SiteSearch(SiteListing, SearchSource):
    is_api = False

    def __init__(self, site: SiteSettings, *, named: bool) -> None:
        super().__init__(site, named=named)
        if site.phrases:
            self.phrases = dict.fromkeys(site.phrases, 1.0)

    def query(self, area: Area, phrase: str) -> str:
        return super().query(area, phrase) if "query" in self._settings.placeholders else phrase

    def search_url(self, query: str, recency: Recency | None) -> str:
        typed = quote(query, safe="", encoding=self._settings.encoding, errors="xmlcharrefreplace")
        return clean_url(self._settings.url.format(query=typed, phrase=typed)) or self.url
