import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text, update
from sqlalchemy.exc import StatementError

from pipelines.errors import KaimuError
from store.database import Store, lock, open_store
from store.errors import StoreError
from store.locks import try_lock
from store.migrations import revisions
from store.runs import add_counts, finish_run, get_run, last_runs, read_counts, start_run
from store.schema.base import whole_schema
from store.schema.work import run_counts
from tests.support.servers import free_port

NOW = datetime(2026, 10, 5, 4, tzinfo=UTC)


def test_migrations_build_exactly_the_declared_schema(store):
    with store.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": revisions.VERSION_TABLE})
        assert compare_metadata(context, whole_schema()) == []


def test_a_store_of_the_first_revision_is_upgraded_with_its_rows(store_location):
    with Store(store_location) as old, old.write() as connection:
        revisions.upgrade(connection, revisions.known()[0])
        run = start_run(connection, NOW, NOW)
    with open_store(store_location) as store, store.read() as connection:
        assert revisions.stored(connection, "") == revisions.known()[-1]
        assert last_runs(connection, 5) == [run]


def test_processes_that_start_together_migrate_once(store_location):
    script = (
        "import sys; from store.database import open_store; input(); open_store(sys.argv[1], create=True)"
    )
    command = [sys.executable, "-c", "import alembic.command; print(flush=True);" + script, store_location]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda process: process.communicate("\n")[1], processes)) == ["", "", ""]
    with open_store(store_location) as store, store.read() as connection:
        assert connection.scalars(text("SELECT * FROM kaimu_version")).all() == revisions.known()[-1:]


def test_a_newer_store_is_refused(store):
    with store.write() as connection:
        connection.execute(text("UPDATE kaimu_version SET version_num = '9999'"))
    with pytest.raises(KaimuError, match="newer Kaimu"):
        open_store(store.location, create=True)


def test_a_missing_store_is_not_made_by_reading_it(store_location, tmp_path):
    with pytest.raises(KaimuError, match="there is no store"):
        open_store(store_location)
    assert list(tmp_path.iterdir()) == []


def test_other_files_are_refused_and_left_alone(tmp_path):
    table, database = tmp_path / "places.csv", tmp_path / "other.db"
    table.write_text("name,address\n" * 50)
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("CREATE TABLE pages (id)")
    for path, message in [(table, "not a Kaimu store"), (database, "another program's")]:
        before = path.read_bytes()
        with pytest.raises(KaimuError, match=message):
            open_store(path, create=True)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    "location", ["mysql://user:hunter2@db/x", "postgresql://u:hunter2@h:port/x", ":memory:"]
)
def test_unusable_locations_are_explained(location):
    with pytest.raises(KaimuError, match="postgresql://") as refusal:
        open_store(location, create=True)
    assert "hunter2" not in str(refusal.value)


def test_an_unreachable_server_is_named_without_its_password():
    with pytest.raises(StoreError, match=r"kaimu:\*\*\*@127\.0\.0\.1") as refusal:
        open_store(f"postgresql://kaimu:hunter2@127.0.0.1:{free_port()}/x?password=hunter2")
    assert "hunter2" not in str(refusal.value)


def test_a_path_is_only_a_path(tmp_path):
    path = tmp_path / "新 資料夾" / "50%?#.db"
    with open_store(path, create=True) as store, open_store(store.location) as again:
        assert again.path == path and path.exists()


def test_nul_and_lone_surrogates_are_stored(store):
    with store.write() as connection:
        run = start_run(connection, NOW, NOW, plan={"text": "a\0b\ud800c\\u0000"})
        finish_run(connection, run.id, "failed", NOW, note="a\0b\ud800c")
        stored = get_run(connection, run.id)
    assert (stored.note, stored.plan) == ("a\ufffdb\ufffdc", {"text": "a\ufffdb\ufffdc\\u0000"})


def test_times_come_back_in_utc_and_need_a_zone(store):
    with store.write() as connection:
        run = start_run(connection, NOW.astimezone(timezone(timedelta(hours=8))), NOW)
        assert (run.started_at, run.started_at.tzinfo) == (NOW, UTC)
        with pytest.raises(StatementError, match="no time zone"):
            start_run(connection, datetime(2026, 10, 5), NOW)


def test_a_block_that_raises_commits_nothing(store):
    with pytest.raises(ZeroDivisionError), store.write() as connection:
        start_run(connection, NOW, NOW)
        raise ZeroDivisionError
    with store.read() as connection:
        assert last_runs(connection, 5) == []


def test_a_reader_keeps_its_snapshot_and_blocks_no_writer(store):
    with store.read() as reader:
        assert last_runs(reader, 5) == []
        with store.write() as writer:
            start_run(writer, NOW, NOW)
        assert last_runs(reader, 5) == []


def test_writers_under_one_lock_lose_no_update(store):
    with store.write() as connection:
        run = start_run(connection, NOW, NOW)
        add_counts(connection, run.id, {"pages": 1})

    def read_then_write(_):
        with store.write() as connection:
            lock(connection, "counter")
            value = connection.scalar(select(run_counts.c.value))
            connection.execute(update(run_counts).values(value=value + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read_then_write, range(40)))
    with store.read() as connection:
        assert read_counts(connection, run.id) == {"pages": 41}


def test_a_lock_has_one_holder_at_a_time(store):
    with try_lock(store, "a") as first, try_lock(store, "a") as second, try_lock(store, "b") as other:
        assert (first, second, other) == (True, False, True)
    with try_lock(store, "a") as later:
        assert later


def test_postgresql_is_told_to_look_for_clients_that_have_vanished(postgres_url):
    with open_store(postgres_url, create=True) as store, store.read() as connection:
        assert connection.scalar(text("SHOW tcp_keepalives_idle")) == "30"


def test_a_full_disk_is_explained_and_loses_nothing(sqlite_store):
    with sqlite_store.write() as connection:
        kept = start_run(connection, NOW, NOW)
    with pytest.raises(StoreError, match="is full"), sqlite_store.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        start_run(connection, NOW, NOW, plan={"text": "x" * 100_000})
    with sqlite_store.read() as connection:
        assert last_runs(connection, 5) == [kept]
