"""Commands that crawl and mine."""

from typing import Annotated

import typer

from kaimu.options import BrokerOption, JsonOption, StoreOption
from pipelines.errors import KaimuError

app = typer.Typer()


@app.command()
def run(
    city: Annotated[
        list[str] | None,
        typer.Option(metavar="C", help="A county, city or district to search for. Repeatable."),
    ] = None,
    searxng: Annotated[
        str | None, typer.Option(metavar="URL", help="Search with this SearXNG server.")
    ] = None,
    feed: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Read this feed or sitemap. Repeatable.")
    ] = None,
    max_searches: Annotated[int | None, typer.Option(metavar="N", help="The most searches to make.")] = None,
    delay: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds between requests to one IP.")
    ] = None,
    search_delay: Annotated[float | None, typer.Option(metavar="S", help="Seconds between searches.")] = None,
    only_net: Annotated[
        list[str] | None,
        typer.Option(metavar="CIDR", help="Fetch from this network and no other. Repeatable."),
    ] = None,
    contact: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Your URL or e-mail address, for the user agent.")
    ] = None,
    store: StoreOption = None,
    broker: BrokerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Crawl once, to the end, and store the places found. Naming any source replaces the default ones."""
    from kaimu.operations.process import operating
    from kaimu.operations.progress import progress_line
    from kaimu.operations.reports import print_json, print_summary, progress_of
    from workers.running import run_to_end

    flags = {
        "cities": city,
        "searxng": searxng,
        "feeds": feed,
        "max_searches": max_searches,
        "delay": delay,
        "search_delay": search_delay,
        "only_net": only_net,
        "contact": contact,
    }
    plan = {name: value for name, value in flags.items() if value is not None}
    with operating(store=store, broker=broker) as settings:
        with progress_line() as show:
            summary = run_to_end(settings, plan, lambda so_far: show(progress_of(so_far)))
        (print_json if as_json else print_summary)(summary)
        if summary.state != "finished":
            raise KaimuError(summary.note)


@app.command()
def remine(
    everything: Annotated[
        bool, typer.Option("--all", help="Also the pages that these models have mined.")
    ] = False,
    store: StoreOption = None,
    broker: BrokerOption = None,
) -> None:
    """Mine the stored pages again with the present models. Ids and decisions are kept."""
    from kaimu.operations.mining_again import mine_again
    from kaimu.operations.process import operating
    from pipelines.model_files import models_version
    from store.extraction_queue import requeue_mined

    with operating(store=store, broker=broker) as settings:
        up_to_date = None if everything else models_version(settings.models)
        if not mine_again(settings, lambda connection, now: requeue_mined(connection, now, up_to_date)):
            typer.echo(
                "No stored page is left that other models mined; --all mines them regardless.", err=True
            )


@app.command()
def requeue(
    page_ids: Annotated[
        list[int] | None, typer.Argument(metavar="[ID]...", help="Default: all of them.")
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Only list them, with their reasons.")] = False,
    store: StoreOption = None,
    broker: BrokerOption = None,
) -> None:
    """Try again the pages that were set aside because mining or verifying them failed."""
    from kaimu.operations.mining_again import mine_again
    from kaimu.operations.process import operating
    from kaimu.operations.reports import print_json
    from store.database import open_store
    from store.extraction_queue import list_set_aside, requeue_set_aside

    with operating(store=store, broker=broker) as settings:
        with open_store(settings.store) as opened, opened.read() as connection:
            pages = list_set_aside(connection)
        if unknown := set(page_ids or ()) - {page.id for page in pages}:
            raise KaimuError(
                f"page {min(unknown)} is not set aside; `kaimu requeue --list` shows those that are"
            )
        if only_list:
            for page in pages:
                print_json(page)
        else:
            mine_again(settings, lambda connection, now: requeue_set_aside(connection, now, page_ids))
