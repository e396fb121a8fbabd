import json

import pytest

import kaimu
from benchmarks.bad_input.pages import ADDRESS, PAGES, SHOP
from tests.support import cluster

SIZE = 8_000


@pytest.mark.parametrize("name", PAGES)
def test_a_bad_page_gives_rows_that_any_store_can_take(name):
    content = PAGES[name](SIZE).encode(errors="surrogatepass")
    rows = kaimu.extract_page(content, content_type="text/html; charset=utf-8", everything=True)
    assert b"\\u0000" not in json.dumps(rows, ensure_ascii=False, allow_nan=False).encode()
    if SHOP.encode() in content:
        assert ADDRESS in [row["address_text"] for row in rows]


def test_nul_and_lone_surrogates_leave_the_place_as_it_is():
    [row] = kaimu.extract_page("<p>\ud800</p>" + SHOP.replace("鹿", "鹿\0"))
    assert row["name"] == "霧鹿麵舖"


def test_too_many_addresses_are_refused():
    with pytest.raises(kaimu.KaimuError, match="more than 2,000 addresses"):
        kaimu.extract_page(PAGES["too many addresses"](50_000))


def test_activities_reads_the_other_files_after_a_damaged_one(tmp_path):
    (tmp_path / "cut.warc.gz").write_bytes(b"\x1f\x8b\x08")
    (tmp_path / "news.txt").write_text("Google bought DoubleClick in April 2007.")
    done = cluster.kaimu("activities", tmp_path / "cut.warc.gz", tmp_path / "news.txt")
    assert done.returncode == 1 and "cut.warc.gz" in done.stderr and "DoubleClick" in done.stdout
