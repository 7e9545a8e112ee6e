package provenance

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/monitor/address"
	"example.com/plainview/internal/monitor/decode"
)

// text is what is kept of the prose of one result.
type text struct {
	source string // a description that is safe to show
	filter filter
}

func (t text) size() int { return len(t.source) + len(t.filter) }

// maxTextBytes keeps one text from pushing out all the others, and from taking so
// long that a host gives up on its hook.
const maxTextBytes = limit.ProseBytes / 8

// AddProse remembers untrusted text in all its readings, with the further keys that
// marksOf finds in it, for [Ledger.Marked].
func (l *Ledger) AddProse(source, prose string, marksOf func(string) []string) {
	if len(prose) > maxTextBytes {
		prose, l.Overflowed = prose[:maxTextBytes], true
	}
	readings := append([]string{decode.Unescape(prose)}, slices.Collect(decode.Decoded(prose))...)
	keys, runBytes := map[string]bool{}, 0
	for _, mark := range marksOf(prose) {
		keys[mark] = true
	}
	for i, reading := range readings {
		addShortValues(keys, reading)
		readings[i] = address.Fold(reading)
		runBytes += len(readings[i])
	}
	if runBytes == 0 {
		return
	}
	f := newFilter(runBytes, len(keys))
	for key := range keys {
		f.addKey(key)
	}
	for _, run := range readings {
		f.addRun(run)
	}
	l.addText(text{source, f})
	if l.textBytes > limit.ProseBytes {
		l.forgetOldest()
	}
}

func (l *Ledger) addText(t text) { l.texts, l.textBytes = append(l.texts, t), l.textBytes+t.size() }

// addShortValues keeps whole the words and addresses that are too short to have grams.
func addShortValues(keys map[string]bool, text string) {
	add := func(value string) {
		if len(value) < minRunBytes {
			keys[value] = true
		}
	}
	seen := map[string]bool{}
	for token := range strings.FieldsSeq(text) {
		if seen[token] {
			continue
		}
		seen[token] = true
		words := address.Words(token)
		for _, word := range words {
			add(word)
		}
		if len(words) > 1 {
			add(strings.Join(words, ""))
			for a := range address.Find(token) {
				add(address.Fold(a.Key))
				add(address.Fold(a.Host))
			}
		}
	}
}

func (l *Ledger) forgetOldest() {
	all := l.texts
	for len(all) > 1 && l.textBytes > trimmed(limit.ProseBytes) {
		l.textBytes, all = l.textBytes-all[0].size(), all[1:]
	}
	l.texts, l.Overflowed = nil, true
	l.trims++
	for _, t := range all { // a filter that was read from a log would keep all of that in memory
		l.texts = append(l.texts, text{t.source, slices.Clone(t.filter)})
	}
}

// Marked returns the source of the first text that has mark, or "".
func (l *Ledger) Marked(mark string) string {
	return l.first(keyProbe(mark).isIn)
}

// FirstMarked returns the source of the first text whose marks satisfy match, or "".
func (l *Ledger) FirstMarked(match func(has func(mark string) bool) bool) string {
	return l.first(func(f filter) bool { return match(f.hasKey) })
}

func (l *Ledger) first(matches func(filter) bool) string {
	for _, t := range l.texts {
		if matches(t.filter) {
			return t.source
		}
	}
	return ""
}

// InProse returns the source of the first text that holds value in any spelling, or "".
func (l *Ledger) InProse(value string) string { return l.first(holds(value)) }

// Together reports whether one text holds both values.
func (l *Ledger) Together(a, b string) bool {
	holdsA, holdsB := holds(a), holds(b)
	return l.first(func(f filter) bool { return holdsA(f) && holdsB(f) }) != ""
}

func holds(value string) func(filter) bool {
	folded := address.Fold(value)
	spellings := []string{folded}
	if len(folded) >= gramBytes { // shorter words turn into other words
		at := strings.ReplaceAll(value, "@", "at")
		spellings = append(decode.Turns(folded), address.Fold(at), address.Fold(strings.ReplaceAll(at, ".", "dot")))
	}
	// A short value counts only as a word, unless it has several parts, or is in a
	// script that puts no spaces between words.
	anywhere := len(address.Words(value)) > 1 || utf8.RuneCountInString(folded) <= len(folded)/3
	var probes []probe
	for _, s := range spellings {
		if len(s) >= minRunBytes || anywhere {
			probes = append(probes, runProbe(s))
		}
		if len(s) < minRunBytes && folded != "" {
			probes = append(probes, keyProbe(s))
		}
	}
	return func(f filter) bool { return slices.ContainsFunc(probes, func(p probe) bool { return p.isIn(f) }) }
}
