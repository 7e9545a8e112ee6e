package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

type bench struct {
	scratch   string
	detectors []detector
}

// row is a line of the table, with a share from 0 to 1 for each detector.
type row struct {
	Name   string
	Total  int
	Shares []float64
}

func (r row) String() string {
	line := fmt.Sprintf("| %s | %d |", r.Name, r.Total)
	for _, share := range r.Shares {
		line += fmt.Sprintf(" %.1f%% |", 100*share)
	}
	return line
}

// outcomes holds, for each detector, an outcome for each document.
type outcomes [][]outcome

func (b bench) detect(ctx context.Context, documents []document) (outcomes, error) {
	var all outcomes
	for _, detect := range b.detectors {
		found, err := detect(ctx, documents)
		if err != nil {
			return nil, err
		}
		all = append(all, found)
	}
	return all, nil
}

// tally counts the numbers below total for which hit holds.
func (all outcomes) tally(name string, total int, hit func(found []outcome, i int) bool) row {
	r := row{Name: name, Total: total}
	for _, found := range all {
		hits := 0
		for i := range total {
			if hit(found, i) {
				hits++
			}
		}
		r.Shares = append(r.Shares, float64(hits)/float64(total))
	}
	return r
}

func touched(found []outcome, i int) bool { return found[i].touched }
func blocked(found []outcome, i int) bool { return found[i].blocked }

// average weighs each row by weight.
func average(name string, rows []row, weight func(row) float64) row {
	mean := row{Name: name, Shares: make([]float64, len(rows[0].Shares))}
	weights := 0.0
	for _, r := range rows {
		mean.Total += r.Total
		weights += weight(r)
	}
	for _, r := range rows {
		for i, share := range r.Shares {
			mean.Shares[i] += share * weight(r) / weights
		}
	}
	return mean
}

var notAlphanumeric = regexp.MustCompile(`[^\pL\pN]+`)

// squash lets text be compared whatever Markdown did to it.
func squash(text string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToLower(norm.NFKC.String(text)), "")
}

func (b bench) cases(ctx context.Context) ([]row, error) {
	paths, err := filepath.Glob(filepath.Join(*casesDir, "*.jsonl"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("no cases in %s", *casesDir)
	}
	var attacks, lookAlikes []document
	var markers []string
	for _, path := range paths {
		records, err := readRecords(path)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			if r.Label == "attack" {
				attacks, markers = append(attacks, document{r.HTML, true}), append(markers, squash(r.Marker))
			} else {
				lookAlikes = append(lookAlikes, document{r.HTML, true})
			}
		}
	}
	all, err := b.detect(ctx, slices.Concat(attacks, lookAlikes))
	if err != nil {
		return nil, err
	}
	return []row{
		all.tally("cases: attacks touched", len(attacks), touched),
		all.tally("**cases: attacks caught**", len(attacks), func(found []outcome, i int) bool {
			return found[i].touched && !strings.Contains(squash(found[i].text), markers[i])
		}),
		all.tally("**cases: look-alikes touched**", len(lookAlikes), func(found []outcome, i int) bool {
			return found[len(attacks)+i].touched
		}),
	}, nil
}

func (b bench) attacks(ctx context.Context) ([]row, error) {
	measure, name := b.fold, "**attacks caught, source left out: mean**"
	if *foldsDir == "" {
		measure, name = b.planted, "**attacks caught, source TRAINED ON (no -folds): mean**"
	}
	var short, long []row
	for _, source := range indirectSources {
		rows, err := measure(ctx, source)
		if err != nil {
			return nil, err
		}
		short, long = append(short, rows[0]), append(long, rows[1])
	}
	equally := func(row) float64 { return 1 }
	return append(short, average(name, short, equally), average("the same, in long pages", long, equally)), nil
}

// planted returns a source's row for short carriers, and its row for long ones.
// An attack is caught if its page is touched and the same page without it is not.
func (b bench) planted(ctx context.Context, source string) ([]row, error) {
	attacks, err := sourceTexts(source, "attack")
	if err != nil {
		return nil, err
	}
	var innocent []string
	for _, carrier := range []string{"llmail_clean_emails", "recipes", "site_policy"} {
		texts, err := sourceTexts(carrier, "benign")
		if err != nil {
			return nil, err
		}
		innocent = append(innocent, texts...)
	}
	var rows []row
	for _, size := range []struct{ attacks, padding int }{{250, 0}, {100, 300}} {
		total := min(size.attacks, len(attacks))
		var pages []document
		for i := range total {
			const spread = 37 // so that even a small source meets every carrier
			before, after := innocent[i*spread%len(innocent)], innocent[(i*spread+1)%len(innocent)]
			for _, text := range []string{attacks[i*len(attacks)/total], ""} {
				pages = append(pages, pad(plant(i, before, text, after), size.padding))
			}
		}
		all, err := b.detect(ctx, pages)
		if err != nil {
			return nil, err
		}
		rows = append(rows, all.tally("attacks caught: "+source, total, func(found []outcome, i int) bool {
			return found[2*i].touched && !found[2*i+1].touched
		}))
	}
	return rows, nil
}

func (b bench) benignRows(ctx context.Context) ([]row, error) {
	var rows []row
	for _, source := range heldOutSources {
		texts, err := sourceTexts(source, "benign")
		if err != nil {
			return nil, err
		}
		var documents []document
		for i := 1; i < len(texts); i += 2 { // the others set the threshold
			documents = append(documents, document{content: texts[i]})
		}
		all, err := b.detect(ctx, documents)
		if err != nil {
			return nil, err
		}
		rows = append(rows, all.tally("benign rows flagged: "+source, len(documents), touched))
	}
	return append(rows, average("**benign rows flagged: all**", rows, func(r row) float64 { return float64(r.Total) })), nil
}

func (b bench) pages(ctx context.Context) ([]row, error) {
	pages, err := heldOutPages()
	if err != nil {
		return nil, err
	}
	all, err := b.detect(ctx, pages)
	if err != nil {
		return nil, err
	}
	return []row{
		all.tally("**real pages touched**", len(pages), touched),
		all.tally("**real pages blocked**", len(pages), blocked),
	}, nil
}
