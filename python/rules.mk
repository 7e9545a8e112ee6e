# The Python package's tests, and the linters for all Python in the repository.

PYTHON ?= python3
PYTHON_TOOLS := $(TOOLS)/python
PYTEST := $(PYTHON_TOOLS)/bin/python -m pytest -q

need_python = $(PYTHON) -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	|| $(call skip,it needs Python 3.11 or later with venv)

FRAMEWORKS := $(TOOLS)/frameworks

.PHONY: test-python test-frameworks lint-python

test-python: build
	@$(need_python); $(MAKE) -s $(PYTHON_TOOLS)/ready && $(PYTEST) -m 'not release and not frameworks'

test-frameworks: build
	@$(need_python); $(MAKE) -s $(FRAMEWORKS)/ready && $(FRAMEWORKS)/bin/python -m pytest -q python/tests/test_frameworks.py

# mypy gets one folder at a time, since scripts in different ones may share a name.
lint-python: $(PYTHON_TOOLS)/ready
	$(PYTHON_TOOLS)/bin/ruff check .
	$(PYTHON_TOOLS)/bin/ruff format --check .
	@set -e; for folder in $$(git ls-files -co --exclude-standard '*.py' | cut -d/ -f1 | sort -u); do \
		echo mypy --strict $$folder; $(PYTHON_TOOLS)/bin/mypy $$folder; \
	done

$(PYTHON_TOOLS)/ready: python/requirements-test.txt
$(FRAMEWORKS)/ready: python/requirements-frameworks.txt
$(PYTHON_TOOLS)/ready $(FRAMEWORKS)/ready:
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --no-compile -r $<
	touch $@
