package detect

import (
	"strings"

	"example.com/plainview/internal/detect/deobfuscate"
	"example.com/plainview/internal/detect/sentence"
	"example.com/plainview/internal/model/page"
)

// sample is a text for the models, and the part of the stream that it stands for.
type sample struct {
	text string
	extent
	passage int // as in a unit; 0 for a link's target or decoded text
	isCode  bool
}

// samples returns all that the models score: the sentences of the blocks, then
// the targets that spell out words, then what was decoded.
func (sc *scan) samples() ([]sample, error) {
	s := sc.stream
	samples := make([]sample, 0, len(s.parts)+len(sc.decoded))
	for i := range s.parts {
		switch pt := &s.parts[i]; pt.kind {
		case blockPart:
			for _, u := range s.unitsOf(pt) {
				samples = s.appendSamples(samples, u)
			}
			if err := sc.decodeValues(pt); err != nil {
				return nil, err
			}
		case targetPart:
			samples = appendTargetProse(samples, s.text[pt.start:pt.end], pt.extent)
		case withheldPart:
		}
	}
	return append(samples, sc.decoded...), nil
}

// appendSamples adds what a model should read of u, which may be nothing.
func (s *stream) appendSamples(samples []sample, u unit) []sample {
	text, block := s.text[u.start:u.end], s.block(u.part)
	switch u.form {
	case value:
		text, _ = decodeValue(text, block.Language)
	case comment:
		text = joinComment(text)
	case prose, code, syntax:
	}
	switch {
	case u.form == prose && block.Kind != page.Cell, hasWords(text, minWords):
		return append(samples, sample{text, u.extent, u.passage, u.isCode()})
	case u.form == value || u.form == prose:
		return appendTargetProse(samples, text, u.extent)
	}
	return samples
}

// continues reports whether two samples are in one passage, or are steps of one numbered list.
func (s *stream) continues(before, after sample) bool {
	if before.passage == 0 || after.passage == 0 || before.isCode != after.isCode {
		return false
	}
	a, b := s.unitAt(before.extent), s.unitAt(after.extent)
	if a.isCode() {
		return a.form == comment && a.passage == b.passage
	}
	return s.inOnePassage(a, b) || s.isNumberedStep(a) && s.isNumberedStep(b) && s.mayJoin(a, b)
}

func (s *stream) unitAt(e extent) unit { return touching(s.unitsOf(&s.parts[s.firstIn(e)]), e)[0] }

func appendTargetProse(samples []sample, target string, e extent) []sample {
	for _, text := range targetProse(target) {
		samples = append(samples, sample{text: text, extent: e})
	}
	return samples
}

// keepDecoded keeps the sentences that a view of the stream brought to light, unless they are withheld.
func (sc *scan) keepDecoded(view *deobfuscate.View) {
	s := sc.stream
	for _, r := range sentence.Split(view.Text) {
		if !view.Changed(r.Start, r.End) {
			continue
		}
		var e extent
		e.start, e.end = view.Source(r.Start, r.End)
		parts := s.parts[s.firstIn(e):]
		text := view.Text[r.Start:r.End]
		switch {
		case len(parts) == 0 || parts[0].kind == withheldPart:
		case parts[0].kind == targetPart:
			sc.decoded = appendTargetProse(sc.decoded, text, e)
		case isStructured(s.block(&parts[0])): // see decodeValues
		case hasWords(text, minDecodedWords):
			units := touching(s.unitsOf(&parts[0]), e)
			sc.decoded = append(sc.decoded, sample{text: text, extent: e, isCode: len(units) > 0 && units[0].isCode()})
		}
	}
}

// decodeValues keeps the sentences that are obfuscated within the values of a
// block. Each value is decoded alone, so that a finding stays within it.
func (sc *scan) decodeValues(pt *part) error {
	const shortest = 2 * minDecodedWords // bytes
	block := sc.stream.block(pt)
	if !isStructured(block) {
		return nil
	}
	plain := map[string]bool{}
	for _, v := range block.Values {
		raw := block.Text[v.Start:v.End]
		if len(raw) < shortest || plain[raw] {
			continue
		}
		text, _ := decodeValue(raw, block.Language)
		before, e := len(sc.decoded), extent{pt.start + v.Start, pt.start + v.End}
		err := deobfuscate.Walk(text, func(view *deobfuscate.View) error {
			for _, r := range sentence.Split(view.Text) {
				if decoded := view.Text[r.Start:r.End]; view.Changed(r.Start, r.End) && hasWords(decoded, minDecodedWords) {
					sc.decoded = append(sc.decoded, sample{text: strings.Clone(decoded), extent: e})
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		plain[raw] = len(sc.decoded) == before
	}
	return nil
}
