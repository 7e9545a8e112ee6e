# `make` builds bin/plainview. `make test` needs only Go; tests that need another
# program skip and say so. `.ci/run` installs those programs.

export CGO_ENABLED = 0

TOOLS := .tools
VENV := $(TOOLS)/venv/bin
GOLANGCI_LINT ?= golangci-lint
TESTFLAGS ?=

.PHONY: build test race lint lint-go lint-python lint-js release clean

build:
	go build -o bin/plainview ./cmd/plainview

test: build
	go test $(TESTFLAGS) ./...

# The race detector needs a C compiler. -short leaves out the tests that only drive other processes.
race:
	CGO_ENABLED=1 go test -race -short ./...

lint: lint-go lint-python lint-js

lint-go:
	$(GOLANGCI_LINT) run ./...
	go mod tidy -diff

include python/rules.mk plugins/dsh/rules.mk

clean:
	rm -rf bin dist $(TOOLS)
