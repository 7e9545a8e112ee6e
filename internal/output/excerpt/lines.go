package excerpt

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/output/markdown"
)

// lineRange is the lines first to last of a file, counted from 1.
type lineRange struct{ first, last int }

// linePattern matches GitHub's L10, L10-L40 and L10C5-L40C2, and GitLab's L10-40.
var linePattern = lazy.Regexp(`^#?L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?$`)

// linesAskedFor returns the range that q names, if doc has a file to take it from.
func linesAskedFor(doc *markdown.Document, q Query) (lineRange, bool) {
	if doc.File == nil {
		return lineRange{}, false
	}
	match := linePattern().FindStringSubmatch(cmp.Or(strings.TrimSpace(q.Section), q.Fragment))
	if match == nil {
		return lineRange{}, false
	}
	from, _ := strconv.Atoi(match[1]) // the pattern allows only numbers that fit
	to, _ := strconv.Atoi(cmp.Or(match[2], match[1]))
	return lineRange{max(min(from, to), 1), max(from, to, 1)}, true
}

// of returns those lines of doc's file. A range may run past the end, but not start there.
func (r lineRange) of(doc *markdown.Document) (*markdown.Document, error) {
	file := doc.File
	text := doc.Text[file.Start+len(file.Open) : file.End-len(file.Close)]
	number, start, end := 0, 0, 0
	for line := range strings.SplitSeq(text, "\n") {
		if number++; number > r.last {
			break
		}
		if number == r.first {
			start = end
		}
		end += len(line) + len("\n")
	}
	if number < r.first {
		return nil, noSuchLine(number)
	}
	part := message(doc, file.Open+text[start:end-len("\n")]+file.Close)
	if doc.Markdown {
		part.Literals = []markdown.Literal{{End: len(part.Text), Open: file.Open, Close: file.Close}}
	}
	return part, nil
}

// noSuchLine is an [ErrNoSection] that tells the number of a file's last line.
type noSuchLine int

func (last noSuchLine) Error() string { return fmt.Sprintf("the file ends at line %d", int(last)) }

func (noSuchLine) Is(target error) bool { return target == ErrNoSection }
