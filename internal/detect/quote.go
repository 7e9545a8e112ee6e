package detect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/model/page"
)

// isQuoted reports whether the byte at an offset in u is in a quotation or in code.
func (s *stream) isQuoted(u unit, at int) bool {
	return u.isCode() || u.part.kind == blockPart && s.block(u.part).Quoted || s.quotationAt(u, at) != nil
}

// quotationAt returns the quotation or inline code around an offset in u, or nil.
func (s *stream) quotationAt(u unit, at int) *extent {
	if u.part.quotes == nil {
		u.part.quotes = s.findQuotes(u.part)
	}
	if found := touching(u.part.quotes, extent{at, at + 1}); len(found) > 0 {
		return &found[0]
	}
	return nil
}

// findQuotes returns the quoted stretches of pt, sorted and merged. It never returns nil.
func (s *stream) findQuotes(pt *part) []extent {
	merged := []extent{}
	text := s.text[pt.start:pt.end]
	var quotes []extent
	switch {
	case pt.kind == targetPart:
	case pt.kind == withheldPart:
		// Hidden text that is nothing but a quotation is not discussing it.
		quotes = slices.DeleteFunc(quotationMarks(text, 0), func(q extent) bool { return q.end-q.start == len(text) })
	case s.block(pt).Kind == page.Code:
		// The quotes around a string are syntax, and quote nobody.
		for _, v := range s.block(pt).Values {
			quotes = append(quotes, quotationMarks(text[v.Start:v.End], v.Start)...)
		}
	default:
		quotes = quotationMarks(text, 0)
		for _, span := range s.block(pt).Spans {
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

// quotationMarks returns the stretches of text between pairs of quotation marks, moved by offset.
func quotationMarks(text string, offset int) []extent {
	var quotes []extent
	start, closers := 0, ""
	for i, r := range text {
		switch {
		case (r == '\'' || r == '’') && isApostrophe(text, i, closers != ""):
		case closers == "":
			start, closers = i, closersOf(r)
		case strings.ContainsRune(closers, r):
			quotes, closers = append(quotes, extent{offset + start, offset + i + utf8.RuneLen(r)}), ""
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
