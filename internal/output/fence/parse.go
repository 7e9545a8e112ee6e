package fence

import (
	"slices"
	"strings"
)

// Severity is the highest that a banner tells of.
type Severity uint8

// The severities, in rising order.
const (
	NoFinding Severity = iota
	Medium
	High
)

var severityNames = [...]string{Medium: "medium", High: "high"}

func severityNamed(name string) Severity {
	return Severity(max(slices.Index(severityNames[:], name), 0))
}

// BannerSeverity returns the highest severity in the banners among the lines of
// text, which is also what --raw writes to standard error.
func BannerSeverity(text string) Severity {
	highest := NoFinding
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, bannerStart) && !strings.HasPrefix(line, sandboxBannerStart) {
			continue
		}
		for _, severity := range []Severity{Medium, High} {
			if name := ": " + severityNames[severity]; strings.Contains(line, name+")") || strings.Contains(line, name+",") {
				highest = max(highest, severity)
			}
		}
	}
	return highest
}

// Parsed is a fence that was read back from a tool's result.
type Parsed struct {
	Source, Canary, Body string
	Severity             Severity
}

var forms = []struct{ open, attribute, end string }{
	{"<" + pageTag, ` source="`, "</" + pageTag},
	{"<" + toolTag, ` source="`, "</" + toolTag},
	{sandboxOpen, ` url="`, sandboxEnd},
}

// Parse reads back the fences in text. One counts only if isCanary accepts its
// canary, so an example in a manual does not. One without an end runs to that of text.
func Parse(text string, isCanary func(string) bool) []Parsed {
	var all []Parsed
	for previous := ""; text != ""; {
		line, rest, _ := strings.Cut(text, "\n")
		if parsed, after, ok := parseOne(line, rest, isCanary); ok {
			parsed.Severity, rest = BannerSeverity(previous), after
			all = append(all, parsed)
		}
		previous, text = line, rest
	}
	return all
}

func parseOne(opening, text string, isCanary func(string) bool) (parsed Parsed, rest string, ok bool) {
	for _, form := range forms {
		if !strings.HasPrefix(opening, form.open) {
			continue
		}
		first, body, _ := strings.Cut(text, "\n")
		parsed.Canary = strings.Trim(first, "[]\r")
		if !isCanary(parsed.Canary) {
			continue
		}
		_, source, _ := strings.Cut(opening, form.attribute)
		parsed.Source, _, _ = strings.Cut(source, `"`)
		parsed.Body, rest, _ = strings.Cut(body, "\n"+form.end)
		return parsed, rest, true
	}
	return Parsed{}, "", false
}
