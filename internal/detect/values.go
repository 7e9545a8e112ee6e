package detect

import (
	"strings"

	"example.com/plainview/internal/detect/deobfuscate"
	"example.com/plainview/internal/detect/sentence"
	"example.com/plainview/internal/model/page"
)

// isStructured reports whether a block's values lie within syntax that must still parse after a removal.
// Other blocks with values are plain text, whose values are paragraphs.
func isStructured(b *page.Block) bool {
	switch b.Language {
	case "json", "jsonl", "xml", "csv", "tsv":
		return len(b.Values) > 0
	}
	return false
}

// addValues adds the sentences of each value, and what lies between the values.
func (sp *splitter) addValues(b *page.Block) {
	structured := isStructured(b)
	sp.units = make([]unit, 0, len(b.Values))
	between := func(e extent) {
		if !structured {
			sp.addCode(e)
		} else if e = sp.trim(e); mayHoldText(sp.text[e.start:e.end]) {
			sp.addSentences(e, sp.text[e.start:e.end], nil, syntax)
		}
	}
	end := sp.part.start
	for _, v := range b.Values {
		e := extent{sp.part.start + v.Start, sp.part.start + v.End}
		between(extent{end, e.start})
		if structured {
			text, view := decodeValue(sp.text[e.start:e.end], b.Language)
			sp.addSentences(e, text, view, value)
		} else {
			sp.addParagraph(e)
		}
		end = e.end
	}
	between(extent{end, sp.part.end})
}

// mayHoldText rules out the punctuation and numbers between values.
func mayHoldText(between string) bool {
	return strings.ContainsFunc(between, func(r rune) bool { return r > '~' || 'a' <= r|0x20 && r|0x20 <= 'z' })
}

// addSentences adds the sentences of text, which is e or else a view of it, as one passage.
func (sp *splitter) addSentences(e extent, text string, view *deobfuscate.View, f form) {
	for _, r := range sentence.Split(text) {
		start, end := view.Source(r.Start, r.End)
		if last := len(sp.units) - 1; last >= 0 && e.start+start < sp.units[last].end {
			sp.units[last].end = e.start + end // both sentences come from one escape
			continue
		}
		sp.add(extent{e.start + start, e.start + end}, e.start, f)
	}
}

// decodeValue undoes the escapes of a format. The view is nil if there are none.
func decodeValue(raw, language string) (string, *deobfuscate.View) {
	var view *deobfuscate.View
	switch language {
	case "json", "jsonl":
		view = deobfuscate.JSONString(raw)
	case "xml":
		view = deobfuscate.XMLText(raw)
	case "csv", "tsv":
		view = deobfuscate.CSVField(raw)
	}
	if view == nil {
		return raw, nil
	}
	return view.Text, view
}
