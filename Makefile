# Everything installs into ./.venv, since `robot` is also another package's import name.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow check

demo: .venv/installed
	$(BIN)/bricklearn demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto

test-slow: .venv/installed-dev
	$(BIN)/pytest -n auto -m slow

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
