package excerpt

import (
	"errors"
	"net/url"
	"strings"
	"unicode"

	"example.com/plainview/internal/output/markdown"
)

// Query asks for part of a page. Section or Fragment narrows it first; then
// Outline or Find applies to what is left.
type Query struct {
	// Outline asks for the headings, with the size of each one's section.
	Outline bool
	// OutlineDepth, if it is not 0, is how many levels of the outline are given.
	OutlineDepth int
	// Section is a heading's text, the id of an element, or lines of a file: L10-L40.
	Section string
	// Find asks for the passages that hold these words.
	Find string
	// Fragment is a URL's, without "#". If it names nothing, it is ignored.
	Fragment string
}

// ErrNoSection reports a Section that the page does not have.
var ErrNoSection = errors.New("no heading or anchor on the page matches that section; ask for the outline to see the headings")

// Select returns the part of doc that q asks for, which is doc itself for the zero Query.
func Select(doc *markdown.Document, q Query) (*markdown.Document, error) {
	if lines, isRange := linesAskedFor(doc, q); isRange {
		var err error
		if doc, err = lines.of(doc); err != nil {
			return nil, err
		}
	} else if name := strings.TrimSpace(q.Section); name != "" {
		parts := sectionsNamed(doc, name)
		if parts == nil {
			return nil, ErrNoSection
		}
		doc = excerpt(doc, parts)
	} else if part, found := sectionAt(doc, q.Fragment); found {
		doc = excerpt(doc, []run{part})
	}
	switch {
	case strings.TrimSpace(q.Find) != "":
		return find(doc, q.Find), nil
	case q.Outline:
		return outline(doc, q.OutlineDepth), nil
	}
	return doc, nil
}

// Narrows reports whether q's Fragment leaves out some of doc.
func Narrows(doc *markdown.Document, q Query) bool {
	if _, isRange := linesAskedFor(doc, q); isRange {
		return strings.TrimSpace(q.Section) == ""
	}
	part, found := sectionAt(doc, q.Fragment)
	return found && strings.TrimSpace(q.Section) == "" && part != run{0, len(doc.Blocks)}
}

// run is Blocks[start:end] of a document.
type run struct{ start, end int }

// sectionsNamed returns every section whose heading or term has exactly some words. Failing
// that it tries an anchor, the name in a signature, and last any part of a heading or term.
func sectionsNamed(doc *markdown.Document, name string) []run {
	bare, wanted := strings.TrimLeft(name, "# "), letters(name)
	if parts := sectionsWhere(doc, func(words string) bool { return strings.EqualFold(words, bare) }); parts != nil {
		return parts
	}
	if part, found := sectionAt(doc, bare); found {
		return []run{part}
	}
	if parts := sectionsWhere(doc, func(words string) bool { return declares(words, bare) }); parts != nil {
		return parts
	}
	parts := sectionsWhere(doc, func(words string) bool { return wanted != "" && strings.Contains(letters(words), wanted) })
	if parts == nil {
		return nil
	}
	return parts[:1]
}

// sectionsWhere returns the outermost sections whose words match.
func sectionsWhere(doc *markdown.Document, matches func(words string) bool) (parts []run) {
	for i := 0; i < len(doc.Blocks); i++ {
		if b := doc.Blocks[i]; (b.Level > 0 || b.Entry > 0) && matches(b.Heading) {
			part := sectionOf(doc, i)
			parts, i = append(parts, part), part.end-1
		}
	}
	return parts
}

// declares reports whether a signature, such as "pub fn push(&mut self)", is that of name.
func declares(signature, name string) bool {
	signature = strings.ReplaceAll(signature, `\`, "")
	end := strings.IndexAny(signature, "(<")
	if end < 0 {
		return false
	}
	before, found := strings.CutSuffix(signature[:end], strings.TrimSuffix(name, "()"))
	return found && (before == "" || strings.ContainsAny(before[len(before)-1:], " .:"))
}

// sectionAt finds the anchor that a fragment names, or the heading whose slug it is.
func sectionAt(doc *markdown.Document, fragment string) (run, bool) {
	if fragment == "" || strings.EqualFold(fragment, "top") {
		return run{}, false
	}
	decoded, err := url.PathUnescape(fragment)
	if err != nil {
		decoded = fragment
	}
	for _, a := range doc.Anchors {
		name := strings.TrimPrefix(a.Name, "user-content-") // as GitHub renames ids
		if a.Start == len(doc.Blocks) || a.Name != fragment && a.Name != decoded && name != decoded {
			continue
		}
		if a.Entry && a.End > a.Start || doc.Blocks[a.Start].Level == 0 && a.End > a.Start+1 {
			return run{a.Start, a.End}, true
		}
		part := sectionOf(doc, a.Start)
		return run{part.start, max(part.end, a.End)}, true
	}
	wanted := letters(decoded)
	for i, b := range doc.Blocks {
		if b.Level > 0 && wanted != "" && letters(b.Heading) == wanted {
			return sectionOf(doc, i), true
		}
	}
	return run{}, false
}

// sectionOf returns the blocks from start up to the next heading of its rank,
// or the site's navigation. For a term, it returns its entry.
func sectionOf(doc *markdown.Document, start int) run {
	first := doc.Blocks[start]
	if first.Entry > 0 {
		return run{start, min(start+first.Entry, len(doc.Blocks))}
	}
	end := start + 1
	for ; end < len(doc.Blocks) && doc.Blocks[end].Region == first.Region; end++ {
		if level := doc.Blocks[end].Level; level > 0 && (first.Level == 0 || level <= first.Level) {
			break
		}
	}
	return run{start, end}
}

// letters returns the letters and digits of s in lower case.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
