PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

# Set up, and load the five sample maps into includes.db.
demo: .venv/installed
	$(BIN)/etl load seeds/

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/sqlfluff lint sql

# Write the command and schema references again.
docs: .venv/installed
	$(BIN)/python -m docs.generate

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
