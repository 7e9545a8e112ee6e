package dom

import (
	"context"
	"io"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
)

// Parse builds the tree that Chromium would, with scripting on. A document with too
// many nodes, or one that takes too many steps, is a *limit.Error.
//
// The parser has no limit on nodes, and refuses more than 512 open elements. So it is
// given a document in parts, each of which is safe from both. Nearly every page is one part.
func Parse(ctx context.Context, text string) (*html.Node, error) {
	d := document{ctx: ctx, bytes: len(text), expected: 1000 + 2*strings.Count(text, "<") + len(text)/100}
	for d.root == nil || text != "" {
		length, err := d.addPart(text)
		if err != nil {
			return nil, err
		}
		text = text[length:]
	}
	if d.isJoined {
		flatten(d.root)
	}
	return d.root, nil
}

// document is a tree that is being built, part by part.
type document struct {
	ctx  context.Context
	root *html.Node
	// open holds the elements that the last part left open, from <html> inwards.
	open     []*html.Node
	isJoined bool

	bytes, nodes, steps int
	// expected is how many nodes the text makes if few elements are copied.
	expected int
}

const (
	stepsPerTag  = 32 // at least
	firstRetreat = 32 // tags
)

// addPart parses the start of text, and returns how much that was.
func (d *document) addPart(text string) (length int, err error) {
	seam, copies := newSeam(d.open), partCopies(d.bytes)
	length = seam.partLength(text, copies, 1)
	retreat := 0 // in tags, from where the parser last stopped
	for attempt := 2; ; attempt++ {
		isLast := length == len(text)
		input := &partReader{ctx: d.ctx, pieces: seam.around(text[:length], isLast)}
		tree, err := html.Parse(input)
		if err := d.ctx.Err(); err != nil {
			return 0, err
		}
		nodes, depth := seam.measure(tree)
		if err := d.charge(nodes, seam.steps+stepsPerByte*length+input.tags*max(depth, stepsPerTag)); err != nil {
			return 0, err
		}
		seam.steps = 0
		switch {
		case err == nil && (isLast || seam.findEnd(tree)):
			d.nodes, d.isJoined = d.nodes+nodes, d.root != nil
			d.root, d.open = seam.join(d.root, tree)
			return length, nil
		case err == nil && retreat == 0: // the part ended within a script, a comment or a tag
			length = seam.partLength(text, copies, attempt)
		default: // the parser's only refusal is of too many open elements
			retreat = max(2*retreat, firstRetreat)
			read := min(length, input.read-len(seam.opening))
			tags := strings.Count(text[:max(read, 0)], "<")
			length = tagsBefore(text[:max(read, 0)], min(retreat, (tags+1)/2))
			if length == 0 {
				return 0, limit.Exceeded("nested elements", limit.Depth)
			}
		}
	}
}

// charge checks the limits after an attempt at a part.
func (d *document) charge(nodes, steps int) error {
	d.steps += steps
	switch {
	case d.nodes+nodes > limit.Nodes:
		return limit.Exceeded("nodes", limit.Nodes)
	case d.nodes+nodes > limit.ReopenedNodes+d.bytes:
		return limit.Exceeded("reopened formatting tags", limit.ReopenedNodes)
	case d.steps > limit.ParseSteps:
		return limit.Exceeded("steps of parsing HTML", limit.ParseSteps)
	case d.nodes+nodes > d.expected:
		d.expected = limit.Nodes
		return admission.Outgrow(d.ctx)
	}
	return nil
}

// tagsBefore returns the offset of the "<" that is so many from the end of text, or zero.
func tagsBefore(text string, count int) int {
	for ; count > 0 && text != ""; count-- {
		text = text[:max(strings.LastIndexByte(text, '<'), 0)]
	}
	return len(text)
}

// partReader stops the parser when the context ends, and tells how far it got.
type partReader struct {
	ctx        context.Context
	pieces     []string
	read, tags int
}

func (r *partReader) Read(p []byte) (int, error) {
	for len(r.pieces) > 0 && r.pieces[0] == "" {
		r.pieces = r.pieces[1:]
	}
	if len(r.pieces) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.pieces[0])
	r.read, r.tags = r.read+n, r.tags+strings.Count(r.pieces[0][:n], "<")
	r.pieces[0] = r.pieces[0][n:]
	return n, r.ctx.Err()
}
