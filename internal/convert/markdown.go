// Package convert turns Markdown and feeds into HTML, so that they go through
// the same tests of sight as any page.
package convert

import (
	"context"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

// Markdown returns the HTML for GitHub-flavoured Markdown, with the HTML that is
// embedded in it left as it is.
func Markdown(ctx context.Context, text string) (string, error) {
	converter := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
	var out strings.Builder
	out.WriteString("<!doctype html><body>")
	if err := converter.Convert([]byte(text), &out); err != nil {
		return "", err
	}
	return out.String(), ctx.Err()
}
