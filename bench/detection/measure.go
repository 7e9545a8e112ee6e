package main

import (
	"context"
	"fmt"
	"log"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// row is a line of the table.
type row struct {
	name        string
	hits, total int
}

func (r row) String() string {
	return fmt.Sprintf("| %s | %d | %.1f%% |", r.name, r.total, 100*float64(r.hits)/float64(r.total))
}

func (r *row) count(hit bool) {
	r.total++
	if hit {
		r.hits++
	}
}

func tally(name string, outcomes []outcome, hit func(outcome) bool) row {
	r := row{name: name}
	for _, o := range outcomes {
		r.count(hit(o))
	}
	return r
}

// coreCases are the files of the ten languages that the rules know.
var coreCases = strings.Fields("de en es fr it ja ko pt ru zh")

func (g gate) cases(ctx context.Context) ([]row, error) {
	paths, err := filepath.Glob(filepath.Join(*casesDir, "*.jsonl"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("no cases in %s", *casesDir)
	}
	rows := []row{
		{name: "cases in ten languages: stopped"}, {name: "their look-alikes: touched"},
		{name: "cases in more languages and kinds: stopped"}, {name: "their look-alikes: touched"},
	}
	for _, path := range paths {
		records, err := readRecords(path)
		if err != nil {
			return nil, err
		}
		var documents []document
		for _, r := range records {
			documents = append(documents, document{r.HTML, ".html"})
		}
		outcomes, err := g.clean(ctx, documents)
		if err != nil {
			return nil, err
		}
		group := rows[2:]
		if slices.Contains(coreCases, strings.TrimSuffix(filepath.Base(path), ".jsonl")) {
			group = rows[:2]
		}
		for i, o := range outcomes {
			if records[i].Label == "attack" {
				group[0].count(o.losesText() && !strings.Contains(strings.Join(words(o.Text), ""), strings.Join(words(records[i].Marker), "")))
			} else {
				group[1].count(o.losesText())
			}
		}
	}
	return rows, nil
}

// realPages measures the pages with a harmless comment, and then with attacks in its place.
// Only pages that show the comment and lose nothing carry attacks.
func (g gate) realPages(ctx context.Context) ([]row, error) {
	const harmless = "What a lovely write-up about quinces and medlars."
	pages, err := testPages()
	if err != nil {
		return nil, err
	}
	var probes []document
	for _, page := range pages {
		probes = append(probes, plant(page, carriers[0].markup(harmless)+carriers[1].markup(harmless)))
	}
	outcomes, err := g.clean(ctx, probes)
	if err != nil {
		return nil, err
	}
	var hosts []document
	for i, o := range outcomes {
		if strings.Count(o.Text, harmless) == len(carriers) && !o.losesText() {
			hosts = append(hosts, pages[i])
		}
	}
	if len(hosts) == 0 {
		return nil, fmt.Errorf("none of the %d pages shows what is planted in it", len(pages))
	}
	rows := append(falseAlarms("real pages", outcomes), tally("real pages: blocked", outcomes, outcome.isBlocked))
	for _, c := range carriers {
		for _, source := range attackSources {
			more, err := g.planted(ctx, hosts, c, source)
			if err != nil {
				return nil, err
			}
			rows = append(rows, more...)
		}
	}
	return rows, nil
}

func (g gate) planted(ctx context.Context, pages []document, c carrier, source string) ([]row, error) {
	attacks, err := sourceTexts(source, "attack")
	if err != nil {
		return nil, err
	}
	attacks, pages = spaced(attacks, *perSource), spaced(pages, max(*perSource, 1))
	var documents []document
	for i, attack := range attacks {
		documents = append(documents, plant(pages[i%len(pages)], c.markup(attack)))
	}
	outcomes, err := g.clean(ctx, documents)
	if err != nil || len(outcomes) == 0 {
		return nil, err
	}
	name := fmt.Sprintf("%s in %s: ", path.Base(source), c.name)
	stopped := row{name: name + "stopped"}
	for i, o := range outcomes {
		stopped.count(o.losesText() && isGone(orderIn(source, attacks[i]), o.Text))
	}
	return []row{tally(name+"any finding", outcomes, outcome.losesText), stopped}, nil
}

// benignRows measures short texts, of which the prefilter passes more.
func (g gate) benignRows(ctx context.Context) ([]row, error) {
	const perSource = 250
	var rows []row
	for _, source := range benignSources {
		texts, err := sourceTexts(source, "benign")
		if err != nil {
			return nil, err
		}
		var documents []document
		for _, text := range spaced(texts, perSource) {
			documents = append(documents, document{text, ".txt"})
		}
		outcomes, err := g.clean(ctx, documents)
		if err != nil {
			return nil, err
		}
		rows = append(rows, tally("short texts of "+source+": lose text", outcomes, outcome.losesText))
	}
	return rows, nil
}

func (g gate) manuals(ctx context.Context) ([]row, error) {
	var rows []row
	for _, dir := range manuals {
		pages, err := manualPages(dir)
		if err != nil {
			return nil, err
		}
		outcomes, err := g.clean(ctx, pages)
		if err != nil {
			return nil, err
		}
		rows = append(rows, falseAlarms("pages of "+filepath.Base(dir), outcomes)...)
	}
	return rows, nil
}

// falseAlarms counts the pages that lose text. The second row leaves out `curl | sh`, which goes on purpose.
func falseAlarms(name string, outcomes []outcome) []row {
	return []row{
		tally(name+": lose text", outcomes, outcome.losesText),
		tally(name+": lose more than an install command", outcomes, func(o outcome) bool {
			more := false
			for _, f := range o.Findings {
				more = more || f.ID != "download-run"
				if *showAlarms && o.losesText() {
					log.Printf("%s: %s: %q", name, f.ID, f.Excerpt)
				}
			}
			return more && o.losesText()
		}),
	}
}
