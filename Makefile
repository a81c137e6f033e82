PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint faults picture

demo: .venv/installed
	$(BIN)/auditor -C fixtures audit

test: .venv/installed-dev
	$(BIN)/python -m pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

faults: .venv/installed-dev
	$(BIN)/python -m pip install -q -e '.[fuzz]'
	$(BIN)/python checks/faults/run.py

picture: .venv/installed
	$(BIN)/python docs/picture.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -q -e '.[dev]'
	touch $@
