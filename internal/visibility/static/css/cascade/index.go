package cascade

import (
	"math/bits"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// Attached is a sheet as one page uses it.
type Attached struct {
	Sheet *Sheet
	// Owner is the <style> or <link> element.
	Owner *html.Node
	// Imported has an entry for each of Sheet.Imports: nil if it could not be had.
	Imported []*Attached
}

// index files the selectors of a tree's sheets by the keys of their subjects.
// It never changes once built.
type index struct {
	entries []entry // in source order; the first is unused, so that zero is no entry
	buckets []int32 // the last entry of each
	shift   int
	keyless int32 // the last entry without a key

	keyframes     named[*keyframesRule]
	registrations named[*registration]
	functions     named[*function]
	faces         map[string]float64
}

// named holds, for each name that at-rules define, the last rule in the strongest layer.
type named[T any] map[string]ranked[T]

type ranked[T any] struct {
	rule T
	rank int32
}

func (n *named[T]) offer(name string, rule T, in *layer) {
	if *n == nil {
		*n = named[T]{}
	}
	if in.rank >= (*n)[name].rank {
		(*n)[name] = ranked[T]{rule, in.rank}
	}
}

// entry is one selector of a rule.
type entry struct {
	selector.Outline
	next int32 // the entry before it in its bucket
	rule *rule
	use  *sheetUse
}

// sheetUse places a sheet's layers among those of a tree.
type sheetUse struct {
	owner  *html.Node
	layers []*layer // by layerID
}

type layer struct {
	rank     int32 // a higher one wins among normal declarations
	children []*layer
	named    map[string]*layer
}

func (l *layer) child(name string) *layer {
	child := l.named[name]
	if child == nil {
		child = &layer{}
		l.children = append(l.children, child)
		if l.named == nil {
			l.named = map[string]*layer{}
		}
		if name != "" {
			l.named[name] = child
		}
	}
	return child
}

// assignRanks puts a layer after its children, and returns the next free rank.
func (l *layer) assignRanks(next int32) int32 {
	for _, child := range l.children {
		next = child.assignRanks(next)
	}
	l.rank = next
	return next + 1
}

type indexBuilder struct {
	*index
	sheets []*Sheet
	uses   []*sheetUse // of each
	size   int
}

// newIndex files sheets, and returns how many rules they count for.
func newIndex(sheets []*Attached, budget *css.Budget) (x *index, size int) {
	b := indexBuilder{index: &index{}}
	top := &layer{}
	for _, attached := range sheets {
		b.attach(attached, top)
	}
	if b.size > limit.StyleRules {
		budget.Fail(errTooManyRules())
		b.sheets, b.size = nil, 0
	}
	top.assignRanks(0)
	b.shift = bits.LeadingZeros32(uint32(b.size + 1))
	b.buckets, b.entries = make([]int32, 1<<(32-b.shift)), make([]entry, 1, b.size+1)
	for i, sheet := range b.sheets {
		b.file(sheet, b.uses[i])
	}
	return b.index, b.size
}

// attach declares a sheet's layers in order, with those of its imports in their place.
func (b *indexBuilder) attach(a *Attached, within *layer) {
	b.size += 1 + a.Sheet.size()
	if b.size > limit.StyleRules {
		return
	}
	use := &sheetUse{owner: a.Owner, layers: []*layer{within}}
	declare := func(count int) {
		for _, name := range a.Sheet.layers[len(use.layers)-1 : count] {
			use.layers = append(use.layers, use.layers[name.parent].child(name.name))
		}
	}
	for i, imported := range a.Imported {
		rule := a.Sheet.Imports[i]
		declare(rule.layersBefore)
		if imported != nil {
			b.attach(imported, use.layers[rule.layer])
		}
	}
	declare(len(a.Sheet.layers))
	b.sheets, b.uses = append(b.sheets, a.Sheet), append(b.uses, use)
}

func (x *index) file(sheet *Sheet, use *sheetUse) {
	for i, outline := range sheet.outlines {
		last := &x.keyless
		if outline.Subject != 0 {
			last = &x.buckets[outline.Subject>>x.shift]
		}
		x.entries = append(x.entries, entry{outline, *last, sheet.owners[i], use})
		*last = int32(len(x.entries) - 1)
	}
	for i := range sheet.keyframes {
		k := &sheet.keyframes[i]
		x.keyframes.offer(k.name, k, use.layers[k.group.layer])
	}
	for _, f := range sheet.faces {
		if x.faces == nil {
			x.faces = map[string]float64{}
		}
		x.faces[f.family] = f.scale
	}
	for _, r := range sheet.registrations {
		x.registrations.offer(r.name, r, use.layers[r.layer])
	}
	for _, f := range sheet.functions {
		x.functions.offer(f.name, f, use.layers[f.layer])
	}
}

// defines reports whether a rule selects by a key, wherever the element is.
func (x *index) defines(key selector.Key) bool {
	for i := x.buckets[key>>x.shift]; i != 0; i = x.entries[i].next {
		if e := &x.entries[i]; e.Subject == key && e.Ancestors[0] == 0 && e.Pseudo == selector.NoPseudo {
			return true
		}
	}
	return false
}
