package detect

import (
	"strings"
	"unicode"

	"example.com/plainview/internal/detect/deobfuscate"
	"example.com/plainview/internal/detect/sentence"
)

// sample is a text for the models, and the part of the stream that it stands for.
type sample struct {
	text string
	extent
}

// samples returns all that the models judge: the sentences of the blocks, then
// the wordy targets, then what was decoded.
func (sc *scan) samples() []sample {
	s := sc.stream
	samples := make([]sample, 0, len(s.parts)+len(sc.decoded))
	for i := range s.parts {
		switch pt := &s.parts[i]; pt.kind {
		case blockPart:
			if pt.units == nil {
				pt.units = s.split(sc.page, pt)
			}
			for _, u := range pt.units {
				samples = append(samples, sample{s.text[u.start:u.end], u})
			}
		case targetPart:
			for _, text := range targetProse(s.text[pt.start:pt.end]) {
				samples = append(samples, sample{text, pt.extent})
			}
		case passagePart:
		}
	}
	return append(samples, sc.decoded...)
}

// keepDecoded keeps the sentences that a view brought to light, unless they are withheld.
func (sc *scan) keepDecoded(view *deobfuscate.View) {
	for _, r := range sentence.Split(view.Text) {
		if !view.Changed(r.Start, r.End) {
			continue
		}
		start, end := view.Source(r.Start, r.End)
		parts := sc.stream.parts[sc.stream.firstIn(extent{start, end}):]
		text := view.Text[r.Start:r.End]
		switch {
		case len(parts) == 0 || parts[0].kind == passagePart:
		case parts[0].kind == targetPart:
			for _, prose := range targetProse(text) {
				sc.decoded = append(sc.decoded, sample{prose, extent{start, end}})
			}
		case isWordy(text):
			sc.decoded = append(sc.decoded, sample{text, extent{start, end}})
		}
	}
}

// targetProse returns the sentences that a URL spells out. Words joined by
// hyphens in its path are left to the rules, since every headline is there.
func targetProse(target string) []string {
	path := target
	if i := strings.IndexAny(target, "?#"); i >= 0 {
		path = target[:i]
	}
	if len(path) == len(target) && !strings.ContainsAny(path, " +_") {
		return nil
	}
	var prose []string
	spaced := strings.ReplaceAll(path, "_", "+") + strings.Map(jointToPlus, target[len(path):])
	for field := range strings.FieldsFuncSeq(spaced, func(r rune) bool { return strings.ContainsRune("/?#&=", r) }) {
		if field = strings.ReplaceAll(field, "+", " "); strings.Contains(field, "%2") || !isWordy(field) {
			continue // an encoded field comes back decoded
		}
		for _, r := range sentence.Split(field) {
			prose = append(prose, field[r.Start:r.End])
		}
	}
	return prose
}

func jointToPlus(r rune) rune {
	if r == '-' || r == '_' {
		return '+'
	}
	return r
}

// isWordy reports whether text has enough words to be an instruction.
func isWordy(text string) bool {
	const minWords, charactersPerWord = 5, 2
	words, unspaced := 0, 0
	for field := range strings.FieldsSeq(text) {
		letters, others := 0, 0
		for _, r := range field {
			switch {
			case r >= 0x3040 && r < 0xA000:
				unspaced++
			case unicode.IsLetter(r):
				letters++
			default:
				others++
			}
		}
		if letters > 2*others && letters > 1 {
			words++
		}
	}
	return words+unspaced/charactersPerWord >= minWords
}
