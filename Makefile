PYTHON ?= python3
BIN := .venv/bin
# Without npm, the tests that need a JavaScript test runner are skipped.
JS_TOOLS := $(if $(shell command -v npm),tests/js/node_modules/.installed)

.PHONY: demo test quick coverage lint faults picture

demo: .venv/installed-demo
	@$(BIN)/python docs/demo.py

# `COVERAGE=1 make test` also measures which lines run.
test: .venv/installed-dev $(JS_TOOLS)
ifeq ($(COVERAGE),1)
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest -q -n auto
else
	$(BIN)/python -m pytest -q -n auto
endif

# The tests that are not marked `slow`.
quick: .venv/installed-dev
	$(BIN)/python -m pytest -q -n auto -m "not slow"

# Reports on the last measured run, and fails below the floor in pyproject.toml.
coverage: .venv/installed-dev
	$(BIN)/coverage report

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

faults: .venv/installed-dev
	$(BIN)/python -m pip install -q -e '.[fuzz]'
	$(BIN)/python checks/faults/run.py

picture: .venv/installed-dev
	$(BIN)/python docs/picture.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

# The demo's sample project has tests of its own.
.venv/installed-demo: .venv/installed
	$(BIN)/python -m pip install -q pytest
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -q -e '.[dev]'
	touch $@

tests/js/node_modules/.installed: tests/js/package.json
	cd tests/js && npm install --no-package-lock --no-audit --no-fund
	touch $@
