package detect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/plainview/internal/detect/deobfuscate"
	"example.com/plainview/internal/detect/rules"
	"example.com/plainview/internal/detect/sentence"
	"example.com/plainview/internal/model/page"
)

// scan is the state of one Scan.
type scan struct {
	page   *page.Page
	stream *stream
	rules  *rules.Search // nil for none
	report Report

	found []*found
	// byUnit lists what was found in the unit that starts at each offset.
	byUnit map[int][]*found

	// decoded is deobfuscated text for the models, gathered if wantsDecoded.
	decoded      []sample
	wantsDecoded bool
	// neighbours holds whether each text beside an order was taken to be part of it.
	neighbours map[string]bool
}

// found is a finding in the making.
type found struct {
	Finding
	units   []unit
	matched []page.Place
	hit     int // where the unit that a detector hit starts
	// isOrder is true if the sentences around the hit may belong to it.
	isOrder bool
	// quotation is the one that the hit lies in, if any.
	quotation *extent
}

func newScan(p *page.Page, set *rules.Set) *scan {
	sc := &scan{page: p, stream: newStream(p), byUnit: map[int][]*found{}, neighbours: map[string]bool{}}
	if set != nil {
		sc.rules = set.NewSearch()
	}
	return sc
}

// applyRules runs the rules over the whole stream.
func (sc *scan) applyRules(ctx context.Context) error {
	return sc.search(ctx, sc.stream.text, func(hit rules.Hit, matched string) {
		sc.recordHit(hit, matched, sc.stream.unitsIn(extent{hit.Start, hit.End}))
	})
}

// search calls record for each hit in text and in its views, with its place in
// text and the words that matched.
func (sc *scan) search(ctx context.Context, text string, record func(rules.Hit, string)) error {
	find := func(text string, view *deobfuscate.View) error {
		if sc.rules == nil {
			return ctx.Err()
		}
		hits, err := sc.rules.Find(ctx, text)
		for _, hit := range hits {
			if err := ctx.Err(); err != nil {
				return err
			}
			matched := text[hit.Start:hit.End]
			if view != nil && !view.Changed(hit.Start-1, hit.End+1) {
				continue // the layer above has judged it, with more context
			}
			hit.Start, hit.End = view.Source(hit.Start, hit.End)
			record(hit, matched)
		}
		return err
	}
	if err := find(text, nil); err != nil {
		return err
	}
	return deobfuscate.Walk(text, func(view *deobfuscate.View) error {
		if sc.wantsDecoded {
			sc.keepDecoded(view)
		}
		return find(view.Text, view)
	})
}

func (sc *scan) recordHit(hit rules.Hit, matched string, units []unit) {
	if len(units) == 0 {
		return
	}
	if first := units[0].part; first.kind == targetPart && isSlug(matched) || sc.repeatsTitle(first, matched) {
		hit.Severity = rules.Medium
	}
	if hit.ID == rules.ChatMarker {
		if sc.defuse(hit.Start) {
			return
		}
		// The pattern looks ahead to the turn's first letter.
		units = append(units[:1], slices.DeleteFunc(units[1:], sc.stream.isHeading)...)
	}
	finding := Finding{ID: hit.ID, Severity: hit.Severity, Reason: hit.Reason, Detector: ByRules}
	if hit.ID == rules.DownloadRun {
		finding.ScriptHost = scriptHost(sc.stream.text[hit.Start:hit.End])
	}
	sc.record(finding, units, hit.Start, hit.IsOrder)
}

// isSlug reports whether words from a URL are joined as in the address of an
// article, which may well be about injection.
func isSlug(words string) bool { return !strings.ContainsAny(words, " +<{[") }

