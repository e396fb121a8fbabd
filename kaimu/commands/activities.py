import sys
from pathlib import Path
from typing import Annotated

import typer

from pipelines.errors import KaimuError

app = typer.Typer()


@app.command()
def activities(
    files: Annotated[
        list[Path], typer.Argument(exists=True, dir_okay=False, metavar="FILE...", help="Text, HTML or WARC.")
    ],
    entity: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep activities whose agent holds NAME. Repeatable."),
    ] = None,
    models: Annotated[Path | None, typer.Option(help="A folder written by `kaimu train`.")] = None,
) -> None:
    """Find who did what and when, in English or Traditional Chinese. Prints JSON Lines."""
    import orjson

    from pipelines.activities.documents import activity_line, read_documents
    from pipelines.activities.extractor import extract_activities
    from workers.settings import load_settings

    folder, skipped = load_settings(models=models).models, []

    def skip(url: str, why: str) -> None:
        skipped.append(url)
        typer.echo(f"kaimu: skipped {url}: {why}", err=True)

    for path in files:
        try:
            for url, text in read_documents([path], skip):
                for activity in extract_activities(text, entity or (), folder):
                    line = activity_line(url, activity)
                    sys.stdout.buffer.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
        except KaimuError as error:
            skip(path.resolve().as_uri(), str(error))
    if any(url.startswith("file:") for url in skipped):
        raise typer.Exit(1)
