package dom

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
)

// Parse builds the tree that a browser with scripting on would. A document with
// too many nodes, or nested too deeply, is a *limit.Error.
func Parse(ctx context.Context, text string) (*html.Node, error) {
	root, err := parseShelved(ctx, text)
	if errors.Is(err, errTooDeep) {
		if flatter, changed := closeRunawayFormatting(text); changed {
			root, err = parseMetered(ctx, flatter)
		}
	}
	if errors.Is(err, errTooDeep) {
		return nil, limit.Exceeded("nested elements", limit.Depth)
	}
	return root, err
}

var errTooDeep = errors.New("too deep")

// parseShelved is a quicker parseMetered. The tree's strings may be parts of text.
func parseShelved(ctx context.Context, text string) (*html.Node, error) {
	var s shelf
	root, err := parseMetered(ctx, s.shelve(text))
	if err != nil || s.restore(root, 2*len(text)) {
		return root, err
	}
	return parseMetered(ctx, text)
}

func parseMetered(ctx context.Context, text string) (*html.Node, error) {
	m := &meter{ctx: ctx, rest: text, expected: 1000 + 2*strings.Count(text, "<") + len(text)/100}
	root, err := html.ParseWithOptions(m, watch[html.ParseOption](m))
	switch {
	case err == nil:
		return root, nil
	case m.err != nil:
		return nil, m.err
	case strings.Contains(err.Error(), "open stack of elements"):
		return nil, errTooDeep
	default:
		// The parser's own message may quote the document.
		return nil, errors.New("the HTML parser could not read the document")
	}
}
