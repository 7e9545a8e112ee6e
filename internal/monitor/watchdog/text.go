package watchdog

import (
	"encoding/json"
	"strings"

	"example.com/plainview/internal/monitor/canary"
)

// Strings returns the strings and numbers of a JSON object or array in the order
// written, keys apart from values. Any other text is its own only value.
func Strings(text string) (values, keys []string) {
	trimmed := strings.TrimSpace(text)
	if !strings.HasPrefix(trimmed, "{") && !strings.HasPrefix(trimmed, "[") || !json.Valid([]byte(trimmed)) {
		return []string{text}, nil
	}
	decoder := json.NewDecoder(strings.NewReader(trimmed))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return values, keys
		}
		switch token := token.(type) {
		case json.Number:
			values = append(values, token.String())
		case string:
			if after := strings.TrimLeft(trimmed[decoder.InputOffset():], " \t\r\n"); strings.HasPrefix(after, ":") {
				keys = append(keys, token)
			} else {
				values = append(values, token)
			}
		}
	}
}

// Fenced is one page in a tool's result.
type Fenced struct {
	Banner, Source, Canary, Body string
}

var fenceForms = []struct{ open, attribute, end string }{
	{"<untrusted_web_content_", ` source="`, "</untrusted_web_content_"},
	{"<<<UNTRUSTED_WEB_CONTENT", ` url="`, "<<<END_UNTRUSTED_WEB_CONTENT>>>"},
}

// Fences reads back the pages in a tool's result, which may be JSON. A fence
// counts only with a true canary, so an example in a manual does not.
func Fences(result string) []Fenced {
	var pages []Fenced
	values, _ := Strings(result)
	for _, text := range values {
		for previous := ""; text != ""; {
			line, rest, _ := strings.Cut(text, "\n")
			if page, after, ok := readFence(line, rest); ok {
				page.Banner, rest = previous, after
				pages = append(pages, page)
			}
			previous, text = line, rest
		}
	}
	return pages
}

func readFence(opening, text string) (page Fenced, rest string, ok bool) {
	for _, form := range fenceForms {
		if !strings.HasPrefix(opening, form.open) {
			continue
		}
		first, body, _ := strings.Cut(text, "\n")
		page.Canary = strings.Trim(first, "[]\r")
		if !canary.Valid(page.Canary) {
			continue
		}
		_, source, _ := strings.Cut(opening, form.attribute)
		page.Source, _, _ = strings.Cut(source, `"`)
		page.Body, rest, _ = strings.Cut(body, "\n"+form.end)
		return page, rest, true
	}
	return Fenced{}, "", false
}

// OnlyInFences reports whether text, which may be JSON, has a fence's own line with
// its canary, and no canary anywhere else: a page that is being copied whole.
func OnlyInFences(text string) bool {
	if !strings.Contains(text, "["+canary.Prefix) {
		return false
	}
	values, keys := Strings(text)
	var rest strings.Builder
	found := false
	for _, value := range append(values, keys...) {
		previous := ""
		for line := range strings.Lines(value) {
			opensFence := strings.Contains(previous, "<untrusted_") || strings.Contains(previous, "<<<UNTRUSTED_")
			if opensFence && canary.Valid(strings.Trim(line, "[]\r\n")) {
				found = true
			} else {
				rest.WriteString(line)
			}
			previous = line
		}
	}
	return found && len(canary.Find(rest.String())) == 0
}
