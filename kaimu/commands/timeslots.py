import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer()


@app.command()
def timeslots(
    files: Annotated[
        list[Path], typer.Argument(exists=True, dir_okay=False, metavar="FILE...", help="HTML, text or WARC.")
    ],
    language: Annotated[
        Literal["zh", "ja"] | None,
        typer.Option(help="Japanese needs the `japanese` extra. [default: by each post's script]"),
    ] = None,
    models: Annotated[Path | None, typer.Option(help="A folder written by `kaimu train`.")] = None,
) -> None:
    """Say of each sentence whether it reports an event, and at what time of day. Prints JSON Lines."""
    import orjson

    from pipelines.errors import KaimuError
    from pipelines.pages.archives import read_pages
    from pipelines.pages.reader import readable
    from pipelines.timeslots.posts import post_of
    from pipelines.timeslots.tagger import tag_post
    from workers.settings import load_settings

    def skip(name: str, reason: object) -> None:
        typer.echo(f"kaimu: skipped {name}: {reason}", err=True)

    folder, lost_a_file = load_settings(models=models).models, False
    for path in files:
        try:
            for page in readable(read_pages(path), skip):
                for found in tag_post(post_of(page), language, folder):
                    fields = {"text": found.text, "event": found.event, "slot": found.slot}
                    line = {"url": page.url, **fields, "probability": found.probability}
                    sys.stdout.buffer.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
        except KaimuError as error:
            skip(f"the rest of {path}", error)
            lost_a_file = True
    if lost_a_file:
        raise typer.Exit(1)
