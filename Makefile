# `make` builds bin/plainview, and needs only Go. Other targets install their tools
# under .tools/. A test whose program is missing skips and says so, or fails where
# PLAINVIEW_TEST_STRICT is set. `.ci/run` installs those programs.

export CGO_ENABLED = 0

TOOLS := .tools
TESTFLAGS ?=

GOLANGCI_VERSION := 2.12.2
GOLANGCI_LINT ?= $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint

# $(call skip,REASON) ends a recipe line whose optional program is missing.
skip = { echo "$@ skipped: $(1)" >&2; test -z "$$PLAINVIEW_TEST_STRICT"; exit; }

.PHONY: build test test-go race lint lint-go tools clean

build:
	go build -o bin/plainview ./cmd/plainview

include python/rules.mk plugins/dsh/rules.mk plugins/claude-code/rules.mk internal/test/hosts/rules.mk release/rules.mk training/rules.mk training/maincontent/rules.mk

test: test-go test-python test-dsh

test-go: build
	go test $(TESTFLAGS) ./...

# The race detector needs a C compiler. -short leaves out the tests that only drive other processes.
race:
	CGO_ENABLED=1 go test -race -short ./...

lint: lint-go lint-python lint-js

# Its cache holds absolute paths, so one that checkouts share reports files that are gone.
lint-go: export GOLANGCI_LINT_CACHE = $(CURDIR)/$(TOOLS)/golangci-cache
lint-go: $(filter $(TOOLS)/%,$(GOLANGCI_LINT))
	$(GOLANGCI_LINT) run ./...
	go mod tidy -diff

# Compiling it takes minutes, so a ready-made one comes first.
$(TOOLS)/golangci-lint-%/bin/golangci-lint: prefix = $(abspath $(TOOLS)/golangci-lint-$*)
$(TOOLS)/golangci-lint-%/bin/golangci-lint:
	rm -rf "$(prefix)"
	command -v micromamba >/dev/null && micromamba create --quiet --yes --prefix "$(prefix)" --channel conda-forge golangci-lint=$* \
		|| GOBIN="$(prefix)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$*

# Every download at once, for a machine that will run everything.
tools: $(PYTHON_TOOLS)/ready $(FRAMEWORKS)/ready $(CLAUDE_HOST)/ready $(DSH_HOST)/ready $(AGENT_HOSTS)/ready $(MCP_SERVERS)/ready $(JS_TOOLS)/ready $(filter $(TOOLS)/%,$(GOLANGCI_LINT))

clean:
	rm -rf bin dist $(TOOLS)
