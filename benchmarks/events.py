"""Measures events on the dev pages, on written pages, and on dates and closings that were set aside."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import orjson

from pipelines.addresses.finder import AddressFinder
from pipelines.events.design import KINDS
from pipelines.events.details import describe
from pipelines.events.examples import Example, PlaceLabel, labelled_examples, pair_up
from pipelines.events.stage import EventReader
from pipelines.events.written import WRITTEN_ON, read_passages, title_and_body
from pipelines.mining import Miner
from pipelines.pages.archives import read_pages
from pipelines.pages.reader import read_page
from pipelines.records import Event, Page, RawPage
from pipelines.settings import MiningSettings

LABELS = Path(__file__).parent / "labels"
CLOSINGS = ("closings.txt", "more_closings.txt")
#: Model-labelled dates for the event of a dev page.
DEV_DATES = LABELS / "event_dates.json"
ADDRESS = "台中市西區民生路100號"

Outcome = tuple[PlaceLabel, Event | None]


def dev_examples(data: Path, finder: AddressFinder) -> Iterator[Example]:
    lines = map(orjson.loads, (data / "web" / "dev.labels.jsonl").read_bytes().splitlines())
    labels = {line["url"]: line["places"] for line in lines}
    dates = orjson.loads(DEV_DATES.read_bytes())
    for raw in read_pages(data / "web" / "dev.warc.gz"):
        places = [place for place in labels[raw.url] if place["names"] and not place.get("optional")]
        places = [place | {"date": place["event"] and dates.get(raw.url)} for place in places]
        yield Example(pair_up(read_page(raw), places, finder), places, raw.url)


def written_closings(path: Path, finder: AddressFinder) -> Iterator[Example]:
    for event, name, text in read_passages(path):
        title, body = title_and_body(text)
        lines = filter(None, (title or name, body, f"店名：{name}", f"地址：{ADDRESS}"))
        page = Page("written:", "\n".join(lines), title or name, published=WRITTEN_ON)
        places = [PlaceLabel(names=[name], address=ADDRESS, event=event, date=None)]
        yield Example(pair_up(page, places, finder), places, text)


def written_page_outcomes(models: Path | None) -> Iterator[Outcome]:
    """Whole pages, mined from their HTML. An event counts for the place at its address, whatever its name."""
    miner = Miner(MiningSettings(models=models))
    for page in map(orjson.loads, (LABELS / "event_pages.jsonl").read_bytes().splitlines()):
        (mined,) = miner.mine([RawPage("written:", page["html"].encode(), "text/html; charset=utf-8")])
        events = {mention.address.street_door: mention.event for mention in mined.mentions}
        for place in page["places"]:
            address = miner.finder.parse(place["address"])
            yield place, events.get(address.street_door) if address else None


def outcomes(reader: EventReader, examples: list[Example]) -> list[Outcome]:
    events = reader([example.paired for example in examples])
    return [
        outcome
        for example, found in zip(examples, events, strict=True)
        for outcome in zip(example.places, found, strict=True)
    ]


def print_row(title: str, results: list[Outcome], kinds: tuple[str, ...]) -> None:
    counts: Counter[str] = Counter()
    for place, event in results:
        found = event.kind if event else None
        counts.update(labelled=place["event"] in kinds, found=found in kinds)
        counts.update(right=found in kinds and found == place["event"])
    right, found_count, labelled = counts["right"], counts["found"], counts["labelled"]
    print(
        f"| {title} | {labelled} | {len(results) - labelled} | {right / max(found_count, 1):.3f} "
        f"| {right / max(labelled, 1):.3f} | {2 * right / max(found_count + labelled, 1):.3f} |"
    )


def stated_dates(reader: EventReader, examples: list[Example]) -> Iterator[tuple[str, str]]:
    """Each labelled month with the date that is read, given the kind of event, so that none is left out."""
    for example in examples:
        weighed = reader.weigh([example.paired])
        for index, place in enumerate(example.places):
            month, kind = (place["date"] or "")[:7], place["event"]
            layout, evidence = weighed.get((0, index), (None, {}))
            if len(month) == len("2020-01") and example.paired.page.published:
                event = describe(layout, evidence, kind, reader.models) if kind in evidence else None
                yield month, (event and event.date) or ""


def print_dates(title: str, dates: list[tuple[str, str]]) -> None:
    right = sum(read[:7] == month for month, read in dates)
    wrong = sum(not month.startswith(read[:7]) for month, read in dates)
    print(f"| {title} | {len(dates)} | {right / len(dates):.3f} | {wrong} | {len(dates) - right - wrong} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path)
    arguments = parser.parse_args()
    finder, reader = AddressFinder(arguments.models), EventReader(arguments.models)
    dev, labelled = (
        list(dev_examples(arguments.data, finder)),
        list(labelled_examples(arguments.data, finder)),
    )
    real = outcomes(reader, [example for example in labelled if example.held_out == "closings"])
    written = {name: outcomes(reader, list(written_closings(LABELS / name, finder))) for name in CLOSINGS}
    print("| pairs as labelled | events | others | precision | recall | F1 |\n|---|---|---|---|---|---|")
    print_row("dev pages", outcomes(reader, dev), KINDS)
    print_row("written pages, pairs as mined", list(written_page_outcomes(arguments.models)), KINDS)
    for title, results in (("closings, all", sum(written.values(), real)), ("real", real), *written.items()):
        print_row(title, results, ("closed",))
    press = list(stated_dates(reader, [example for example in labelled if example.held_out == "dates"]))
    posts = list(stated_dates(reader, dev))
    tuned = list(stated_dates(reader, [example for example in labelled if not example.held_out]))
    print("\n| dated events | count | month right | wrong | unknown, or only a year |\n|---|---|---|---|---|")
    for title, dates in (("set aside", press + posts), ("press", press), ("dev", posts), ("tuned on", tuned)):
        print_dates(title, dates)


if __name__ == "__main__":
    main()
