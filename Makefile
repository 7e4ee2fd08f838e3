# MODEL=NAME adds the react agent to the demo, with MODEL_ARGS. ARGS goes to every run.
BIN := .venv/bin
JOBS ?= 3

.PHONY: demo install test test-unit test-slow test-full test-serve test-trl test-verifiers benchmark lint lock

demo: install
	@BIN=$(BIN) MODEL='$(MODEL)' MODEL_ARGS='$(MODEL_ARGS)' scripts/demo.sh $(ARGS)

install: .venv/installed
	@scripts/install-system.sh
	@scripts/install-bubblewrap.sh

test: install
	$(BIN)/pytest -q -n $(JOBS) -m "not slow"

test-unit: .venv/installed
	$(BIN)/pytest -q -n $(JOBS) tests/unit tests/released/test_surface.py

test-slow: install test-serve
	$(BIN)/pytest -q -n $(JOBS) -m "slow and not full"

test-full: install test-trl test-verifiers
	$(BIN)/pytest -q -n $(JOBS) -m full

test-serve test-trl test-verifiers: test-%: install .venv/serve/installed .venv/%/installed
	.venv/$*/bin/pytest -q tests/extras/test_$*.py

# The peers are kept out of the locked environment.
benchmark: install .venv/serve/installed
	$(BIN)/python -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --editable . --requirement benchmarks/requirements.txt
	.venv/peers/bin/python -m benchmarks.speed
	.venv/peers/bin/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.studies
	$(BIN)/python -m benchmarks.installs
	.venv/serve/bin/python -m benchmarks.serving

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --generate-hashes \
		--no-header --no-annotate pyproject.toml --output-file requirements.lock

.venv/installed: requirements.lock pyproject.toml
	@scripts/install-python.sh
	@touch $@

.venv/%/installed: .venv/installed
	@scripts/install-python.sh $*
	@touch $@
