import pytest
from typer.testing import CliRunner

from kaimu.cli import app
from tests.support.evidence import quick_table, table

__all__ = ["quick_table", "table"]


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes to a file of the given name."""

    def save(content, name="base.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def command(sqlite_store):
    """Runs a command on the SQLite store. Its errors are raised."""

    def command(*arguments):
        arguments = [*map(str, arguments), "--store", sqlite_store.location]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return command
