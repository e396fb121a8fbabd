PYTHON ?= python3
INSTALL = .venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
PACKAGES = kaimu workers crawler store pipelines

.PHONY: demo test lint cluster lock

demo: .venv/installed
	.venv/bin/kaimu demo

test: .venv/installed-dev
	.venv/bin/pytest --quiet -rs --numprocesses auto --maxprocesses 4 --durations 10

lint: .venv/installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

cluster: .venv/installed
	deploy/cluster.sh

lock: .venv/installed-dev
	.venv/bin/uv pip compile --quiet --universal --all-extras --no-header --no-annotate --python-version 3.11 \
		--output-file requirements.lock pyproject.toml

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	.venv/bin/python -m compileall -q $(PACKAGES)
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev,japanese,flower]'
	touch $@
