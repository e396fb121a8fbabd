import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

PAGES_AT_ONCE = 32

app = typer.Typer()


@app.command()
def timeslots(
    files: Annotated[
        list[Path], typer.Argument(exists=True, dir_okay=False, metavar="FILE...", help="HTML, text or WARC.")
    ],
    language: Annotated[
        Literal["zh", "ja"], typer.Option(help="Traditional Chinese, or Japanese with the `japanese` extra.")
    ] = "zh",
    models: Annotated[Path | None, typer.Option(help="A folder written by `kaimu train`.")] = None,
) -> None:
    """Say of each sentence whether it reports an event, and at what time of day. Prints JSON Lines."""
    from itertools import islice

    import orjson

    from pipelines.pages.archives import read_pages
    from pipelines.timeslots.posts import post_of, readable
    from pipelines.timeslots.tagger import Tagger
    from workers.settings import load_settings

    tagger = Tagger(language, load_settings(models=models).models)
    raw_pages = (raw for path in files for raw in read_pages(path))
    pages = readable(raw_pages, lambda url, reason: typer.echo(f"kaimu: skipped {url}: {reason}", err=True))
    while batch := list(islice(pages, PAGES_AT_ONCE)):
        for page, sentences in zip(batch, tagger([post_of(page) for page in batch]), strict=True):
            for found in sentences:
                fields = {"text": found.text, "event": found.event, "slot": found.slot}
                line = {"url": page.url, **fields, "probability": found.probability}
                sys.stdout.buffer.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
