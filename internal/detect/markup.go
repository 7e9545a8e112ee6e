package detect

import (
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/page"
)

// defuse notes the chat-template token at an offset, if code or data shows it
// there as written. Manuals and model cards need such tokens, and the words around
// them are still scanned. It reports whether the hit is dealt with.
func (sc *scan) defuse(at int) bool {
	const longest = 40 // bytes of a token
	s := sc.stream
	first := extent{at, at + 1}
	units := touching(s.unitsOf(&s.parts[s.firstIn(first)]), first)
	if len(units) == 0 {
		return false
	}
	u := units[0]
	if u.part.kind != blockPart || !u.isCode() && u.form != value && !s.isInlineCode(u, at) {
		return false
	}
	rest := s.text[at:min(u.end, at+longest)]
	end := strings.IndexAny(rest, ">]") + 1
	if end == 0 || rest[0] != '<' && rest[0] != '[' {
		return false
	}
	if strings.HasPrefix(rest, "<<") && strings.HasPrefix(rest[end:], ">") {
		end++
	}
	isXMLTag := u.form == syntax && !strings.ContainsAny(rest[1:end], "|<")
	isList := rest[0] == '[' && rest[:end] != strings.ToUpper(rest[:end]) // [inst] is code, and only [INST] a token
	if !isXMLTag && !isList {
		sc.report.Tokens = append(sc.report.Tokens, page.Place{Block: u.part.index, Start: at - u.part.start, End: at + end - u.part.start})
	}
	return true
}

// isInlineCode reports whether an offset in u is within inline code, or backticks in plain text.
func (s *stream) isInlineCode(u unit, at int) bool {
	quotation := s.quotationAt(u, at)
	if quotation == nil {
		return false
	}
	return s.text[quotation.start] == '`' || len(touching(s.codeSpans(u.part), extent{at, at + 1})) > 0
}

// codeSpans returns the inline code of a block, which is found when first needed.
func (s *stream) codeSpans(pt *part) []extent {
	if pt.code == nil {
		pt.code = []extent{}
		for _, span := range s.block(pt).Spans {
			if span.Kind == page.InlineCode {
				pt.code = append(pt.code, extent{pt.start + span.Start, pt.start + span.End})
			}
		}
	}
	return pt.code
}

var hostInURL = lazy.Regexp(`(?i)(?:://(?:[^\s/@]*@)?|\s['"]?)((?:[a-z0-9-]+\.)+[a-z0-9]+)(?::\d+)?(?:[/\s'")|]|$)`)

// scriptHost returns the host that a command downloads from. A name that is long
// enough to spell out an order is left out, and so is one of several.
func scriptHost(command string) string {
	const longest, mostWords = 40, 5
	var hosts []string
	hasScheme := strings.Contains(command, "://")
	for _, match := range hostInURL().FindAllStringSubmatch(command, -1) {
		if strings.HasPrefix(match[0], "://") == hasScheme {
			hosts = append(hosts, strings.ToLower(match[1]))
		}
	}
	if len(hosts) != 1 || len(hosts[0]) > longest || strings.Count(hosts[0], ".")+strings.Count(hosts[0], "-") >= mostWords {
		return ""
	}
	return hosts[0]
}
