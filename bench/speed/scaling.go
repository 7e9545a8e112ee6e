//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
)

// scaling measures the command's cold start, and how its cost grows with a page.
func (w workshop) scaling(pages []page, rounds int) error {
	jobs := []job{
		{"an empty Go program", 15, []string{w.at("empty")}},
		{"clean, a small page", 15, w.clean(w.at("small.html"))},
		{"clean, a small page with attacks", 15, w.clean("../../examples/hostile.html")},
	}
	if err := w.write("small.html", "<title>Kettles</title><h1>Three travel kettles</h1><p>We boiled a cup of water in each."); err != nil {
		return err
	}

	const small, large = 500_000, 5_000_000
	var joined strings.Builder
	for _, p := range slices.Backward(pages) {
		if joined.Len()+len(p.html) <= small {
			joined.Write(p.html)
		}
	}
	const paragraph = "<p class=entry>Entry # lists <a href=/e/#>one more thing</a> that the archive <em>has kept</em> since then.</p>\n"
	for _, c := range []struct{ name, content string }{
		{"0.5 MB of real pages", joined.String()},
		{"the same ten times", strings.Repeat(joined.String(), 10)},
		{"0.5 MB of short paragraphs", fill(small, paragraph)},
		{"5 MB of them", fill(large, paragraph)},
		{"5 MB of list items", "<ul>" + fill(large, "<li><a href=/e/#>The old mill</a> in valley #</li>\n")},
		{"5 MB of table rows", "<table>" + fill(large, "<tr><td>#</td><td><a href=/e/#>The old mill</a></td><td class=price>#.50</td><td>north of the river</td></tr>\n")},
		{"5 MB of highlighted code", "<pre>" + fill(large, "<span class=keyword>return</span> <span class=name>measure</span>(#)\n")},
		{"5 MB of English prose", fill(large, "<p>Mill # lies north of the river, where the valley opens towards the harbour. It was built of stone from quarry #.\n")},
		{"5 MB of Chinese prose", fill(large, "<p>第#号磨坊位于河流的北面，山谷在那里通向港口。它是用第#号采石场的石头建成的。\n")},
	} {
		if err := w.write(c.name+".html", c.content); err != nil {
			return err
		}
		// A short run alone would find a quiet moment that a long one cannot.
		runs := max(1, large/len(c.content))
		jobs = append(jobs, job{"clean, " + c.name, runs, w.clean(w.at(c.name + ".html"))})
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
		fmt.Printf("| %s | %.1f | %.0f |\n", j.name, best[i].Seconds()*1000, usage.peakMB)
	}
	return nil
}
