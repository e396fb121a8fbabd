import json
import logging
import sys
from datetime import time
from pathlib import Path

import pytest

from pipelines.errors import KaimuError
from workers.logs import JsonFormatter, Redactor, TextFormatter
from workers.settings import Settings, load_settings

SECRETS = {
    "store": "postgresql://kaimu:pg/secret@db/kaimu",
    "broker": "redis://:redis%23secret@queue",
    "proxy": "http://me:proxy-secret@proxy.example:3128",
    "brave_key": "brave-secret",
}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.delenv("KAIMU_CONFIG")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "kaimu.toml"


def test_flags_win_over_variables_and_those_over_the_file(file, monkeypatch):
    file.write_text("delay = 1\nsearch_delay = 1\nbatch_size = 1\ndaily_at = '4:30'")
    monkeypatch.setenv("KAIMU_DELAY", "2")
    monkeypatch.setenv("KAIMU_SEARCH_DELAY", "2")
    monkeypatch.setenv("KAIMU_BATCH_SIZE", "")
    settings = load_settings(delay=3, search_delay=None)
    assert (settings.delay, settings.search_delay, settings.batch_size) == (3, 2, 1)
    assert settings.daily_at == time(4, 30)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp950"])
def test_the_file_reads_as_windows_saves_it(file, encoding):
    site = '[[Sites]]\r\nName = "論壇"\r\nURL = "http://a.example"\r\nlinks = "a"\r\nencoding = "Big5"\r\n'
    file.write_bytes(f'Cities = ["台北市", "高雄市"]\r\nlog-format = "JSON"\r\n{site}'.encode(encoding))
    settings = load_settings()
    assert (settings.cities, settings.log_format) == (["台北市", "高雄市"], "json")
    assert [(site.name, site.encoding) for site in settings.sites] == [("論壇", "big5")]


@pytest.mark.parametrize(
    "text", ["台北市,台中市", "台北市、台中市", "台北市， 台中市,", '["台北市", "台中市"]']
)
def test_a_variable_can_hold_a_list(monkeypatch, text):
    monkeypatch.setenv("KAIMU_CITIES", text)
    monkeypatch.setenv("KAIMU_FEEDS", "http://a.example/feed?tags=1,2, https://b.example/feed")
    settings = load_settings()
    assert settings.cities == ["台北市", "台中市"]
    assert settings.feeds == ["http://a.example/feed?tags=1,2", "https://b.example/feed"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("serch_delay = 1", r"`serch_delay` \(in kaimu.toml\) is not a setting; did you mean `search_delay`"),
        ("city = '台北市'", "did you mean `cities`"),
        ("[[sites]]\nname = 'a'\nurl = 'http://a.example'\nlink = 'a'", "did you mean `links`"),
        ("delay = -1", "`delay`.*greater than or equal to 0"),
        ("lease_seconds = nan", "`lease_seconds`"),
        ("daily_at = 3", "time of day"),
        ("daily_at = '03:00+00:00'", "leave the zone out"),
        ("[crawl]\ndelay = 1", r"a section \[crawl\]"),
        ("delay = 1\r\ncities = [“台北市”]", "line 2.*LEFT DOUBLE QUOTATION MARK"),
        ("delay =\xa01", "NO-BREAK SPACE"),
        ("delay = = 1", "not valid TOML.*line 1"),
    ],
)
def test_a_mistake_in_the_file_is_named(file, text, message):
    file.write_text(text, encoding="utf-8")
    with pytest.raises(KaimuError, match=message):
        load_settings()


def test_a_mistyped_variable_is_an_error_and_a_foreign_one_a_warning(monkeypatch, caplog):
    monkeypatch.setenv("KAIMU_PORT_8000_TCP", "tcp://10.0.0.1:8000")
    assert load_settings() == Settings()
    assert "KAIMU_PORT_8000_TCP" in caplog.text
    monkeypatch.setenv("KAIMU_BROKR", "redis://queue")
    with pytest.raises(KaimuError, match=r"KAIMU_BROKR.*did you mean `broker`"):
        load_settings()


def test_a_plan_overrides_only_what_it_names():
    settings = load_settings(delay=5, cities=["台北市"], **SECRETS).with_plan({"delay": 1})
    assert settings == load_settings(delay=1, cities=["台北市"], **SECRETS)


def test_secrets_show_in_neither_settings_nor_their_errors():
    assert "secret" not in repr(load_settings(**SECRETS)).lower().replace("secretstr", "")
    with pytest.raises(KaimuError) as refusal:
        load_settings(broker="amqp://me:secret@queue", proxy="me:secret@proxy")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("formatter", [TextFormatter, JsonFormatter])
def test_logs_mask_secrets_in_messages_and_tracebacks(formatter):
    leaks = f"{SECRETS} redis#secret http://you:other-secret@a.example/feed?api_key=url-secret&page=2"
    try:
        raise ValueError(leaks)
    except ValueError:
        record = logging.LogRecord("workers", logging.ERROR, "", 0, "failed: %s", (leaks,), sys.exc_info())
    line = formatter(Redactor(load_settings(**SECRETS))).format(record)
    assert "secret" not in line.replace(__file__, "").replace("mask_secrets", "")
    assert "a.example/feed?api_key=***&page=2" in line
    if formatter is JsonFormatter:
        assert json.loads(line)["level"] == "error" and "\n" not in line


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"| `{name}` |" not in page] == []
