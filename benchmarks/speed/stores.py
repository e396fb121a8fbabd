"""The commands that work on a store, on the demo's and on a real crawl's."""

import json
import subprocess
from argparse import Namespace
from contextlib import contextmanager
from urllib.parse import urlsplit

from benchmarks.replay import replay_web
from benchmarks.speed.measuring import KAIMU, measure, print_header, report


@contextmanager
def crawl_settings(inputs, warc):
    """The settings that crawl an archive's pages on loopback, and how many pages it has."""
    with replay_web(Namespace(data=inputs.data, warc=warc.name)) as web:
        yield {"feeds": web.feeds, "only_net": ["127.0.0.0/8"], "delay": 0}, web.pages


def commands(inputs):
    """The commands that work on a store."""
    small, large = inputs.folder / "small.db", inputs.folder / "large.db"
    measure([*KAIMU, "demo", "--store", small])
    print_header()
    print("The demo's store:")
    _time_each(inputs, small, base_rows=100)
    print("A crawl of the corpus:")
    with crawl_settings(inputs, inputs.corpus) as (settings, pages):
        feeds = [f"--feed={feed}" for feed in settings["feeds"]]
        crawl = [*KAIMU, "run", "--store", large, "--only-net", "127.0.0.0/8", "--delay", "0", *feeds]
        report("kaimu run", measure(crawl), pages)
        report("kaimu run, with nothing new", measure(crawl))
    _time_each(inputs, large, base_rows=None)


def _time_each(inputs, store, base_rows):
    def timed(name, *arguments, items=1, at=store, **options):
        command = [*KAIMU, *name.split(), *arguments, *(["--store", at] if at else [])]
        report(f"kaimu {name}", measure(command, **options), items)

    table, _, rows = inputs.registry(base_rows)
    exported, backup = store.with_suffix(".jsonl"), store.with_suffix(".backup")
    subprocess.run([*KAIMU, "export", "--store", store, exported], check=True, capture_output=True)
    with exported.open("rb") as lines:
        place, places = json.loads(next(lines)), 1 + sum(1 for _ in lines)
    timed("status")
    timed("export", store.with_suffix(".csv"), items=places)
    timed("changes", store.with_suffix(".changes.jsonl"), items=places)
    timed("place find", place["name"])
    timed("place show", place["id"])
    timed("place review")
    timed("place accept", place["id"])
    timed("requeue --list")
    timed("remine --all")
    timed("backup", backup)
    timed("restore", backup, at=store.with_suffix(".restored"))
    timed("copy", store, store.with_suffix(".copied"), at=None)
    timed("import", table, items=rows)
    timed("forget", urlsplit(place["source_url"]).hostname)
