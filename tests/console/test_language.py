import re
from pathlib import Path

import kaimu.console
from kaimu.console.language import CHINESE
from pipelines.taiwan.categories import CATEGORIES
from store.exports.filters import NOVELTIES, STATUSES
from store.places.edits import EDITABLE
from tests.console.serving import texts
from workers.queues import QUEUES
from workers.summary import FUNNEL

FOLDER = Path(kaimu.console.__file__).parent


def test_the_catalogue_has_every_text_and_no_other():
    templates = "".join(path.read_text() for path in FOLDER.rglob("*.html"))
    code = "".join(path.read_text() for path in FOLDER.glob("*.py"))
    used = {found[1] for found in re.findall(r"""\b_\((["'])(.+?)\1[,)]""", templates)}
    assert used - CHINESE.interface.keys() == set()
    assert [text for text in CHINESE.interface.keys() - used if f'"{text}"' not in code] == []
    for english, chinese in CHINESE.interface.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", chinese)), english
    stored = {*STATUSES, *NOVELTIES, *EDITABLE, *QUEUES, *FUNNEL.values(), *CATEGORIES}
    assert stored - CHINESE.terms.keys() == set()


def test_a_message_is_translated_part_by_part():
    assert CHINESE.message("Run 3 failed: every source failed: ptt: timed out.") == (
        "第 3 輪失敗：所有來源都失敗：ptt：逾時。"
    )
    assert CHINESE.message("something {new}") == "something {new}"


def test_the_language_follows_the_browser_until_one_is_chosen(serve, sqlite_store):
    visitor = serve(sqlite_store)
    assert texts(visitor.page("/places"), "h1") == ["Places"]
    visitor.headers["Accept-Language"] = "ja, zh-TW;q=0.9, en;q=0.8"
    shown = visitor.page("/places")
    assert (shown.html["lang"], texts(shown, "h1")) == ("zh-Hant", ["地點"])
    visitor.get(shown.select_one("#account a")["href"])
    assert texts(visitor.page("/review"), "h1") == ["Review"]
