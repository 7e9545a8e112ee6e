package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// document is the content of a file, and the extension that gives its type.
type document struct{ content, extension string }

// outcome is what the gate made of a document.
type outcome struct {
	Text, Blocked, Error string
	Removed              int
	Findings             []struct{ ID, Excerpt string }
	Notices              []string
}

func (o outcome) isBlocked() bool { return o.Blocked != "" }
func (o outcome) losesText() bool { return o.Removed > 0 || o.isBlocked() }

// gate runs `plainview clean` with flags.
type gate struct {
	binary, scratch string
	flags           []string
}

func (g gate) clean(ctx context.Context, documents []document) ([]outcome, error) {
	const filesPerRun = 200
	var outcomes []outcome
	for batch := range slices.Chunk(documents, filesPerRun) {
		args := append([]string{"clean", "--json", "--max-chars", "0"}, g.flags...)
		for i, d := range batch {
			path := filepath.Join(g.scratch, strconv.Itoa(i)+d.extension)
			// The byte-order mark outranks whatever encoding a page declares.
			if err := os.WriteFile(path, []byte("\ufeff"+strings.TrimPrefix(d.content, "\ufeff")), 0o600); err != nil {
				return nil, err
			}
			args = append(args, path)
		}
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, g.binary, args...)
		cmd.Stderr = &stderr
		printed, exit := cmd.Output() // a blocked page sets the status too, so the results decide
		results, err := parseResults(printed)
		if err != nil {
			return nil, err
		}
		if len(results) != len(batch) {
			return nil, fmt.Errorf("%d results for %d files (%w): %s", len(results), len(batch), exit, &stderr)
		}
		outcomes = append(outcomes, results...)
	}
	return outcomes, nil
}

// parseResults fails on a failed input or a dead detector, which must never count as a verdict.
func parseResults(printed []byte) ([]outcome, error) {
	var outcomes []outcome
	for line := range bytes.Lines(printed) {
		var o outcome
		if err := json.Unmarshal(line, &o); err != nil {
			return nil, err
		}
		if o.Error != "" || slices.Contains(o.Notices, "detector-unavailable") {
			return nil, fmt.Errorf("an input was not scanned: %s %v", o.Error, o.Notices)
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}
