# The Python package's tests, and the linters for all Python in the repository.

PYTHON ?= python3
PYTHON_TOOLS := .tools/python

# $(call skip,REASON) ends a recipe line whose optional program is missing, as a
# failure where PLAINVIEW_TEST_STRICT is set.
skip = { echo "$@ skipped: $(1)" >&2; test -z "$$PLAINVIEW_TEST_STRICT"; exit; }

.PHONY: test-python lint-python

test-python: build
	@$(PYTHON) -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || $(call skip,it needs Python 3.11 or later with venv); \
	$(MAKE) -s $(PYTHON_TOOLS)/ready && $(PYTHON_TOOLS)/bin/python -m pytest -q

# mypy gets one folder at a time, since scripts in different ones may share a name.
lint-python: $(PYTHON_TOOLS)/ready
	$(PYTHON_TOOLS)/bin/ruff check .
	$(PYTHON_TOOLS)/bin/ruff format --check .
	@set -e; for folder in $$(git ls-files -co --exclude-standard '*.py' | cut -d/ -f1 | sort -u); do \
		echo mypy --strict $$folder; $(PYTHON_TOOLS)/bin/mypy $$folder; \
	done

$(PYTHON_TOOLS)/ready: python/requirements-test.txt
	$(PYTHON) -m venv --clear $(PYTHON_TOOLS)
	$(PYTHON_TOOLS)/bin/python -m pip install --quiet --no-compile -r $<
	touch $@
