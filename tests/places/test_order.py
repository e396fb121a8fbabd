"""The place table is a function of the pages that stand, however and whenever they came."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from store.database import open_store
from store.places.publishing import LOGGED_COLUMNS
from store.schema.places import evidence, listings, mentions
from tests.support.evidence import PlaceTable, event, mention, page

SPELLINGS = [
    "霧鹿咖啡",
    "霧鹿咖啡 Misty Deer",
    "Misty Deer",
    "霧鹿咖啡 二店",
    "霧鹿石階咖啡",
    "石階拉麵",
    "石階",
]
# Enough shops to crowd a door, and enough doors to make a chain, only some of the time.
SHOPS = [f"星河{chr(0x5000 + 7 * number)}{chr(0x6000 + 11 * number)}" for number in range(11)]
DOORS = ["臺北市大安區永康街12號", "臺北市大安區永康街12號2樓", "永康街12-1號", "臺北市中山區松江路300號"]
CHAIN_DOORS = [f"臺北市大安區永康街{number}號" for number in range(14, 34, 2)]


def random_mention(chance):
    name, address = chance.choice(
        [
            (chance.choice(SPELLINGS), chance.choice(DOORS)),
            (chance.choice(SHOPS), DOORS[0]),
            (chance.choice(SPELLINGS[::4]), chance.choice(CHAIN_DOORS)),
        ]
    )
    kind = chance.choice([None] * 7 + ["opened", "closed", "moved"])
    news = kind and event(
        kind, chance.choice([None, "2026-03"]), former_address=chance.choice([None, *DOORS])
    )
    published = chance.choice([None, "2024-05-01", "2026-04-01", "2026-10-01"])
    phone = chance.choice([None, None, "+886223456789", "+886287654321"])
    return mention(name, address, chance.choice([0.4, 0.75, 0.9]), published, phone, event=news)


def random_web(chance, size):
    urls = [f"site{number % 7}.example/{number}" for number in range(size)]
    return [page(url, *(random_mention(chance) for _ in range(chance.randrange(3)))) for url in urls]


def contents(table):
    """Everything but ids: each place's columns and mentions, and the possible duplicates."""
    members = {}
    for place_id, *said in table.rows(
        select(listings.c.place_id, mentions.c["url", "name", "address"]).select_from(evidence)
    ):
        members.setdefault(place_id, []).append(said)
    described = {
        place.id: repr(
            [place.state, *(getattr(place, name) for name in LOGGED_COLUMNS), sorted(members[place.id])]
        )
        for place in table.places("verified", "doubtful")
    }
    doubts = [
        (*sorted((described[first], described[second])), score) for first, second, score in table.duplicates()
    ]
    return sorted(described.values()), sorted(doubts)


def all_at_once(tmp_path, pages):
    with open_store(tmp_path / "at-once.db", create=True) as store:
        table = PlaceTable(store)
        table.add(*pages)
        return contents(table)


def assert_the_log_leads_to_the_table(table):
    log, known = table.changes(), set()
    assert [change.sequence for change in log] == list(range(1, len(log) + 1))
    for change in log:
        assert (change.place_id in known) == (change.kind not in ("added", "split"))
        assert change.kind != "merged" or change.other_id in known
        (known.discard if change.kind in ("merged", "removed") else known.add)(change.place_id)
    assert known == {place.id for place in table.places()}
    assert all(table.get(place.merged_into).state != "merged" for place in table.places("merged"))


@pytest.mark.parametrize("seed", range(4))
def test_arrival_batching_and_replaced_pages_make_no_difference(table, tmp_path, seed):
    chance = random.Random(seed)
    size = chance.choice([12, 25, 40])
    drafts, pages = random_web(chance, size), random_web(chance, size)
    for version in (chance.sample(drafts, size), chance.sample(pages, size)):
        for start in range(0, size, 3):
            table.save(*version[start : start + 3])
            table.resolve(limit=chance.choice([1, 1000]), batches=chance.randrange(3))
    table.resolve(limit=2)

    assert contents(table) == all_at_once(tmp_path, pages)
    assert_the_log_leads_to_the_table(table)

    before = table.changes()
    table.add(*pages)
    assert table.changes() == before


def test_writers_at_once_give_one_writers_table(table, tmp_path):
    pages = random_web(random.Random(9), 24)

    def work(seed):
        for one in random.Random(seed).sample(pages, len(pages))[:12] + pages[seed::4]:
            table.save(one)
            table.resolve(limit=2, batches=1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    table.resolve()

    assert contents(table) == all_at_once(tmp_path, pages)
    assert_the_log_leads_to_the_table(table)
