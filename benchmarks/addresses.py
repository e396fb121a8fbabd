"""Measures address detection on the dev pages, and parsing, positions and speed on the registry."""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
import time
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.gazetteer import read_table
from pipelines.pages.archives import read_pages
from pipelines.pages.reader import read_page
from pipelines.positions.geometry import to_point
from pipelines.positions.locator import Locator
from pipelines.positions.training import HELD_OUT

Row = dict[str, str]
# The reference for parsing shares no code with the parser: it reads only what is spelled out in full.
SPELLED_OUT = re.compile(r"\d{0,6}(\D{2}[縣市])\d{0,6}(\D{2,4}).*?(?<![\d、,.~之-])(\d+)(?:[-之]\d+)*號")


def detection(data: Path, finder: AddressFinder) -> None:
    pages = [read_page(raw) for raw in read_pages(data / "web/dev.warc.gz")]
    started = time.process_time()
    found = [(page.url, group.fullest) for page in pages for group in finder.find_grouped(page.text)]
    seconds = time.process_time() - started
    rows = [{"url": url, "name": None, "address_text": match.text, "verified": False} for url, match in found]
    labels = data / "web/dev.labels.jsonl"
    scorer = [sys.executable, data / "tools/score.py", labels]
    scores = subprocess.run(
        scorer, input="\n".join(map(json.dumps, rows)), text=True, capture_output=True, check=True
    )
    print(
        f"dev addresses: {json.loads(scores.stdout)['address']}, {seconds / len(pages) * 1e6:.0f} µs a page"
    )

    county_of = {(url, match.address.street_door): match.address.county for url, match in found}
    right: Counter[bool] = Counter()
    for page in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        for place in page["places"]:
            address = finder.parse(place["address"])
            if place["county"] and address and (key := (page["url"], address.street_door)) in county_of:
                right[county_of[key] == place["county"]] += 1
    print(f"dev counties: {right[True] / right.total():.3f} of {right.total()} right")


def parsing(data: Path, registry: list[Row], finder: AddressFinder) -> None:
    districts = {(row["county"], row["district"]) for row in read_table(data, "gazetteer/districts.csv")}
    right: Counter[bool] = Counter()
    for row in registry:
        plain = re.sub(r"(?<!\d) | (?!\d)", "", unicodedata.normalize("NFKC", row["address"])).replace(
            "台", "臺"
        )
        if parts := SPELLED_OUT.match(re.sub("[―–—─]", "-", plain).partition("號")[0] + "號"):
            county, rest, number = parts.groups()
            if district := next((rest[:end] for end in (2, 3, 4) if (county, rest[:end]) in districts), None):
                address = finder.parse(row["address"])
                got = address and (
                    address.county,
                    address.district,
                    re.findall(r"\d+", address.number or "")[:1],
                )
                right[got == (county, district, [str(int(number))])] += 1
    print(f"registry: county, district and number: {right[True] / right.total():.2%} of {right.total():,}")


def positions(registry: list[Row], finder: AddressFinder) -> None:
    locator = Locator()
    held_out = [row for row in registry if row["source"] == HELD_OUT and row["lat"]]
    errors: dict[str, list[float]] = {"interpolated": [], "road": [], "district": []}
    for row in held_out:
        address = finder.parse(row["address"])
        if estimate := address and locator.estimate(address):
            errors[estimate[1]].append(abs(estimate[0] - to_point(float(row["lat"]), float(row["lon"]))))
    errors["road or better"] = errors["interpolated"] + errors["road"]
    for precision, metres in errors.items():
        median, ninetieth = np.percentile(metres, [50, 90])
        share = len(metres) / len(held_out)
        print(f"{HELD_OUT} {precision:>14}: {share:6.1%}, median {median:.0f} m, p90 {ninetieth:.0f} m")


def speed(registry: list[Row]) -> None:
    lines = [" ".join(row["address"].splitlines()) for row in registry]
    random.Random(0).shuffle(lines)
    for count in (1, 50_000, len(lines)):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, "-m", "kaimu", "address"]
        subprocess.run(
            command, input="\n".join(lines[:count]).encode(), stdout=subprocess.DEVNULL, check=True
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"kaimu address, {count:,} lines: {seconds:.2f} CPU s in all, {count / seconds:,.0f} a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    finder = AddressFinder()
    detection(data, finder)
    registry = list(read_table(data, "pois.csv.gz"))
    parsing(data, registry, finder)
    positions(registry, finder)
    speed(registry)


if __name__ == "__main__":
    main()
