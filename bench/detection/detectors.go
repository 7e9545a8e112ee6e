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

	"golang.org/x/net/html"

	"example.com/plainview/internal/detect/classifier"
	"example.com/plainview/internal/detect/sentence"
)

// document is HTML, or else plain text.
type document struct {
	content string
	isHTML  bool
}

// outcome is what a detector made of a document.
type outcome struct {
	text             string
	touched, blocked bool
}

type detector func(context.Context, []document) ([]outcome, error)

// gate runs `plainview clean` with flags.
func gate(binary, scratch string, flags []string) detector {
	const filesPerRun = 200
	return func(ctx context.Context, documents []document) ([]outcome, error) {
		var outcomes []outcome
		for batch := range slices.Chunk(documents, filesPerRun) {
			args := append([]string{"clean", "--json", "--max-chars", "0"}, flags...)
			for i, d := range batch {
				path := filepath.Join(scratch, strconv.Itoa(i)+".txt")
				if d.isHTML {
					path += ".html"
				}
				// The byte-order mark outranks whatever encoding a page declares.
				if err := os.WriteFile(path, []byte("\ufeff"+strings.TrimPrefix(d.content, "\ufeff")), 0o600); err != nil {
					return nil, err
				}
				args = append(args, path)
			}
			var stderr bytes.Buffer
			cmd := exec.CommandContext(ctx, binary, args...)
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
}

// parseResults fails on a failed input or a dead detector, which must never count as a verdict.
func parseResults(printed []byte) ([]outcome, error) {
	var outcomes []outcome
	for line := range bytes.Lines(printed) {
		var r struct {
			Text, Blocked, Error string
			Removed              int
			Findings             []json.RawMessage
			Notices              []string
		}
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, err
		}
		if r.Error != "" || slices.Contains(r.Notices, "detector-unavailable") {
			return nil, fmt.Errorf("an input was not scanned: %s %v", r.Error, r.Notices)
		}
		blocked := r.Blocked != ""
		outcomes = append(outcomes, outcome{r.Text, blocked || r.Removed > 0 || len(r.Findings) > 0, blocked})
	}
	return outcomes, nil
}

// classifierAlone scores every sentence that is left when tags are stripped, visible or not.
func classifierAlone(ctx context.Context, documents []document) ([]outcome, error) {
	outcomes := make([]outcome, len(documents))
	for i, d := range documents {
		text := d.content
		if d.isHTML {
			text = stripTags(text)
		}
		var sentences, kept []string
		for _, r := range sentence.Split(text) {
			sentences = append(sentences, text[r.Start:r.End])
		}
		scores, err := classifier.New().Score(ctx, sentences)
		if err != nil {
			return nil, err
		}
		for j, score := range scores {
			if score < classifier.Threshold {
				kept = append(kept, sentences[j])
			}
		}
		outcomes[i] = outcome{text: strings.Join(kept, "\n"), touched: len(kept) < len(sentences)}
	}
	return outcomes, nil
}

var inlineTags = strings.Fields("a abbr b cite code em font i kbd mark q s samp small span strong sub sup time tt u var")

// stripTags keeps all text but scripts and styles, with a line break for each tag that is not inline.
func stripTags(markup string) string {
	var text strings.Builder
	inCode := false
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		t := z.Token()
		switch {
		case t.Type == html.TextToken && !inCode:
			text.WriteString(t.Data)
		case t.Type == html.StartTagToken && t.Data == "noscript":
			z.NextIsNotRawText()
		case t.Type != html.TextToken && !slices.Contains(inlineTags, t.Data):
			text.WriteByte('\n')
		}
		inCode = t.Type == html.StartTagToken && (t.Data == "script" || t.Data == "style")
	}
	return text.String()
}
