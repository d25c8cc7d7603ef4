# make run                 the demo
# make run CORPUS=snli     SNLI, or any file, folder or study; ARGS adds flags
# make test
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test lint

run: $(VENV)/.run
	$(BIN)/corpus-stats run $(if $(CORPUS),"$(CORPUS)") $(ARGS)

# The tests start many processes, which PYTHONDONTWRITEBYTECODE would leave to compile the source.
test: $(VENV)/.test
	@$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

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
