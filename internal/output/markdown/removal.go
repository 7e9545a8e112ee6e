package markdown

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/fence/marker"
)

// content is a block's text as it will be shown: defused, and with a marker in
// place of each removal.
type content struct {
	text  string
	spans []page.Span
	marks []extent // of the markers, in order
}

type extent struct{ start, end int }

// edit replaces an extent of a block's text, which may be empty, with a marker.
type edit struct {
	extent
	rule, scriptHost string
	at               extent // where the marker ends up
}

func compareRemovals(a, b page.Removal) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), strings.Compare(a.Rule, b.Rule))
}

func (w *writer) content(i int) content {
	b := &w.blocks[i]
	defuse := marker.Defuse
	if b.File != nil {
		defuse = marker.DefuseFile
	}
	if w.page > 0 {
		defuse = func(s string) string { return marker.DefusePages(marker.Defuse(s)) }
	}
	text, removals := defuseTokens(defuse(b.Text), w.removals[i])
	if len(removals) == 0 {
		return content{text: text, spans: b.Spans}
	}

	edits := mergedEdits(b, removals)
	var out strings.Builder
	var c content
	from := 0
	for i := range edits {
		e := &edits[i]
		out.WriteString(text[from:e.start])
		if e.start == e.end && e.start > 0 {
			out.WriteByte(' ')
		}
		e.at.start = out.Len()
		out.WriteString(marker.Removed(e.rule))
		if e.scriptHost != "" {
			out.WriteString(" (script at " + e.scriptHost + ")")
		}
		if b.File != nil {
			out.WriteString(lineEnds(text[e.start:e.end])) // later lines keep their numbers
		}
		e.at.end = out.Len()
		c.marks = append(c.marks, e.at)
		from = e.end
	}
	c.text = out.String() + text[from:]

	lost := map[int]bool{}
	for _, r := range removals {
		if r.InTarget {
			lost[r.Span] = true
		}
	}
	for i, span := range b.Spans {
		if moved, ok := move(span, edits); ok && !lost[i] {
			c.spans = append(c.spans, moved)
		}
	}
	return c
}

// defuseTokens applies the removals that only defuse, and returns the others.
func defuseTokens(text string, all []page.Removal) (string, []page.Removal) {
	isToken := func(r page.Removal) bool { return r.Defuse }
	if !slices.ContainsFunc(all, isToken) {
		return text, all
	}
	out := []byte(text)
	for _, r := range all {
		if r.Defuse {
			copy(out[r.Start:], toParentheses.Replace(text[r.Start:r.End]))
		}
	}
	return string(out), slices.DeleteFunc(slices.Clone(all), isToken)
}

var toParentheses = strings.NewReplacer("<", "(", "[", "(", ">", ")", "]", ")")

// mergedEdits returns a block's removals in order. Those that overlap are joined, and
// so are neighbouring sentences that one rule removed. The marker for a target goes after the text of its link.
func mergedEdits(b *page.Block, removals []page.Removal) []edit {
	edits := make([]edit, 0, len(removals))
	for _, r := range removals {
		start, end := r.Start, r.End
		if r.InTarget {
			start, end = b.Spans[r.Span].End, b.Spans[r.Span].End
		}
		end = min(max(end, 0), len(b.Text))
		edits = append(edits, edit{extent: extent{min(max(start, 0), end), end}, rule: r.Rule, scriptHost: r.ScriptHost})
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	merged := edits[:1]
	for _, e := range edits[1:] {
		last := &merged[len(merged)-1]
		continues := e.start == last.end+1 && b.Text[last.end] == ' ' && e.rule == last.rule && e.scriptHost == last.scriptHost
		if continues || e.start < last.end || e.start == last.end && (e.start == e.end || last.start == last.end) {
			last.end = max(last.end, e.end)
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// move returns a span with its offsets in the edited text. A span that lost any
// of its text is dropped, so a link never outlives the sentence that offered it.
func move(span page.Span, edits []edit) (page.Span, bool) {
	next := sort.Search(len(edits), func(i int) bool { return edits[i].end > span.Start })
	if next < len(edits) && edits[next].start < span.End {
		return span, false
	}
	if next > 0 {
		shift := edits[next-1].at.end - edits[next-1].end
		span.Start, span.End = span.Start+shift, span.End+shift
	}
	return span, true
}
