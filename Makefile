# Every target sets up what it needs: the virtual environment, the software drivers and the npm packages.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := refmodel conformance backends tests evidence examples

.PHONY: certify test lint faults causes fault-seeds seeds mutation drivers engines bench python system node

certify: python system
	$(BIN)/gpuconform certify moderngl wgpu chromium --out build/certify $(ARGS)

test: python system node
	@tools/install-actionlint.sh
	$(BIN)/pytest -n 2 $(ARGS)

lint: python node
	$(BIN)/ruff check .
	$(BIN)/ruff format --check $(SOURCES)
	$(BIN)/mypy
	$(BIN)/mypy examples/texture.py
	$(BIN)/lint-imports
	npm run --silent lint

faults: python system
	$(BIN)/python -m evidence.faults $(ARGS)

causes: python system
	$(BIN)/python -m evidence.causes $(ARGS)

fault-seeds: python system
	$(BIN)/python -m evidence.faults --seeds 10

seeds: python system
	$(BIN)/python -m evidence.seeds moderngl wgpu chromium

mutation: python system
	$(BIN)/pip install --quiet --editable '.[mutation]'
	$(BIN)/python -m evidence.mutation model
	$(BIN)/python -m evidence.mutation backends

drivers: python system
	$(BIN)/python -m evidence.drivers

engines: python system node
	$(BIN)/python -m evidence.engines $(ARGS)

bench: python system node
	$(BIN)/python -m evidence.bench $(ARGS)

python: .venv/installed
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

system:
	@tools/install-drivers.sh

node: node_modules/.package-lock.json
node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
