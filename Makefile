PYTHON ?= python3
BIN := .venv/bin
IN_PARALLEL := --numprocesses auto --dist worksteal

.PHONY: demo test test-lowest bytecode lint docs

# Set up, and load the five sample maps into includes.db.
demo: .venv/installed
	$(BIN)/etl load seeds/

test: .venv/installed-dev bytecode
	$(BIN)/pytest $(IN_PARALLEL)

# The same tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv-lowest/installed bytecode
	.venv-lowest/bin/pytest $(IN_PARALLEL)

# Many tests start `etl`. Where Python may not cache bytecode, each would compile it again.
bytecode: .venv/pyvenv.cfg
	$(BIN)/python -m compileall -q etl migrations

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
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

.venv-lowest/installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	sed -nE 's/.*"([a-z][a-z0-9.-]*)(\[.*\])?>=([0-9.]+).*/\1==\3/p' $< > .venv-lowest/versions.txt
	.venv-lowest/bin/pip install --quiet --constraint .venv-lowest/versions.txt --editable ".[test]"
	touch $@
