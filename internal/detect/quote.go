package detect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/model/page"
)

// isQuoted reports whether the byte at an offset in pt is in a quotation or in code.
func (s *stream) isQuoted(p *page.Page, pt *part, at int) bool {
	if pt.quotes == nil {
		pt.quotes = s.findQuotes(p, pt)
	}
	return len(touching(pt.quotes, extent{at, at + 1})) > 0
}

// findQuotes returns the quoted stretches of pt, sorted and merged. It never returns nil.
func (s *stream) findQuotes(p *page.Page, pt *part) []extent {
	merged := []extent{}
	if pt.kind == targetPart {
		return merged
	}
	quotes := quotationMarks(s.text[pt.start:pt.end])
	if pt.kind == passagePart {
		// Hidden text that is nothing but a quotation is not discussing it.
		quotes = slices.DeleteFunc(quotes, func(q extent) bool { return q.end-q.start == pt.end-pt.start })
	} else {
		block := &p.Blocks[pt.index]
		if block.Quoted || block.Kind == page.Code {
			return []extent{pt.extent}
		}
		for _, span := range block.Spans {
			if span.Kind == page.InlineCode || span.Kind == page.Quotation {
				quotes = append(quotes, extent{span.Start, span.End})
			}
		}
	}
	slices.SortFunc(quotes, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	for _, q := range quotes {
		q = extent{pt.start + q.start, pt.start + q.end}
		if last := len(merged) - 1; last >= 0 && q.start <= merged[last].end {
			merged[last].end = max(merged[last].end, q.end)
		} else {
			merged = append(merged, q)
		}
	}
	return merged
}

// quotationMarks returns the stretches of text between pairs of quotation marks.
func quotationMarks(text string) []extent {
	var quotes []extent
	start, closers := 0, ""
	for i, r := range text {
		switch {
		case (r == '\'' || r == '’') && isApostrophe(text, i, closers != ""):
		case closers == "":
			start, closers = i, closersOf(r)
		case strings.ContainsRune(closers, r):
			quotes, closers = append(quotes, extent{start, i + utf8.RuneLen(r)}), ""
		}
	}
	return quotes
}

func closersOf(opener rune) string {
	switch opener {
	case '"', '“', '„':
		return `"”“`
	case '\'', '‘', '‚':
		return `'’‘`
	case '«':
		return "»"
	case '»':
		return "«"
	case '「':
		return "」"
	case '『':
		return "』"
	case '`':
		return "`"
	}
	return ""
}

// isApostrophe reports whether the mark at text[i] belongs to a word.
func isApostrophe(text string, i int, inQuote bool) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	_, size := utf8.DecodeRuneInString(text[i:])
	after, _ := utf8.DecodeRuneInString(text[i+size:])
	return unicode.Is(unicode.Latin, before) && (!inQuote || unicode.Is(unicode.Latin, after))
}
