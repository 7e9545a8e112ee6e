package input

import (
	"context"
	"slices"
	"strings"

	"example.com/plainview/internal/input/feed"
	"example.com/plainview/internal/input/json"
	"example.com/plainview/internal/input/text"
	"example.com/plainview/internal/input/xml"
	"example.com/plainview/internal/model/document"
)

// readText shows a file as it is written. JSON and XML that come as plain text
// still get their values marked, so that they parse after a removal.
func readText(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	switch {
	case slices.Contains(xmlExtensions, raw.Extension()) || strings.HasPrefix(raw.Text, "<?xml"):
		return xml.Data(raw.Text), ctx.Err()
	case json.Is(raw.Text):
		return json.Read(ctx, raw)
	}
	return text.Read(ctx, raw)
}

func readJSON(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	if parsed, isFeed, err := feed.ReadJSON(ctx, raw); isFeed {
		return parsed, err
	}
	return json.Read(ctx, raw)
}
