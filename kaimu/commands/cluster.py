"""Commands that run a cluster and watch it."""

from typing import Annotated

import typer

from kaimu.options import BrokerOption, JsonOption, StoreOption
from pipelines.errors import KaimuError

NO_RUN = "no run is in progress"

app = typer.Typer()


@app.command()
def worker(
    queues: Annotated[
        list[str] | None,
        typer.Option(metavar="Q,...", help="Any of crawl, extract and verify. Default: all."),
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes that mine. Default: one a core.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="A name that no other worker on this host has."),
    ] = None,
    store: StoreOption = None,
    broker: BrokerOption = None,
) -> None:
    """Work on the cluster's queues until stopped."""
    from kaimu.operations.process import operating
    from workers.queues import parse_queues
    from workers.worker import serve

    with operating(store, broker, stopped_status=0) as settings:
        raise typer.Exit(serve(settings, parse_queues(queues or []), concurrency, name))


@app.command()
def schedule(store: StoreOption = None, broker: BrokerOption = None) -> None:
    """Crawl once a day and write that day's export, until stopped. With a broker, workers do the work."""
    from kaimu.operations.process import operating
    from workers.schedule import serve

    with operating(store, broker, stopped_status=0) as settings:
        serve(settings)


@app.command()
def status(as_json: JsonOption = False, store: StoreOption = None, broker: BrokerOption = None) -> None:
    """Show queues, workers, search quota and the last runs. Exits with 1 if work is stalled."""
    from kaimu.operations.process import operating
    from kaimu.operations.reports import print_json, print_status
    from store.database import open_store, utc_now
    from workers.status import read_status

    with operating(store, broker) as settings, open_store(settings.store) as opened:
        found = read_status(opened, settings, utc_now())
    (print_json if as_json else print_status)(found)
    raise typer.Exit(0 if found.healthy else 1)


@app.command()
def alive(store: StoreOption = None) -> None:
    """Exit with 0 if a worker or scheduler on this host is reporting in. For container health checks."""
    from kaimu.operations.process import operating
    from store.database import open_store, utc_now
    from store.nodes import live_nodes
    from workers.presence import on_this_host

    with operating(store) as settings, open_store(settings.store) as opened, opened.read() as connection:
        if not any(node.name.endswith(on_this_host("")) for node in live_nodes(connection, utc_now())):
            raise KaimuError("no worker or scheduler on this host has reported in lately")


@app.command()
def pause(store: StoreOption = None) -> None:
    """Stop fetching for the run in progress, until `kaimu resume`. Mining goes on."""
    _set_paused(store, True)


@app.command()
def resume(store: StoreOption = None) -> None:
    """Carry on with a paused run."""
    _set_paused(store, False)


def _set_paused(store: str | None, paused: bool) -> None:
    from kaimu.operations.process import operating
    from store.database import open_store
    from store.runs import set_paused

    with operating(store) as settings, open_store(settings.store) as opened, opened.write() as connection:
        if not set_paused(connection, paused):
            raise KaimuError(NO_RUN)
    typer.echo("Paused." if paused else "Resumed.", err=True)


@app.command()
def stop(store: StoreOption = None) -> None:
    """End the run in progress. The next run carries on with what it leaves."""
    from kaimu.operations.process import operating
    from store.database import open_store, utc_now
    from store.runs import current_run, finish_run

    with operating(store) as settings, open_store(settings.store) as opened, opened.write() as connection:
        if not (run := current_run(connection)):
            raise KaimuError(NO_RUN)
        finish_run(connection, run.id, "interrupted", utc_now(), "stopped by `kaimu stop`")
    typer.echo(f"Run {run.id} stopped.", err=True)
