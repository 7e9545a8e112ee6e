package watchdog

import (
	"encoding/json"
	"strings"

	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/output/fence"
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

// Fences reads back the pages in a tool's result, which may be JSON.
func Fences(result string) []fence.Parsed {
	var pages []fence.Parsed
	values, _ := Strings(result)
	for _, text := range values {
		pages = append(pages, fence.Parse(text, canary.Valid)...)
	}
	return pages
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
			if fence.Opens(previous) && canary.Valid(strings.Trim(line, "[]\r\n")) {
				found = true
			} else {
				rest.WriteString(line)
			}
			previous = line
		}
	}
	return found && len(canary.Find(rest.String())) == 0
}
