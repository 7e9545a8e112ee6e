package limit

import (
	"errors"
	"slices"
)

// Advice says what to do about the refusal. It is never empty.
func (e *Error) Advice() string {
	if e.Hint != "" {
		return e.Hint
	}
	for _, row := range advice {
		if slices.Contains(row.limits, e.What) {
			return row.text
		}
	}
	return "no setting lifts this limit; use a shorter version of the document, such as one chapter or one page of results, or split the file"
}

// Explain returns err's message, and its advice if it is about a limit, for a channel that has no place for a hint.
func Explain(err error) string {
	if exceeded, ok := errors.AsType[*Error](err); ok {
		return err.Error() + "\nhint: " + exceeded.Advice()
	}
	return err.Error()
}

// advice is for the limits that a shorter document is not the way around. Each is named by its [Error.What].
var advice = []struct {
	text   string
	limits []string
}{
	{"an operator can have Chromium apply the styles, with --render; otherwise use another source", []string{
		"CSS rules", "levels of @import", "levels of nesting in CSS", "stylesheets", "steps of selector matching and styling",
		"tokens in one CSS value or selector list",
	}},
	{"an operator can read the page without --render; otherwise use another source", []string{
		"bytes in a rendered page", "nested elements in a rendered page", "nodes in a rendered page", "requests from a rendered page",
		"screenshots of a rendered page",
	}},
	{"an operator can read the file as plain text, with plainview clean --type text; otherwise use another source", []string{
		"lines, marks and cells of Markdown", "nested Markdown blocks", "steps of parsing Markdown",
	}},
	{"the text could not be scanned to its end; split the file, or use another source", []string{
		"places that look like commands or chat markup", "rule matches", "sentences that findings lead back to", "steps of rule matching",
	}},
	{"no setting lifts this limit, and ordinary content stays far below it; use another source", []string{
		"attachments within attachments", "compressions of one response", "instructions wrapped around one another",
		"levels of elements, with shadow trees", "nested elements", "nested encodings", "nested parts of a mail", "nodes copied by SVG <use>",
		"reopened formatting tags", "requests for one page",
	}},
	{"the site may redirect in a loop, as some do without cookies; ask for the final URL, or use another source", []string{"redirects"}},
	{"use a shorter URL", []string{"bytes in a URL"}},
	{"ask for fewer pages, and crawl the rest from another start", []string{"pages in a crawl"}},
	{"the site cannot be crawled; fetch its pages one by one", []string{"wildcard rules in robots.txt"}},
	{"allow more bytes for one part", []string{"bytes in one page of output"}},
	{"ask the tool for fewer results at a time", []string{"bytes in a message from the server", "bytes in an event with a result", "texts in a tool's result"}},
	{"send the content in several smaller parts", []string{"bytes in an event", "bytes in one request"}},
	{"use a shorter name, such as a UUID", []string{"bytes in a conversation's name"}},
}
