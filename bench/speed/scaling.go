//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
)

// scaling measures the command's cold start, and how its cost grows with a page.
func (w workshop) scaling(pages []page) error {
	fmt.Println("| process | CPU ms | peak MB |\n|---|--:|--:|")
	if err := w.printCost("an empty Go program", 31, []string{w.at("empty")}); err != nil {
		return err
	}
	if err := w.printCost("clean, a small page", 31, w.clean("../../examples/hostile.html")); err != nil {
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
		if err := w.write("in.html", c.content); err != nil {
			return err
		}
		if err := w.printCost("clean, "+c.name, 3, w.clean(w.at("in.html"))); err != nil {
			return err
		}
	}
	return nil
}

func (w workshop) printCost(name string, runs int, argv []string) error {
	cpu, err := medianCPU(runs, argv)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	usage, err := w.measure(argv)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	fmt.Printf("| %s | %.1f | %.0f |\n", name, cpu.Seconds()*1000, usage.peakMB)
	return nil
}
