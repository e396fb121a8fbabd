import doctest
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kaimu
from kaimu.demo.sample_web import serving_sample_web
from store.exports.filters import today_in_taiwan
from tests.support import cluster

MANUAL = Path(__file__).parents[2] / "docs/python.md"


def test_the_manuals_examples_hold(demo, post, monkeypatch):
    monkeypatch.chdir(post.parent)
    shutil.copy(demo[1], "demo.db")
    Path("base.csv").write_text("name,address\n霧鹿麵舖,台北市大安區復興南路二段148巷9號\n", "utf-8")
    examples = doctest.DocTestParser().get_doctest(
        MANUAL.read_text("utf-8").replace("```", ""), {}, MANUAL.name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_manual_names_the_whole_api():
    names = [name for name in dir(kaimu) if callable(getattr(kaimu, name)) and not name.startswith("_")]
    assert "extract" in names
    assert [name for name in names if f"`{name}" not in MANUAL.read_text("utf-8")] == []


def test_a_file_a_page_in_memory_and_the_command_agree(post):
    printed = [json.loads(cluster.kaimu("extract", post).stdout)]
    assert list(kaimu.extract(post)) == printed
    assert kaimu.extract_page(post.read_bytes(), post.as_uri()) == printed


def test_text_is_taken_as_it_is_whatever_its_markup_declares(post):
    [row] = kaimu.extract_page('<meta charset="big5">' + post.read_text("utf-8"))
    assert row["name"] == "霧鹿麵舖"


def test_an_unreadable_file_is_a_warning(post):
    with pytest.warns(UserWarning, match="missing.html"):
        assert len(list(kaimu.extract(post.with_name("missing.html"), post))) == 1


def test_a_crawl_fills_a_store(tmp_path):
    store = tmp_path / "crawl.db"
    with serving_sample_web(today_in_taiwan()) as web:
        summary = kaimu.run(store=store, feeds=web.feeds, only_net=["127.0.0.1/32"], delay=0)
    assert summary.new_places == len(list(kaimu.places(store))) > 0


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda store: kaimu.run(store=store, citys=["台北市"]), "cities"),
        (lambda store: list(kaimu.places(store, counties=["台北是"])), "臺北市"),
        (lambda store: list(kaimu.places(store.with_name("missing.db"))), "missing.db"),
        (lambda store: kaimu.export(store.with_name("places.pdf"), store), "csv"),
    ],
)
def test_a_mistake_is_a_kaimu_error_with_advice(demo, call, advice):
    with pytest.raises(kaimu.KaimuError, match=advice):
        call(demo[1])


def test_mining_imports_no_crawler_database_or_trainer(post):
    script = f"import kaimu, sys; list(kaimu.extract({str(post)!r})); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scrapy", "sqlalchemy", "celery", "sklearn"}.intersection(modules)
