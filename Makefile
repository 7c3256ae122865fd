PYTHON ?= python3
BIN := .venv/bin
# pip would compile every module of every dependency. Python instead keeps those few that are imported.
INSTALL := $(BIN)/pip install --quiet --no-compile -c constraints.txt -e
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-windows lint simulator bench

run: .venv/installed
	$(BIN)/playproof spire study $(SOURCE) -o report

test: .venv/installed-dev
	$(MAKE) --no-print-directory -j 2 simulator lint
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

# A test that passes its time limit ends its worker, which xdist then replaces.
test-windows:
	WINE_TIME_LIMIT=10m tests/wine.sh -m playproof spire fight "The Heart" --fights 100 --jobs 1
	WINE_TIME_LIMIT=90m tests/wine.sh -m pytest -p tests.without_jax -n 2 --dist loadfile --no-loadscope-reorder -rfEs $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compiles the simulator, which the tests then load from the cache.
simulator: .venv/installed-dev
	$(BIN)/playproof spire fight "The Heart" --fights 100 --jobs 1

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[dev]"
	touch $@ .venv/installed
