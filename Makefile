PYTHON ?= python3
BIN := .venv/bin

.PHONY: run quick test lint bench messages

run: .venv/installed
	$(BIN)/treetutor

quick: .venv/installed-for-tests
	$(BIN)/pytest --quick -q -rfE

test: .venv/installed-for-tests
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-for-tests
	set -e; for script in benchmarks/[a-z]*.py; do $(BIN)/python $$script; done

# Merges the messages into each catalogue. `make messages NEW=ko` starts a language.
messages: .venv/installed
	$(BIN)/python tools/extract_messages.py $(NEW)

.venv/installed: requirements.txt pyproject.toml
	@echo "Installing TreeTutor into .venv. This happens once, and takes a few minutes."
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/installed-for-tests: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
