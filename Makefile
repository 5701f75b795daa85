PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: install demo test slow-test lint verify benchmarks clean

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/harness grade maze

test: install
	$(BIN)/pytest -q -n auto --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# What `test` leaves out: fault catching, sanitizers, mutants, the guides, and other judges' own tools.
slow-test: install
	$(BIN)/pytest -q -n auto --dist worksteal -m 'verify and not more_seeds'

# The same, on many seeds.
verify: install
	$(BIN)/pytest -q -n auto --dist worksteal -m verify

benchmarks: install
	for name in launch warm java tools description described shrinking hints inference fuzz needles solver wrong_answer classroom rerun scaling similarity strength cluster; do $(BIN)/python -m benchmarks.$$name || exit; done

clean:
	rm -rf $(VENV) build dist
