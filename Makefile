PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-ladybug lint

demo: .venv/installed
	$(BIN)/yaad demo

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal

test-ladybug: .venv/installed
	YAAD_STORE_ENGINE=ladybug $(BIN)/pytest -n auto --dist worksteal tests/store

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	touch $@
