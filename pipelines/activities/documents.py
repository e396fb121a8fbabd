"""The texts that `kaimu activities` reads, and the lines that it prints."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pipelines.activities.records import SLOTS, Activity, Phrase
from pipelines.errors import PageRefusedError
from pipelines.pages.archives import read_pages
from pipelines.pages.reader import decode, read_page


def read_documents(paths: Iterable[Path], refused: Callable[[str, str], None]) -> Iterator[tuple[str, str]]:
    """Each URL and text. A text file is left as it is, so that offsets count its own characters."""
    for path in paths:
        for raw in read_pages(path):
            try:
                yield raw.url, decode(raw) if raw.content_type == "text/plain" else read_page(raw).text
            except PageRefusedError as error:
                refused(raw.url, str(error))


def activity_line(url: str, activity: Activity) -> dict[str, object]:
    phrases: dict[str, Phrase | None] = {name: getattr(activity, name) for name in (*SLOTS, "sentence")}
    return {
        "url": url,
        "language": activity.language,
        **{name: phrase.text if phrase else None for name, phrase in phrases.items()},
        "offsets": {name: [phrase.start, phrase.end] for name, phrase in phrases.items() if phrase},
    }
