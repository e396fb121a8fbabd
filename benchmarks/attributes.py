"""Measures phones, hours and categories, through the whole miner, on 200 model-labelled dev places."""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from pipelines.mining import Miner
from pipelines.pages.archives import read_pages
from pipelines.records import Attributes, Mention
from pipelines.settings import MiningSettings
from pipelines.taiwan.categories import CATEGORIES

LABELS = Path(__file__).parent / "labels" / "attributes.jsonl"
DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]


def as_week(opening_hours: str | None) -> dict[str, str]:
    """Each weekday's spans, so that two ways of grouping the days compare equal. Holidays are left out."""
    week = {}
    for rule in re.split("[;,] ", (opening_hours or "").replace("24/7", "Mo-Su 00:00-24:00")):
        days, _, spans = rule.partition(" ")
        for run in (run for run in days.split(",") if run[:2] in DAYS):
            week |= dict.fromkeys(DAYS[DAYS.index(run[:2]) : DAYS.index(run[-2:]) + 1], spans)
    return week


def judge(label: dict[str, Any], found: Attributes) -> dict[str, tuple[bool, bool, bool]]:
    """For each field: whether it is labelled, whether it is given, and whether it is right."""
    # Plain `restaurant` is right for a ramen shop, though it says less.
    categories = {*label["categories"], *(CATEGORIES[name].basic for name in label["categories"])}
    return {
        "phone": (bool(label["phones"]), bool(found.phone), found.phone in label["phones"]),
        "hours": (
            bool(label["opening_hours"]),
            bool(found.opening_hours),
            as_week(found.opening_hours) == as_week(label["opening_hours"]),
        ),
        "category": (bool(categories), bool(found.category), found.category in categories),
    }


def mention_of(label: dict[str, Any], mentions: list[Mention], miner: Miner) -> Mention | None:
    address = miner.finder.parse(label["address"])
    floor = address and address.floor
    at_door = [
        mention for mention in mentions if address and mention.address.street_door == address.street_door
    ]
    return max(
        at_door,
        key=lambda mention: (mention.name in label["names"], mention.address.floor == floor),
        default=None,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    labels = [json.loads(line) for line in LABELS.read_text(encoding="utf-8").splitlines()]
    urls = {label["url"] for label in labels}
    miner = Miner(MiningSettings())
    pages = [raw for raw in read_pages(parser.parse_args().data / "web/dev.warc.gz") if raw.url in urls]
    mentions = {page.url: page.mentions for page in miner.mine(pages)}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for label in labels:
        mention = mention_of(label, mentions[label["url"]], miner)
        for field, (labelled, given, right) in judge(
            label, mention.attributes if mention else Attributes()
        ).items():
            counts[field].update(labelled=labelled, given=given, right=given and right)
    for field, count in counts.items():
        right = count["right"]
        print(
            f"{field:>8}: precision {right / count['given']:.3f} ({right} of {count['given']}), "
            f"recall {right / count['labelled']:.3f} (of {count['labelled']})"
        )


if __name__ == "__main__":
    main()
