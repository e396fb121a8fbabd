from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from pipelines.addresses.records import Address
from pipelines.errors import KaimuError
from pipelines.records import Mention, MinedPage, RawPage
from pipelines.settings import MiningSettings
from store import copying
from store.copying import back_up, copy_store
from store.database import open_store
from store.pages import FetchedPage, save_pages
from store.places import saving
from store.places.resolving import resolve_pending
from store.runs import add_counts, last_runs, start_run
from store.schema.base import whole_schema
from store.schema.work import pages

NOW = datetime(2026, 10, 5, 4, 0, 0, 123456, tzinfo=UTC)


def add_shop(store, name, number):
    url, address = f"http://a.example/{number}", Address("臺北市", "大安區", road="復興南路", number=number)
    mention = Mention(url, name, address, str(address), 0.99, True, f"{name}在{address}")
    with store.write() as connection:
        run = start_run(connection, NOW, NOW, plan={"cities": ["台北市"]})
        save_pages(connection, [FetchedPage(RawPage(url, bytes(range(256))), NOW, run.id)])
        saving.save_pages(connection, [saving.FetchedMentions(MinedPage(url, [mention]), NOW)], "v1", NOW)
        resolve_pending(connection, MiningSettings(), NOW)
        add_counts(connection, run.id, {"pages": 1})


def contents(store):
    with store.read() as connection:
        return {
            table.name: sorted(map(repr, connection.execute(select(table))))
            for table in whole_schema().sorted_tables
        }


def test_sqlite_moves_into_postgresql_with_its_ids_and_work_goes_on(sqlite_store, postgres_url):
    for name, number in [("山嵐麵屋", "1"), ("晴窗咖啡", "3"), ("霧峰小館", "5")]:
        add_shop(sqlite_store, name, number)
    with sqlite_store.write() as connection:
        connection.execute(pages.delete().where(pages.c.id == 2))
    with open_store(postgres_url, create=True) as target:
        assert copy_store(sqlite_store, target)["places"] == 3
        assert contents(target) == contents(sqlite_store)
        add_shop(target, "星野甜點", "7")
        with target.read() as connection:
            assert sorted(connection.scalars(select(pages.c.id))) == [1, 3, 4]


def test_a_backup_restores_into_either_database(store, postgres_server, tmp_path):
    add_shop(store, "山嵐麵屋", "1")
    path = tmp_path / "backups" / "monday.db"
    back_up(store, path)
    assert list(path.parent.iterdir()) == [path]
    for location in (tmp_path / "restored.db", postgres_server.new_database()):
        with open_store(path) as backup, open_store(location, create=True) as restored:
            copy_store(backup, restored)
            assert contents(restored) == contents(store)


def test_a_backup_of_a_store_in_use_is_one_snapshot(store, tmp_path, monkeypatch):
    add_shop(store, "山嵐麵屋", "1")
    before, copy_table = contents(store), copying._copy_table

    def copy_while_workers_write(table, reader, writer):
        copied = copy_table(table, reader, writer)
        if table.name == "runs":
            add_shop(store, "晴窗咖啡", "3")
        return copied

    monkeypatch.setattr(copying, "_copy_table", copy_while_workers_write)
    back_up(store, tmp_path / "backup.db")
    with open_store(tmp_path / "backup.db") as backup:
        assert contents(backup) == before != contents(store)


def test_nothing_is_ever_overwritten(store, tmp_path):
    add_shop(store, "山嵐麵屋", "1")
    path = tmp_path / "backup.db"
    back_up(store, path)
    with pytest.raises(KaimuError, match="exists already"):
        back_up(store, path)
    with open_store(path) as backup, pytest.raises(KaimuError, match="already holds data"):
        copy_store(backup, store)
    with store.read() as connection:
        assert len(last_runs(connection, 5)) == 1
