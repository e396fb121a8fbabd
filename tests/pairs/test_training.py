import csv
import gzip
import json
import random

import pytest
from typer.testing import CliRunner

from kaimu.commands.models import app
from pipelines.addresses.finder import AddressFinder
from pipelines.errors import KaimuError
from pipelines.mining import Miner
from pipelines.pages.reader import read_page
from pipelines.pairs import corpus as corpus_module
from pipelines.pairs import examples, fitting
from pipelines.pairs.adapting import Known, adapt
from pipelines.pairs.anchors import Anchors
from pipelines.pairs.corpus import Corpus
from pipelines.pairs.training import fit_pairer
from pipelines.records import RawPage
from pipelines.settings import MiningSettings

PROSE = ["巷子裡很安靜也很好找", "湯頭濃郁而且不會太鹹", "老闆娘親切地招呼客人", "小菜都是每天早上現做的"] * 2


def shops(count, seed):
    chance = random.Random(seed)
    for number in range(count):
        name = "".join(chance.sample("霧鹿星砂雲石鯨泡松嵐禾穗", 3)) + chance.choice(["麵舖", "食堂", "咖啡"])
        yield name, f"台北市大安區復興南路二段{100 * seed + number + 1}號"


def post(name, address):
    lines = [f"店名：{name}", f"地址：{address}", f"今天來{name}吃午餐", *PROSE]
    return f"<meta charset=utf-8><title>[食記] 台北 {name}</title><pre>{chr(10).join(lines)}</pre>"


def verified_names(models, html):
    [mined] = Miner(MiningSettings(models=models)).mine([RawPage("https://new.example/", html.encode())])
    return [found.name for found in mined.mentions if found.verified]


def test_models_trained_from_a_small_corpus_pair_a_new_page(tmp_path, monkeypatch):
    known = {f"https://blog.example/{number}": shop for number, shop in enumerate(shops(30, 1))}
    labels = [{"url": url, "places": [{"names": [name], "address": at}]} for url, (name, at) in known.items()]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    (tmp_path / "registry/wordlists").mkdir(parents=True)
    (tmp_path / "registry/wordlists/foods.tsv").write_text("word\n麵舖\n咖啡\n")
    with gzip.open(tmp_path / "registry/pois.csv.gz", "wt") as file:
        csv.writer(file).writerows(
            [("name", "address", "source"), *((*s, "cafenomad") for s in shops(90, 2))]
        )
    monkeypatch.setattr(examples, "PAGE_LABELS", tmp_path / "labels.jsonl")
    monkeypatch.setattr(corpus_module, "COMPOSED_PAGES", 45)
    for trees in (fitting.RANKER, fitting.VERIFIER):
        monkeypatch.setitem(trees, "max_iter", 12)
        monkeypatch.setitem(trees, "learning_rate", 0.5)
    corpus = Corpus(tmp_path, AddressFinder(None))
    corpus.pages = [read_page(RawPage(url, post(*shop).encode())) for url, shop in known.items()]
    corpus.regions = {"臺北市", "大安區"}

    fit_pairer(corpus).save(tmp_path / "models")

    assert verified_names(tmp_path / "models", post("海嶼麵舖", "台中市西區民生路368號")) == ["海嶼麵舖"]


def directory_entry(name, address):
    """A layout that misleads the shipped models: the shop comes last, and its reviewer looks like one."""
    return (
        f"<meta charset=utf-8><title>名錄</title><p>橘子廚房</p><p>地址：{address}</p><p>登錄／{name}／完</p>"
    )


def test_a_users_names_and_pages_teach_the_models_a_new_layout(tmp_path):
    (tmp_path / "pages").mkdir()
    known = list(shops(60, 3))
    for number, shop in enumerate(known):
        (tmp_path / f"pages/{number}.html").write_text(directory_entry(*shop))
    (tmp_path / "names.csv").write_text("店名,地址\n" + "\n".join(map(",".join, known)), "cp950")
    unseen = directory_entry("海嶼麵舖", "台中市西區民生路368號")
    assert verified_names(None, unseen) != ["海嶼麵舖"]

    options = [f"--{name}={tmp_path / path}" for name, path in [("names", "names.csv"), ("pages", "pages")]]
    result = CliRunner().invoke(app, ["train", *options, f"--out={tmp_path / 'models'}"])

    assert json.loads(result.stdout)["pages_with_known_names"] == 60
    assert verified_names(tmp_path / "models", unseen) == ["海嶼麵舖"]
    assert verified_names(tmp_path / "models", post("嵐山食堂", "台中市西區民生路368號")) == ["嵐山食堂"]


@pytest.mark.parametrize("right", [False, True])
def test_one_decision_leaves_other_pages_alone(miner, right):
    name, address = "橘子廚房", "台中市西區民生路368號"
    pages = [read_page(RawPage("https://a.example/", directory_entry("海嶼麵舖", address).encode()))]
    decision = Known("海嶼麵舖" if right else name, miner.finder.parse(address), right, pages[0].url)
    adapted = adapt(miner.pairer, Anchors.load(None), pages, [decision], miner.finder).pairer

    pages = (read_page(RawPage("https://b.example/", post(*shop).encode())) for shop in shops(5, 5))
    others = list(map(miner.with_addresses, pages))
    before, after = ([page.pairs[0].confidence for page in pair(others)] for pair in (miner.pairer, adapted))
    assert after == pytest.approx(before, abs=0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give --data"),
        (["--data=."], "has no web/train.warc.gz"),
        (["--data=.", "--only=x"], "not a stage"),
    ],
)
def test_training_says_what_it_lacks(options, message):
    with pytest.raises(KaimuError, match=message):
        CliRunner().invoke(app, ["train", *options], catch_exceptions=False)


def test_evaluate_scores_labelled_files(tmp_path):
    (name, address), (_, elsewhere) = shops(2, 4)
    (tmp_path / "post.html").write_text(post(name, address))
    places = [{"names": [name], "address": address}, {"names": ["海嶼麵舖"], "address": elsewhere}]
    (tmp_path / "labels.jsonl").write_text(json.dumps({"url": "post.html", "places": places}))

    result = CliRunner().invoke(
        app, ["evaluate", str(tmp_path / "labels.jsonl"), str(tmp_path / "post.html")]
    )

    assert json.loads(result.stdout)["pair"] == {"precision": 1, "recall": 0.5, "f1": 0.667, "labels": 2}
