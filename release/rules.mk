# Releases, and the record of the public surface. docs/releasing.md describes both.

# Such as "linux/amd64 darwin/arm64". Empty is all six.
TARGETS ?=
# A release for test-release to install. Without one, it builds this machine's target.
DIST ?=

.PHONY: release test-release pin

release: $(PYTHON_TOOLS)/ready
	$(PYTHON_TOOLS)/bin/python release/build.py dist $(TARGETS)

test-release:
	@$(need_python); $(MAKE) -s $(PYTHON_TOOLS)/ready && PLAINVIEW_TEST_DIST="$(DIST)" $(PYTEST) -m release

pin: export PLAINVIEW_TEST_PIN = 1
pin: $(PYTHON_TOOLS)/ready
	go test -count=1 -run '^TestSurface' ./cmd/plainview ./internal/frontend/pipe ./internal/test/compat
	$(PYTEST) python/tests/test_surface.py