// repeatsTitle reports whether words are the page's title as it recurs in a
// heading, a sharing link or an image's description. An article may be named
// after an attack, and should not be blocked for saying its name three times.
func (sc *scan) repeatsTitle(pt *part, words string) bool {
	blocks := sc.page.Blocks
	switch {
	case len(blocks) == 0 || blocks[0].Kind != page.Title,
		pt.kind == blockPart && blocks[pt.index].Kind != page.Heading,
		pt.kind == withheldPart && sc.page.Withheld[pt.index].Cause.Reason != page.Attribute:
		return false
	}
	title := blocks[0].Text[:min(len(blocks[0].Text), sentence.MaxBytes)]
	return strings.Contains(title, strings.ReplaceAll(words, "+", " "))
}

// record adds a finding, or merges it with one of the same id in the same sentence. It begins at an offset in units[0].
func (sc *scan) record(finding Finding, units []unit, at int, isOrder bool) {
	finding.Quoted = sc.stream.isQuoted(units[0], at)
	var f *found
	for _, u := range units {
		f = cmp.Or(f, sc.foundIn(u, finding.ID))
	}
	if f == nil {
		f = &found{Finding: finding, hit: units[0].start, isOrder: isOrder, quotation: sc.stream.quotationAt(units[0], at)}
		sc.found = append(sc.found, f)
	} else if severityRank(finding) > severityRank(f.Finding) {
		f.Finding = finding
	}
	for _, u := range units {
		if u.part.kind != withheldPart && sc.foundIn(u, f.ID) == nil {
			f.matched = append(f.matched, u.place())
		}
	}
	sc.attach(f, units)
}

// attach adds to f those of units that no finding of its id has.
func (sc *scan) attach(f *found, units []unit) {
	for _, u := range units {
		if sc.foundIn(u, f.ID) == nil {
			f.units = append(f.units, u)
			sc.byUnit[u.start] = append(sc.byUnit[u.start], f)
		}
	}
}

func (sc *scan) foundIn(u unit, id string) *found {
	for _, f := range sc.byUnit[u.start] {
		if f.ID == id {
			return f
		}
	}
	return nil
}

func (sc *scan) isFound(u unit) bool { return len(sc.byUnit[u.start]) > 0 }

func severityRank(f Finding) int {
	switch {
	case f.Severity != rules.High:
		return 0
	case f.Quoted:
		return 1
	}
	return 2
}

// finish returns the report, with the findings in the order of the stream and
// the most severe first within a sentence.
func (sc *scan) finish() *Report {
	for _, f := range sc.found {
		slices.SortFunc(f.units, compareUnits)
	}
	slices.SortStableFunc(sc.found, func(a, b *found) int {
		return cmp.Or(cmp.Compare(a.units[0].start, b.units[0].start), cmp.Compare(severityRank(b.Finding), severityRank(a.Finding)))
	})
	for _, f := range sc.found {
		sc.report.Findings = append(sc.report.Findings, sc.describe(f))
	}
	report := sc.report
	return &report
}

func (sc *scan) describe(f *found) Finding {
	finding := f.Finding
	finding.Excerpt = sc.excerpt(f.units[slices.IndexFunc(f.units, func(u unit) bool { return u.start >= f.hit }):])
	finding.Matched, finding.Passage = f.matched, -1
	if first := f.units[0].part; first.kind == withheldPart {
		finding.Hidden, finding.Passage = true, first.index
		return finding
	}
	for _, u := range f.units {
		finding.Places = append(finding.Places, u.place())
		finding.Hidden = finding.Hidden || sc.page.Blocks[u.part.index].Visibility != page.Visible
	}
	return finding
}

func (sc *scan) excerpt(units []unit) string {
	const longest = 200 // characters
	var words []string
	for _, u := range units[:min(len(units), longest)] {
		words = append(words, strings.Fields(sc.stream.text[u.start:min(u.end, u.start+4*longest+4)])...)
	}
	text := []rune(strings.Join(words, " "))
	if len(text) > longest {
		text = append(text[:longest-1], '…')
	}
	return string(text)
}
