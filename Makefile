PYTHON ?= python3
PYTHONS := 3.11 3.12 3.13 3.14
FOUND = $(shell $(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])')
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test lint bench

run: .venv/run.installed  ## Open the dashboard. Pass options with ARGS="--port 9000".
	$(BIN)/foldline $(ARGS)

test: .venv/test.installed
	$(BIN)/pytest --numprocesses 2 -ra $(ARGS)

lint: .venv/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/test.installed  ## Run some of them with ARGS="fit reading".
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(if $(filter $(PYTHONS),$(FOUND)),,$(error Foldline needs one of Python $(PYTHONS), \
		but $(PYTHON) is $(or $(FOUND),missing). Name another, as in: make run PYTHON=python3.13))
	$(PYTHON) -m venv .venv

.venv/run.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/test.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev]"
	touch $@ .venv/run.installed
