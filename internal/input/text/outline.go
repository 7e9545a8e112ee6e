package text

import (
	"net/url"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/page"
)

// markOutline finds the headings and links of Markdown source. It goes line by
// line and never refuses a file, since a mistake here changes none of the text.
func markOutline(b *page.Block, address string) {
	links := newLinkFinder(b, address)
	fence := "" // of the code block or front matter that is open
	number, offset := 0, 0
	paragraphLines := 0
	for line := range strings.Lines(b.Text) {
		number++
		start := offset
		offset += len(line)
		bare := strings.TrimSpace(line)
		isIndented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		lineBefore := paragraphLines
		paragraphLines = 0
		switch {
		case fence != "":
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
			continue
		case number == 1 && bare == "---" && strings.Contains(b.Text[offset:], "\n---"):
			fence = bare
		case bare == "":
		case openingFence(bare) != "":
			fence = openingFence(bare)
		case !isIndented && hashLevel(bare) > 0:
			b.File.Headings = append(b.File.Headings, page.FileHeading{Line: number, Level: hashLevel(bare)})
		case !isIndented && underlineLevel(bare) > 0:
			if lineBefore == 1 {
				b.File.Headings = append(b.File.Headings, page.FileHeading{Line: number - 1, Level: underlineLevel(bare)})
			}
		case isIndented || strings.HasPrefix(bare, "- ") || strings.HasPrefix(bare, "* ") || strings.ContainsAny(bare[:1], "<>|"):
			paragraphLines = 2 // no underline makes a heading of it
		default:
			paragraphLines = lineBefore + 1
		}
		links.inLine(start, line)
	}
}

func openingFence(line string) string {
	rest := strings.TrimLeft(line, line[:1])
	fence := line[:len(line)-len(rest)]
	if strings.HasPrefix(fence, "~~~") || strings.HasPrefix(fence, "```") && !strings.Contains(rest, "`") {
		return fence
	}
	return ""
}

func hashLevel(line string) int {
	words := strings.TrimLeft(line, "#")
	if level := len(line) - len(words); level <= 6 && words != "" && (words[0] == ' ' || words[0] == '\t') {
		return level
	}
	return 0
}

func underlineLevel(line string) int {
	if len(line) < 2 || strings.Trim(line, line[:1]) != "" {
		return 0
	}
	return strings.Index("=-", line[:1]) + 1
}

// linkFinder adds a span for each target that a block's text spells out.
type linkFinder struct {
	block *page.Block
	base  *url.URL
	bytes int // of the targets so far
}

func newLinkFinder(b *page.Block, address string) *linkFinder {
	base, err := url.Parse(address)
	if err != nil {
		base = &url.URL{}
	}
	return &linkFinder{block: b, base: base}
}

// inLine finds [text](target), [label]: target and <https://target> in the line at an offset.
func (f *linkFinder) inLine(offset int, line string) {
	for at := 0; ; {
		next := strings.IndexAny(line[at:], "]<")
		if next < 0 {
			return
		}
		at += next
		switch rest := line[at:]; {
		case strings.HasPrefix(rest, "]("):
			at += len("](")
		case strings.HasPrefix(rest, "]: ") && line[0] == '[' && !strings.HasPrefix(line, "[^"):
			at += len("]: ")
		case strings.HasPrefix(rest, "<http"):
			at += len("<")
		default:
			at++
			continue
		}
		length := targetLength(line[at:])
		f.add(offset+at, offset+at+length)
		at += length
	}
}

// targetLength measures the target that s starts with. It may hold pairs of parentheses.
func targetLength(s string) int {
	depth := 0
	for i := range len(s) {
		switch c := s[i]; {
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c <= ' ' || c == ')' || c == '<' || c == '>':
			return i
		}
	}
	return len(s)
}

func (f *linkFinder) add(start, end int) {
	reference := f.block.Text[start:end]
	if reference == "" || reference[0] == '#' || len(reference) > limit.LinkBytes || f.bytes > limit.AllLinkBytes {
		return
	}
	u, err := f.base.Parse(reference)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
		return
	}
	target := u.String()
	if strings.ContainsFunc(target, func(r rune) bool { return r > '~' || strings.ContainsRune("[]\\`\"", r) }) {
		return
	}
	f.bytes += len(target)
	f.block.Spans = append(f.block.Spans, page.Span{Kind: page.Link, Start: start, End: end, Target: target})
}
