version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    rules:
      # Printing to a terminal or a builder has no error that we could act on.
      - linters: [errcheck]
        text: "fmt\\.Fprint"
      # Rules and tests hold other languages, and misspellings on purpose.
      - linters: [misspell]
        path: "_test\\.go$"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
