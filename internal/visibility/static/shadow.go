package static

import (
	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// assignment is the children of a host that no slot has yet taken, by slot name.
type assignment map[string][]*html.Node

// shadowContent adds a host's shadow tree, then the children that no slot shows.
func (b *builder) shadowContent(p *parent, host *cascade.Element) {
	waiting := assignment{}
	for n := range host.Node.ChildNodes() {
		if n != host.Shadow.Root && n.Type != html.CommentNode {
			name := selector.AttributeValue(n, "slot")
			waiting[name] = append(waiting[name], n)
		}
	}
	if b.slots == nil {
		b.slots = map[*cascade.Tree]assignment{}
	}
	b.slots[host.Shadow], p.tree = waiting, host.Shadow
	b.children(p, host.Shadow.Root)
	delete(b.slots, host.Shadow)

	p.tree, p.notRendered = host.Tree, true
	for n := range host.Node.ChildNodes() {
		if n != host.Shadow.Root && waiting[selector.AttributeValue(n, "slot")] != nil {
			b.child(p, n)
		}
	}
}

// slotContent adds the nodes assigned to a slot, which take the place of its own.
func (b *builder) slotContent(p *parent, slot *cascade.Element) {
	waiting, name := b.slots[slot.Tree], selector.AttributeValue(slot.Node, "name")
	if assigned := waiting[name]; assigned != nil {
		delete(waiting, name)
		p.tree, p.slot = slot.Tree.Outer, new(*slot)
		for _, n := range assigned {
			b.child(p, n)
		}
		p.tree, p.slot, p.notRendered = slot.Tree, nil, true
	}
	b.children(p, slot.Node)
}
