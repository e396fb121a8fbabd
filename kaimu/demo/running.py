"""Crawls the sample web and shows what was found."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from kaimu.demo.sample_web import SampleWeb, serving_sample_web
from kaimu.operations.progress import progress_line
from kaimu.operations.reports import progress_of
from pipelines.errors import KaimuError
from store.database import open_store
from store.days import today_in_taiwan
from store.exports.filters import PlaceFilter
from store.exports.reading import read_places
from workers.running import run_to_end
from workers.settings import Settings

LIVE_CRAWL = "kaimu run --city 台北市 --contact you@example.com && kaimu export places.csv"
COLUMNS = ("name", "address", "status", "opened_on", "confidence")


def run_demo(store: str, with_console: bool, port: int | None) -> None:
    """The sample web stays up under the console, whose source links and new runs lead to it."""
    with serving_sample_web(today_in_taiwan()) as web:
        settings = _settings_for(web, store)
        with progress_line() as show:
            summary = run_to_end(settings, None, lambda so_far: show(progress_of(so_far)))
        if summary.state != "finished":
            raise KaimuError(summary.note)
        _print_places(store)
        if with_console:
            from kaimu.console.server import serve

            serve(settings, port)


def _settings_for(web: SampleWeb, store: str) -> Settings:
    """The user's own settings are left aside: they might name a live source or a broker."""
    return Settings.model_validate(
        {
            "store": store,
            "cities": ["台北市", "台中市"],
            "searxng": web.search_url,
            "feeds": web.feeds,
            "only_net": ["127.0.0.1/32"],
            "max_searches": 6,
            "delay": 0.02,
            "search_delay": 0.02,
        }
    )


def _print_places(store: str) -> None:
    with open_store(store) as opened, opened.read() as connection:
        places = sorted(read_places(connection, PlaceFilter()), key=lambda place: place["address"])
    table = Table(*COLUMNS, box=None, pad_edge=False)
    for place in places:
        table.add_row(*(Text(_shown(place[column])) for column in COLUMNS))
    console = Console(width=None if Console().is_terminal else 200, highlight=False)
    console.print(table)
    console.print(f"\n{len(places)} places, all invented. For real ones:\n  {LIVE_CRAWL}")


def _shown(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value or "")
