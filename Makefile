# Each target sets up the virtual environment that it needs. Only Python 3.11 or later is required.

PYTHON ?= $(shell command -v python3.11 || echo python3)
VENV ?= .venv
BENCH_VENV ?= .venv-bench
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo lab test lint bench papers

demo: $(VENV)/.package
	$(BIN)/nbrulex demo

lab: $(VENV)/.lab
	$(BIN)/jupyter lab $(LAB_ARGS) notebooks/01-first-tree.ipynb

test: $(VENV)/.group-test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(PYTEST_ARGS)

lint: $(VENV)/.group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

papers: $(VENV)/.package
	@$(BIN)/python -m benchmarks.papers $(PAPERS_ARGS)

# The peers have an environment of their own, so that their requirements never shape the main one.
bench:
	@$(MAKE) --silent VENV=$(BENCH_VENV) $(BENCH_VENV)/.group-bench
	@# FasterRisk pins old versions of NumPy and pandas that it does not need.
	@$(BENCH_VENV)/bin/python -m pip install --quiet --no-deps fasterrisk==0.1.10
	@$(BENCH_VENV)/bin/python -m benchmarks.peers $(BENCH_ARGS)

# The files below record what is installed, so that pip runs again only if pyproject.toml changes.
# Dependency groups need pip 25.1.
$(VENV)/.pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "nbrulex needs Python 3.11 or later: make PYTHON=/path/to/python3.11"; exit 1; }
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) 'pip>=25.1'
	@touch $@

$(VENV)/.package: pyproject.toml $(VENV)/.pip
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.lab: $(VENV)/.package
	$(INSTALL) --editable '.[lab]'
	@touch $@

$(VENV)/.group-%: $(VENV)/.package
	$(INSTALL) --group $*
	@touch $@
