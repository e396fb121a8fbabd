import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import kaimu
from kaimu.cli import app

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
