import doctest
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kaimu
from kaimu.demo.sample_web import serving_sample_web
from store.days import today_in_taiwan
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


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda store: list(kaimu.extract([store])), r"`files\[0\]` must be a path, not list"),
        (lambda store: list(kaimu.extract(store, processes="2")), "`processes` must be a whole number"),
        (lambda store: list(kaimu.extract(store, processes=-1)), "at least 1"),
        (lambda store: kaimu.extract_page(None), "`content` must be a string or bytes, not NoneType"),
        (lambda store: kaimu.extract_page("", url=store), "`url` must be a string"),
        (lambda store: kaimu.addresses(5), "`texts` must be a string, or a list"),
        (
            lambda store: kaimu.addresses(["中山路1號", float("nan")]),
            r"`texts\[1\]` must be a string, not float",
        ),
        (lambda store: kaimu.activities(b"text"), "`text` must be a string, not bytes"),
        (lambda store: kaimu.timeslots("早上", posted="08:00"), "`posted` must be a datetime.time"),
        (lambda store: kaimu.run(store=store, cities=5), "cities"),
        (lambda store: kaimu.import_base_map(None, store), "`file` must be a path"),
        (lambda store: kaimu.import_base_map("map.csv", store, colums={}), "choose from columns"),
        (lambda store: kaimu.import_base_map("map.csv", store, columns=["name"]), "`columns` must be a dict"),
        (lambda store: list(kaimu.places(5)), "`store` must be a path"),
        (lambda store: list(kaimu.places(store, counties=[5])), "counties: give a string"),
        (lambda store: list(kaimu.changes(store, after="3")), "`after` must be a whole number"),
        (lambda store: kaimu.export(None, store), "`out` must be a path"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(demo, call, advice):
    with pytest.raises(kaimu.KaimuError, match=advice):
        call(demo[1])


def test_one_entity_is_not_taken_for_its_letters():
    text = "Google bought DoubleClick in April 2007."
    assert (len(kaimu.activities(text, "Google")), len(kaimu.activities(text, "Oracle"))) == (1, 0)


def test_mining_imports_no_crawler_database_or_trainer(post):
    script = f"import kaimu, sys; list(kaimu.extract({str(post)!r})); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scrapy", "sqlalchemy", "celery", "sklearn"}.intersection(modules)
