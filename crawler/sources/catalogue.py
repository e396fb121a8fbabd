"""The sources that a crawl's settings call for."""

from collections import Counter

from crawler.areas import find_areas
from crawler.settings import CrawlSettings, SiteSettings
from crawler.sources.apis import Brave, Searxng
from crawler.sources.base import Source
from crawler.sources.feeds import Feed
from crawler.sources.sites import SiteListing, SiteSearch
from pipelines.errors import KaimuError
from pipelines.taiwan.queries import PTT_BOARDS, TITLE_PHRASES

PTT = "https://www.ptt.cc"


def configured_sources(settings: CrawlSettings) -> list[Source]:
    """Those that the operator named or, if none, the built-in ones."""
    sources: list[Source] = [Feed(url, settings.max_listing_bytes) for url in dict.fromkeys(settings.feeds)]
    if settings.searxng:
        sources.append(Searxng(settings.searxng))
    if settings.brave_key:
        sources.append(Brave(settings.brave_url, settings.brave_key.get_secret_value()))
    named = bool(sources or settings.sites)
    for site in settings.sites if named else built_in_sites():
        if _is_wanted(site, settings.cities):
            sources.append((SiteSearch if site.placeholders else SiteListing)(site, named=named))
    for name, count in Counter(source.name for source in sources).items():
        if count > 1:
            raise KaimuError(f"{count} sources are named {name}; give each site a name of its own")
    return sources


def _is_wanted(site: SiteSettings, cities: list[str]) -> bool:
    if not site.cities:
        return True
    counties = {area.county for area in find_areas(site.cities)}
    return any(area.county in counties for area in find_areas(cities))


def built_in_sites() -> list[SiteSettings]:
    """The newest posts on PTT's Food board, and searches of it and of the regional boards."""
    counties: dict[str, list[str]] = {"Food": []}
    for county, boards in PTT_BOARDS.items():
        for board in boards.split():
            counties.setdefault(board, []).append(county)
    # PTT matches the whole query as one part of a title, so a city in it would find almost nothing.
    searches = [
        _ptt(f"PTT {board} search", f"{board}/search?q={{phrase}}", 2, tuple(cities))
        for board, cities in counties.items()
    ]
    return [_ptt("PTT Food", "Food/index.html", 5), *searches]


def _ptt(name: str, path: str, pages: int, cities: tuple[str, ...] = ()) -> SiteSettings:
    return SiteSettings(
        name=name,
        url=f"{PTT}/bbs/{path}",
        links=".r-ent .title a",
        next_page='.btn-group-paging a:-soup-contains("上頁")',
        pages=pages,
        phrases=TITLE_PHRASES,
        cities=cities,
    )
