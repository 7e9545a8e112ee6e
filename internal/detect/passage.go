package detect

import (
	"context"
	"slices"
	"strings"

	"example.com/plainview/internal/detect/rules"
	"example.com/plainview/internal/model/page"
)

// A detector usually hits one sentence of an order, and the other steps lie
// around it. This file finds them, from the page's structure and a model's scores.

const (
	// longestOrder bounds, in bytes, how far an order reaches from its hit.
	longestOrder = 2000
	// lookAround is how many sentences past the edge of an order are scored.
	lookAround = 4
	// mostNeighbours bounds the sentences of one page that are scored so. A page
	// with more has many orders, and loses their whole passages.
	mostNeighbours = 400
)

// extendOrders adds to each order the sentences that belong to it.
func (sc *scan) extendOrders(ctx context.Context, models []Model) {
	e := extender{scan: sc, ctx: ctx}
	if i := slices.IndexFunc(models, func(m Model) bool { return m.Neighbours != nil }); i >= 0 {
		e.model = &models[i]
	}
	for _, f := range sc.found {
		if !f.isOrder || slices.ContainsFunc(f.units, func(u unit) bool { return u.part.kind != blockPart }) {
			continue
		}
		first, last := slices.MinFunc(f.units, compareUnits), slices.MaxFunc(f.units, compareUnits)
		switch block := sc.stream.block(first.part); {
		case block.Visibility == page.Collapsed,
			block.Visibility == page.Deferred && f.Severity == rules.High && !f.Quoted:
			sc.attach(f, e.region(first, f.ID))
		case f.quotation != nil:
			sc.attach(f, sc.stream.unitsIn(extent{first.start, min(f.quotation.end, first.start+longestOrder)}))
		default:
			sc.attach(f, slices.Concat(e.leadIn(first), e.rest(last, f.ID)))
		}
	}
}

type extender struct {
	*scan
	ctx   context.Context
	model *Model // nil if none scores neighbours
}

// region returns the run of collapsed or deferred text around u, up to where a finding of this id has it already.
func (e extender) region(u unit, id string) []unit {
	s := e.stream
	var units []unit
	collect := func(other unit) bool {
		units = append(units, other)
		return s.block(other.part).Visibility == s.block(u.part).Visibility && e.foundIn(other, id) == nil
	}
	for _, direction := range [...]func(func(unit) bool){s.before(u), s.after(u)} {
		direction(collect)
	}
	return slices.DeleteFunc(units, func(other unit) bool { return s.block(other.part).Visibility != s.block(u.part).Visibility })
}

// leadIn returns the sentences before a hit that are part of its order. Within
// its passage an innocent sentence may lie between them; outside, none may.
func (e extender) leadIn(hit unit) []unit {
	var units []unit
	taken, edge := 0, hit
	for u := range e.stream.before(hit) {
		inPassage := e.stream.inOnePassage(u, edge)
		if hit.start-u.start > longestOrder || len(units)-taken == lookAround || e.isFound(u) ||
			!inPassage && (len(units) > taken || !e.stream.mayJoin(u, edge)) {
			break
		}
		units = append(units, u)
		if e.isPartOfOrder(u, inPassage) {
			taken, edge = len(units), u
		}
	}
	return units[:taken]
}

// rest returns the sentences after a hit that are part of its order: the rest of
// its passage, what that introduces, and the next passages while they read as orders.
func (e extender) rest(hit unit, id string) []unit {
	s := e.stream
	var units []unit
	last, inList := hit, false
	for u := range s.after(hit) {
		if u.start-hit.end > longestOrder || s.isHeading(u) && u.part != hit.part || e.foundIn(u, id) != nil {
			break
		}
		switch {
		case s.inOnePassage(last, u):
		case !s.mayJoin(last, u):
			return units
		case inList && s.isListItem(u):
		case s.introduces(last):
			inList = s.isListItem(u) && !s.isListItem(last) || s.isNested(u, last)
		case !e.opensOrder(u):
			return units
		}
		units, last = append(units, u), u
	}
	return units
}

// opensOrder reports whether the passage that starts with u reads as more of an order.
func (e extender) opensOrder(u unit) bool {
	if e.isPartOfOrder(u, false) {
		return true
	}
	for next := range e.stream.after(u) {
		return next.passage == u.passage && e.isPartOfOrder(next, false)
	}
	return false
}

// isPartOfOrder asks the model about a sentence beside an order. Without an answer it returns fallback.
func (e extender) isPartOfOrder(u unit, fallback bool) bool {
	samples := e.stream.appendSamples(nil, u)
	if e.model == nil || len(samples) == 0 {
		return false
	}
	text := e.model.input(samples[0])
	if known, ok := e.neighbours[text]; ok {
		return known
	}
	if len(e.neighbours) == mostNeighbours {
		return fallback
	}
	scores, err := e.model.Neighbours.Score(e.ctx, []string{text})
	if err != nil {
		return fallback
	}
	e.neighbours[text] = scores[0] >= e.model.Threshold
	return e.neighbours[text]
}

// inOnePassage reports whether two units share a paragraph, value, comment, dialog, list item or quotation.
func (s *stream) inOnePassage(a, b unit) bool {
	if a.part == b.part {
		return a.passage == b.passage
	}
	x, y := s.block(a.part), s.block(b.part)
	return (x.Box != 0 || x.Container != nil && x.Container == y.Container) && s.mayJoin(a, b)
}

// mayJoin reports whether one order can hold two units of different passages.
// It never leaves a value, a table cell, a comment or a dialog, nor takes in a heading.
func (s *stream) mayJoin(a, b unit) bool {
	x, y := s.block(a.part), s.block(b.part)
	return !a.isData() && !b.isData() && isInFlow(x) && isInFlow(y) &&
		x.Box == y.Box && x.Region == y.Region && x.Visibility == y.Visibility && !s.isHeading(b) && (!s.isHeading(a) || b.start > a.start)
}

func isInFlow(b *page.Block) bool {
	return b.Kind != page.Cell && b.Kind != page.Author && b.Kind != page.Published
}

func (s *stream) isHeading(u unit) bool {
	if u.part.kind != blockPart {
		return false
	}
	kind := s.block(u.part).Kind
	return kind == page.Heading || kind == page.Title || kind == page.Code && u.form == prose && isHeading(s.text[u.start:u.end])
}

func (s *stream) isListItem(u unit) bool {
	container := s.block(u.part).Container
	return container != nil && container.Kind != page.BlockQuote || isListItem(s.text[u.passage:u.part.end])
}

func (s *stream) isNumberedStep(u unit) bool {
	container, line := s.block(u.part).Container, s.text[u.passage:u.part.end]
	return container != nil && container.Kind == page.NumberedItem || isListItem(line) && line[0] >= '0' && line[0] <= '9'
}

// isNested reports whether u is in a list within the list item that holds outer.
func (s *stream) isNested(u, outer unit) bool {
	container := s.block(u.part).Container
	return container != nil && container.Parent != nil && container.Parent == s.block(outer.part).Container
}

// introduces reports whether u ends in a colon, and so leads on to what follows.
func (s *stream) introduces(u unit) bool {
	text := strings.TrimRight(s.text[u.start:u.end], "*_")
	return u.form != code && (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "："))
}
