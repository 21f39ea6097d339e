PYTHON ?= python3
BIN := .venv/bin
# Claude Code, Codex and Gemini CLI: 800 MB, so every checkout shares one copy of these versions.
AGENT_HOSTS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/yaad-test-hosts/$(firstword $(shell cksum tests/real_hosts/package.json))

.PHONY: demo test test-ladybug test-hosts hosts lint plugins docs benchmarks

demo: .venv/installed
	$(BIN)/yaad demo

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal

test-ladybug: .venv/installed
	YAAD_STORE_ENGINE=ladybug $(BIN)/pytest -n auto --dist worksteal tests/store

test-hosts: .venv/installed hosts
	AGENT_HOSTS=$(AGENT_HOSTS) $(BIN)/pytest -n auto --dist worksteal tests/real_hosts

hosts: $(AGENT_HOSTS)/installed

plugins: .venv/installed
	$(BIN)/python -m yaad.hosts.plugins

docs: .venv/installed
	$(BIN)/python docs/reference.py

# Those that need no outside data.
benchmarks: .venv/installed
	for name in retrieval conflicts learning redaction year hooks explorer concurrent_clients soak team growth; do \
		echo "== $$name"; PYTHONPATH=tests $(BIN)/python benchmarks/$$name.py || exit; \
	done

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	touch $@

$(AGENT_HOSTS)/installed:
	mkdir -p $(@D)
	cp tests/real_hosts/package.json $(@D)
	npm install --prefix $(@D) --no-audit --no-fund --loglevel=error
	touch $@
