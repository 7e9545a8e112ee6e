package detect

import (
	"cmp"
	"iter"
	"sort"
	"strings"

	"example.com/plainview/internal/detect/sentence"
	"example.com/plainview/internal/model/page"
)

// unit is the least that can be removed: a sentence, a line of code, or a link's target.
type unit struct {
	extent
	part *part
	// passage is where the unit's paragraph, comment or value starts in the stream.
	passage int
	form    form
}

// form is the kind of text that a unit is.
type form uint8

const (
	prose   form = iota
	code         // a line of code, or a piece of a very long one
	comment      // a sentence in code
	value        // a sentence of a value in JSON, XML or CSV
	syntax       // what lies between such values
)

func compareUnits(a, b unit) int { return cmp.Compare(a.start, b.start) }

func (u unit) isCode() bool { return u.form == code || u.form == comment || u.form == syntax }
func (u unit) isData() bool { return u.form == value || u.form == syntax }

func (u unit) place() page.Place {
	if u.part.kind == targetPart {
		return page.Place{Block: u.part.index, InTarget: true, Span: u.part.span}
	}
	return page.Place{Block: u.part.index, Start: u.start - u.part.start, End: u.end - u.part.start}
}

// unitsOf returns the units of pt, which are found when first needed.
func (s *stream) unitsOf(pt *part) []unit {
	if pt.units != nil {
		return pt.units
	}
	sp := splitter{text: s.text, part: pt}
	switch {
	case pt.kind == targetPart:
		sp.add(pt.extent, pt.start, prose)
	case pt.kind == withheldPart || s.block(pt).Kind != page.Code:
		sp.addParagraph(pt.extent)
	case len(s.block(pt).Values) > 0:
		sp.addValues(s.block(pt))
	default:
		sp.addCode(pt.extent)
	}
	pt.units = sp.units
	return pt.units
}

// splitter collects the units of one part.
type splitter struct {
	text  string // of the whole stream
	part  *part
	units []unit
}

func (sp *splitter) add(e extent, passage int, f form) {
	sp.units = append(sp.units, unit{e, sp.part, passage, f})
}

// mostLines is the length past which a run of lines is taken for separate records.
const mostLines = 12

// addParagraph adds the sentences of prose. An empty line, a list item or a
// heading starts a new passage. So does every line of a long run, such as a log.
func (sp *splitter) addParagraph(e extent) {
	text := sp.text[e.start:e.end]
	isRecords := strings.Count(text, "\n") > mostLines
	passage, end := e.start, 0
	for _, r := range sentence.Split(text) {
		breaks := strings.Count(text[end:r.Start], "\n")
		if breaks > 1 || breaks == 1 && (isRecords || isListItem(text[r.Start:]) || isHeading(text[r.Start:])) {
			passage = e.start + r.Start
		}
		sp.add(extent{e.start + r.Start, e.start + r.End}, passage, prose)
		end = r.End
	}
}

// isListItem reports whether a line of plain text starts with a bullet or an item's number.
func isListItem(line string) bool {
	marker, _, ok := strings.Cut(line[:min(len(line), len("100. "))], " ")
	if number := strings.TrimRight(marker, ".)"); number != marker {
		return ok && number != "" && strings.Trim(number, "0123456789") == ""
	}
	return ok && (marker == "-" || marker == "*" || marker == "+" || marker == "•")
}

// isHeading reports whether a line of plain text is a heading in Markdown.
func isHeading(line string) bool {
	rest := strings.TrimLeft(line[:min(len(line), len("###### "))], "#")
	return strings.HasPrefix(line, "#") && strings.HasPrefix(rest, " ")
}

// after yields the units of blocks that follow u, in order.
func (s *stream) after(u unit) iter.Seq[unit] {
	return func(yield func(unit) bool) {
		for i := s.firstIn(u.extent); i < len(s.parts) && s.parts[i].kind == blockPart; i++ {
			units := s.unitsOf(&s.parts[i])
			for _, next := range units[sort.Search(len(units), func(j int) bool { return units[j].start > u.start }):] {
				if !yield(next) {
					return
				}
			}
		}
	}
}

// before yields the units of blocks that precede u, the nearest first.
func (s *stream) before(u unit) iter.Seq[unit] {
	return func(yield func(unit) bool) {
		for i := s.firstIn(u.extent); i >= 0; i-- {
			units := s.unitsOf(&s.parts[i])
			for j := sort.Search(len(units), func(j int) bool { return units[j].start >= u.start }) - 1; j >= 0; j-- {
				if !yield(units[j]) {
					return
				}
			}
		}
	}
}
