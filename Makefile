PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest

.PHONY: run test test-lowest lint format bench soak

run: .venv/.run
	$(BIN)/twistd -n marabunta --sparring $(ARGS)

# Playwright's synchronous API can't share a process with a reactor.
test: .venv/.dev .venv/.browser
	$(BIN)/pytest -q -n 2 --ignore tests/browser
	$(BIN)/pytest -q -n 2 --dist loadfile -p no:twisted tests/browser

# With the lowest version of each library that setup.cfg allows.
test-lowest: $(LOWEST)/.dev
	$(LOWEST)/bin/pytest -q -n 2 --ignore tests/browser

lint: .venv/.dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

format: .venv/.dev node_modules
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	npm run --silent format

bench: .venv/.dev .venv/.browser
	$(BIN)/python -m benchmarks $(ARGS)

# ARGS=--short takes ten minutes.
soak: .venv/.dev
	$(BIN)/python -m soak $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/.run

$(LOWEST)/.dev: setup.cfg
	$(PYTHON) -m venv $(LOWEST)
	sed -nE 's/^    ([a-z0-9.-]+)(\[.*\])? >=([0-9.]+).*/\1==\3/p' setup.cfg > $(LOWEST)/lowest.txt
	$(LOWEST)/bin/pip install --quiet --constraint $(LOWEST)/lowest.txt --editable '.[dev]'
	touch $@

.venv/.browser: | .venv/.dev
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install --with-deps chromium
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
