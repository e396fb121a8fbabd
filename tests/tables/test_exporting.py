import errno
import json
import os
import stat
from datetime import timedelta

import pytest

from pipelines.errors import KaimuError
from store.atomic import write_atomically
from store.exports.files import export_changes, export_places
from store.exports.filters import PlaceFilter
from store.exports.reading import read_evidence
from tests.support.evidence import NOW, mention, page
from tests.support.tables import CAFE, RAMEN, TOWN, UNPINNED, places_by_name

FILTERS = [
    ({}, "石稻霧"),
    ({"counties": ["台北"]}, "石霧"),
    ({"counties": ["花蓮縣,TW-KHH"]}, "稻"),
    ({"statuses": ["Closed", "opening-soon"]}, "稻"),
    ({"min_confidence": 0.95}, "霧"),
    ({"opened_since": "2026-10-05"}, "霧"),
    ({"opened_since": "2026-10", "found_since": "1970-01-01", "changed_since": "20261001"}, "霧"),
    ({"opened_since": "115/10/6"}, ""),
    ({"novelty": "missing", "counties": "臺北市"}, "石"),
]


def test_filters_choose_places(table):
    table.add(*TOWN)

    for wanted, initials in FILTERS:
        assert "".join(sorted(name[0] for name in places_by_name(table.store, **wanted))) == initials, wanted


def test_days_begin_at_midnight_in_taiwan(table):
    midnight = NOW.replace(hour=16)
    table.add(page("a", CAFE), page("b", RAMEN), now=midnight - timedelta(seconds=1))
    table.add(
        page("c", UNPINNED),
        page("d", mention("石階拉麵", RAMEN.address_text, phone="+886225550000")),
        now=midnight,
    )

    assert places_by_name(table.store, found_since="2026-10-21").keys() == {"稻浪米食"}
    assert places_by_name(table.store, changed_since="2026年10月21日").keys() == {"稻浪米食", "石階拉麵"}


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"counties": ["台北巿"]}, "did you mean 臺北市"),
        ({"counties": ["新竹"]}, "did you mean 新竹[縣市]"),
        ({"counties": ["Taipei"]}, r"did you mean 臺北市\?"),
        ({"counties": ["new taipei city"]}, r"did you mean 新北市\?"),
        ({"counties": ["台北縣"]}, r"did you mean 新北市\?"),
        ({"counties": ["板橋"]}, r"a district: did you mean 新北市\?"),
        ({"counties": ["大安區"]}, "a district: did you mean 臺[北中]市 or 臺[北中]市"),
        ({"counties": ["北京市"]}, "choose from 臺北市 新北市"),
        ({"counties": ["Taiwan"]}, "choose from 臺北市 新北市"),
        ({"statuses": ["busy"]}, "choose from opening_soon"),
        ({"statuses": ["closd"]}, "did you mean closed"),
        ({"opened_since": "01/02/2026"}, "opened since: cannot read 01/02/2026.*year first"),
        ({"min_confidence": 90}, "min confidence: .* 1"),
    ],
)
def test_a_mistyped_filter_is_refused_with_the_fix(wanted, message):
    with pytest.raises(KaimuError, match=message):
        PlaceFilter.checked(**wanted)


def test_evidence_has_each_page_behind_the_chosen_places(table):
    table.add(*TOWN, page("e", mention("霧鹿珈琲", CAFE.address_text)))

    with table.store.read() as connection:
        rows = list(read_evidence(connection, PlaceFilter(novelty=["newly_opened"], as_of="2026-10-20")))

    assert {(row["url"], row["name"], row["event"]) for row in rows} == {
        ("https://a.example/", "霧鹿咖啡", "opened"),
        ("https://e.example/", "霧鹿珈琲", None),
    }
    assert {row["place_id"] for row in rows} == {places_by_name(table.store)["霧鹿咖啡"]["id"]}


def test_a_file_is_never_seen_half_written(tmp_path):
    path = tmp_path / "places.csv"
    path.write_bytes(b"yesterday")

    def until_the_disk_fills():
        yield b"x" * 100_000
        assert path.read_bytes() == b"yesterday"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(KaimuError, match=r"cannot write .*places\.csv: No space left"):
        write_atomically(path, until_the_disk_fills())

    assert path.read_bytes() == b"yesterday"
    assert list(tmp_path.iterdir()) == [path]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    path, link = tmp_path / "private.csv", tmp_path / "latest.csv"
    path.touch(0o600)
    link.symlink_to(path)

    write_atomically(link, [b"today"])

    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode), link.is_symlink()) == (
        b"today",
        0o600,
        True,
    )


def test_a_pipe_is_written_to_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, [b"today"])

        assert reader.read() == b"today"


def test_destinations_that_cannot_be_meant_are_refused(sqlite_store, tmp_path):
    with pytest.raises(KaimuError, match=r"end its name in one of \.csv"):
        export_places(sqlite_store, tmp_path / "places.xls")
    with pytest.raises(KaimuError, match="is the store itself"):
        export_places(sqlite_store, sqlite_store.path, format="csv")
    with pytest.raises(KaimuError, match="only places"):
        export_changes(sqlite_store, tmp_path / "day.maproulette")


def test_the_command_writes_data_to_standard_output_and_its_report_beside_it(quick_table, command):
    quick_table.add(*TOWN)

    result = command("export", "-", "--county", "台北市", "--opened-since", "2026/10/1", "--new")

    (place,) = map(json.loads, result.stdout.splitlines())
    assert {name: place[name] for name in ("name", "address", "address_text", "county", "source_url")} == {
        "name": "霧鹿咖啡",
        "address": "臺北市大安區永康街12號2樓",
        "address_text": "台北市大安區永康街12號2樓",
        "county": "臺北市",
        "source_url": "https://a.example/",
    }
    assert result.stderr == "Wrote 1 place, up to cursor 3.\n"
    assert command("export", "-", "--evidence", "--format", "csv").stdout.startswith("\ufeffmention_id,")
