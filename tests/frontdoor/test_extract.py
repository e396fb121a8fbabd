import gzip
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from kaimu.extraction import PAGES_A_BATCH, WORTH_SHARING
from pipelines.pages.limits import MAX_BYTES
from tests.support.cluster import KAIMU, kaimu
from tests.support.warc import response

PAGE_COUNT = PAGES_A_BATCH * (WORTH_SHARING + 4)


def rows_of(process):
    return [json.loads(line) for line in process.stdout.splitlines()]


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    """Enough pages to be shared among processes. Every other one has a shop."""
    pages = (
        f"<p>店名：霧鹿麵舖<br>地址：台北市中山區伊通街{n % 99 + 1}號" if n % 2 else "<p>今天下雨"
        for n in range(PAGE_COUNT)
    )
    path = tmp_path_factory.mktemp("crawl") / "crawl.warc.gz"
    path.write_bytes(gzip.compress(b"".join(response(f"http://a.test/{n}", p) for n, p in enumerate(pages))))
    return path


def test_a_page_gives_a_line_for_its_place(post):
    process = kaimu("extract", post)
    [row] = rows_of(process)
    assert (process.returncode, process.stderr) == (0, "")
    expected = {
        "url": post.as_uri(),
        "name": "霧鹿麵舖",
        "address": "臺北市大安區復興南路二段148巷9號",
        "address_text": "台北市大安區復興南路二段148巷9號",
        "county": "臺北市",
        "district": "大安區",
        "verified": True,
        "event": "opened",
        "event_date": "2026-10-05",
        "published": "2026-10-08",
    }
    assert {key: row[key] for key in expected} == expected
    assert (row["lat"], row["lon"]) == pytest.approx((25.03, 121.54), abs=0.01)


def test_all_adds_what_is_not_verified(post):
    post.with_name("letter.txt").write_text("請寄到台北市中山區伊通街66號，謝謝。", "big5")
    assert [row["name"] for row in rows_of(kaimu("extract", post.parent))] == ["霧鹿麵舖"]
    everything = rows_of(kaimu("extract", "--all", post.parent))
    assert [(row["district"], row["verified"]) for row in everything] == [("中山區", False), ("大安區", True)]


def test_several_processes_give_the_same_lines_in_the_same_order(crawl):
    one, three = (kaimu("extract", "--all", "--processes", count, crawl) for count in (1, 3))
    assert [row["url"] for row in rows_of(three)] == [f"http://a.test/{n}" for n in range(1, PAGE_COUNT, 2)]
    assert one.stdout == three.stdout


def test_an_empty_file_or_folder_is_named(post):
    file, folder = post.with_name("empty.html"), post.with_name("saved")
    file.touch()
    folder.mkdir()
    process = kaimu("extract", file, folder, post)
    assert (process.returncode, len(rows_of(process))) == (1, 1)
    assert process.stderr.splitlines() == [f"kaimu: {file} is empty", f"kaimu: {folder} holds no files"]


def test_a_door_sign_is_found_however_its_reference_is_spelled(tmp_path):
    signs = ["&#34399;", "&#034399", "&#X865F;", "&#x0865f;"]
    for number, sign in enumerate(signs):
        page = f"<p>店名：霧鹿麵舖<br>地址：台北市中山區伊通街66{sign}</p>"
        (tmp_path / f"{number}.html").write_text(page, "utf-8")
    assert [row["address"] for row in rows_of(kaimu("extract", tmp_path))] == ["臺北市中山區伊通街66號"] * 4


def test_each_bad_file_is_named_and_the_rest_are_read(post):
    whole = response("http://a.test/", post.read_text("utf-8"))
    contents = {"cut.warc": whole + whole[:-40], "huge.html": bytes(MAX_BYTES + 1), "menu.pdf": b"%PDF-1.7"}
    for name, content in contents.items():
        post.with_name(name).write_bytes(content)
    names = [*contents, "missing.html"]
    process = kaimu("extract", *map(post.with_name, names), post)
    assert [row["url"] for row in rows_of(process)] == ["http://a.test/", post.as_uri()]
    assert process.returncode == 1
    assert len(process.stderr.splitlines()) == len(names)
    assert all(name in process.stderr for name in names)


def test_a_refused_page_in_an_archive_is_named_and_is_no_failure(post):
    archive = post.with_name("crawl.warc")
    archive.write_bytes(response("http://a.test/bad", "<p>", {"Content-Encoding": "gzip"}))
    process = kaimu("extract", archive, post)
    assert (process.returncode, len(rows_of(process))) == (0, 1)
    assert "http://a.test/bad is refused" in process.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line(post):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with Path("/dev/full").open("wb") as full:
        process = subprocess.run([*KAIMU, "extract", post], stdout=full, stderr=subprocess.PIPE, env=buffered)
    assert process.returncode == 1
    assert process.stderr.decode().splitlines() == ["kaimu: No space left on device"]


@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C", "kill"])
def test_an_early_end_is_quiet_and_leaves_no_process(crawl, ending):
    command = [*KAIMU, "extract", "--all", "--processes", "2", *[crawl] * 50]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        for _ in range(PAGE_COUNT // 2):
            process.stdout.readline()
        if ending == "closed pipe":
            process.stdout.close()
        elif ending == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        # Standard error ends only when every process that holds it has.
        _, errors = process.communicate(timeout=120)
    assert process.returncode != 0
    assert b"Traceback" not in errors and b"Exception" not in errors
