PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo lint test test-real

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q recipelint
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@

demo: install
	@bash sample_recipes/demo.sh $(BIN)/recipelint

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	$(BIN)/pytest -n auto

test-real: .venv/installed-dev .venv/installed-real
	$(BIN)/pytest -n auto -m real tests/real
