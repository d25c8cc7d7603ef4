# make run                 the demo
# make run CORPUS=snli     SNLI, or any file, folder or study; ARGS adds flags
# make test
# make test-all            with the slow tests too
# make test-lowest         the tests, on the lowest versions that pyproject.toml allows
PYTHON ?= python3
VENV ?= .venv
LOWEST ?= build/lowest
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test test-all test-lowest lint

run: $(VENV)/.run
	$(BIN)/corpus-stats run $(if $(CORPUS),"$(CORPUS)") $(ARGS)

# Three processes keep two cores busy while the tests of servers wait.
PYTEST = --numprocesses 3 --dist loadfile -m "$(MARKS)" $(ARGS)
MARKS = not slow

# The tests start many processes, which PYTHONDONTWRITEBYTECODE would leave to compile the source.
test-all: MARKS =
test test-all: $(VENV)/.test
	@$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest $(PYTEST)

# In an environment of its own, without the models extra. Only uv can ask for the lowest versions.
test-lowest: $(LOWEST)/.test
	@$(LOWEST)/bin/python -m compileall -q src
	$(LOWEST)/bin/python -m pytest $(PYTEST)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'corpus-stats needs Python 3.11 or later: try make PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV), which takes a few minutes the first time."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[$*]"
	@touch $@ $(VENV)/.run $(VENV)/.test

$(LOWEST)/.test: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST)/bin/python --resolution lowest-direct \
		--requirements pyproject.toml --extra test --extra dask --editable .
	@touch $@
