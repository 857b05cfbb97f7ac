PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PIP_INSTALL := $(BIN)/pip install -qq --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint bench setup

demo: setup
	@$(BIN)/python -m signoff.harness.demo r030 $(MODEL)

test: setup
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	@set -e; for benchmark in benchmarks/[a-z]*.py; do $(BIN)/python $$benchmark; echo; done

setup: $(READY)
	@$(BIN)/python -m signoff.sandboxes.install

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("signoff needs Python 3.11 or later. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	@echo "Installing packages. This takes a minute or two."
# On Linux, PyPI's torch brings gigabytes of CUDA. Unless pip has sources of its own, get the CPU build.
	@if [ "$$(uname)" = Linux ] && ! $(BIN)/pip config list | grep -E 'index-url|find-links' >/dev/null; then \
		$(PIP_INSTALL) --no-deps torch --index-url https://download.pytorch.org/whl/cpu || echo "Taking torch from PyPI instead."; fi
	@$(PIP_INSTALL) -e '.[dev]'
	@touch $@
