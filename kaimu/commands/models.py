"""`kaimu train` and `kaimu evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from pipelines.errors import KaimuError

app = typer.Typer()


@app.command()
def train(
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Rebuild the models from this training folder.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="STAGE", help="With --data, only this stage. Repeatable.")
    ] = None,
    names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Adapt to this table of names, and addresses if any.")
    ] = None,
    pages: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Pages on which those names stand. Repeatable.")
    ] = None,
    store: Annotated[
        str | None, typer.Option(metavar="X", help="Learn from the reviewers' decisions in this store.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the models.")] = Path("models"),
) -> None:
    """Rebuild the models, or adapt them to your own names, pages and reviews."""
    if not (data or names or store) or (names and not pages) or (only and not data):
        raise KaimuError("give --data DIR to rebuild; or --names with --pages, or --store, to adapt")

    import orjson

    from kaimu.training import adapt_models, rebuild
    from workers.settings import load_settings

    for stage, figures in rebuild(data, out, only or (), store) if data else ():
        typer.echo(orjson.dumps({"stage": stage, **figures}, option=orjson.OPT_SERIALIZE_NUMPY))
    if names or store:
        base = out if data else load_settings().models
        figures = adapt_models(
            base, out, names, pages or (), store, lambda fault: typer.echo(fault, err=True)
        )
        typer.echo(orjson.dumps({"stage": "adapted", **figures}))
    typer.echo(
        f"Wrote {out}. To use it, set KAIMU_MODELS={out}; `kaimu remine` applies it to a store.", err=True
    )


@app.command()
def evaluate(
    labels: Annotated[Path, typer.Argument(help="JSON Lines: each page's `url` and its true `places`.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The pages: HTML, text or WARC.")],
    models: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder written by `kaimu train`.")
    ] = None,
) -> None:
    """Score the models on labelled pages. Prints one JSON object."""
    import orjson

    from pipelines.evaluation import evaluate_pages, read_labels
    from pipelines.mining import Miner
    from pipelines.pages.archives import files_in, read_pages
    from workers.settings import load_settings

    pages = (raw for path in files_in(files) for raw in read_pages(path))
    scores = evaluate_pages(Miner(load_settings(models=models)), pages, read_labels(labels))
    typer.echo(orjson.dumps(scores))
    if missing := scores["missing"]:
        raise KaimuError(
            f"the scores leave out {len(missing):,} of the {len(missing) + scores['pages']:,} labelled "
            f"pages, which the files lack, such as {missing[0]}"
        )
