import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import kaimu
from kaimu.cli import app
from tests.support import cluster

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
REFERENCE = PAGES[ROOT / "docs/commands.md"]


def commands_in(group):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from ((f"{name} {inner}", found) for inner, found in commands_in(command))
        else:
            yield name, command


COMMANDS = dict(commands_in(typer.main.get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_and_is_in_the_manual(name):
    result = CliRunner().invoke(app, [*name.split(), "--help"])
    assert result.exit_code == 0 and COMMANDS[name].help
    options = [parameter for parameter in COMMANDS[name].params if parameter.opts[0].startswith("--")]
    assert [option.opts[0] for option in options if not option.help] == []
    assert re.search(f"`{name}[ `]", REFERENCE)


def test_the_version_is_the_projects():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert CliRunner().invoke(app, ["--version"]).stdout == f"kaimu {version}\n"


@pytest.mark.parametrize(
    "command",
    [
        *("console --port 0", "status", "alive", "pause", "resume", "stop", "remine", "requeue", "changes"),
        *(
            "export -",
            "place find 麵",
            "place review",
            "place undo 1",
            "forget a.example",
            "backup b.db",
            "train",
        ),
    ],
)
def test_a_mistyped_store_is_named_and_not_made(tmp_path, command):
    done = subprocess.run(
        [*cluster.KAIMU, *command.split(), "--store", "typo.db"],
        cwd=tmp_path,
        env=cluster.environment(),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 1 and f"there is no store at {tmp_path / 'typo.db'}" in done.stderr
    assert not list(tmp_path.iterdir())


def test_each_field_of_extract_is_in_the_manual(post):
    [row] = kaimu.extract(post)
    assert [field for field in row if f"`{field}`" not in REFERENCE] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_each_link_in_the_manual_leads_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors, f"{file}#{anchor}"


def test_help_imports_nothing_heavy():
    script = "import kaimu.cli, sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pydantic", "sqlalchemy", "scrapy", "rich"}.intersection(modules)
