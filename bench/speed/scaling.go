//go:build unix

package main

import (
	"errors"
	"fmt"
)

// startup measures the command's cold start.
func (w workshop) startup(rounds int) error {
	const runs = 15
	jobs := []job{
		{"an empty Go program", runs, []string{w.at("empty")}},
		{"clean --no-classifier, a small page", runs, w.clean("--no-classifier", w.at("small.html"))},
		{"clean, a small page", runs, w.clean(w.at("small.html"))},
		{"clean, a small page with attacks", runs, w.clean("../../examples/hostile.html")},
	}
	if err := w.write("small.html", "<title>Kettles</title><h1>Three travel kettles</h1><p>We boiled a cup of water in each."); err != nil {
		return err
	}
	best, err := quickestCPU(jobs, rounds)
	if err != nil {
		return err
	}
	fmt.Println("| process | CPU ms | peak MB |\n|---|--:|--:|")
	for i, j := range jobs {
		usage, err := w.measure(j.argv)
		if err != nil {
			return fmt.Errorf("%s: %w", j.name, err)
		}
		fmt.Printf("| %s | %.0f | %.0f |\n", j.name, best[i].Seconds()*1000, usage.peakMB)
	}
	return nil
}

// scaling measures what ten times the input costs, in each format.
func (w workshop) scaling(rounds int) error {
	const small, large = 400_000, 4_000_000
	text := newWords()
	fmt.Println("| format | CPU s for 0.4 MB | for 4 MB | ratio | peak MB for 0.4 MB | for 4 MB | ratio |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, c := range []struct {
		name, extension string
		make            func(size int) string
	}{
		{"HTML", ".html", text.article}, {"text", ".txt", text.text}, {"JSON", ".json", text.json}, {"XML", ".xml", text.xml},
		{"CSV", ".csv", text.csv}, {"Markdown", ".md", text.changelog}, {"feed", ".rss", text.feed}, {"mail", ".eml", text.mail},
		{"Word", ".docx", text.word}, {"PDF", ".pdf", text.pdf},
	} {
		short, long := "short"+c.extension, "long"+c.extension
		if err := errors.Join(w.write(short, c.make(small)), w.write(long, c.make(large))); err != nil {
			return err
		}
		// The small one runs twice, since the first PDF on a machine has PDFium compiled.
		best, err := w.quickestUsage(rounds, w.clean(w.at(short)), w.clean(w.at(short)), w.clean(w.at(long)))
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		one, ten := best[1], best[2]
		fmt.Printf("| %s | %.2f | %.2f | %.1f | %.0f | %.0f | %.1f |\n", c.name,
			one.seconds, ten.seconds, ten.seconds/one.seconds, one.peakMB, ten.peakMB, ten.peakMB/one.peakMB)
	}
	return nil
}
