package maincontent

import (
	"strings"

	"example.com/plainview/internal/model/page"
)

// span is blocks[start:end].
type span struct{ start, end int32 }

// A scale is the least size of an element that counts as a block's surroundings.
// Sizes mean the same on every site, which depths in the tree do not.
var scales = [...]struct{ blocks, bytes int }{{2, 0}, {4, 150}, {8, 700}, {12, 2500}, {24, 7000}}

// node is what the model knows of a box, from the box and those around it.
type node struct {
	parent int32
	depth  int32
	hints  hint // its own, and those of the boxes around it
	// path is equal for boxes with the same tags and first classes all the way up.
	path uint32
	// twins counts the boxes that have the same path.
	twins int32
	// around is the smallest box of each scale that holds this one, or is it.
	around [len(scales)]int32
	// hinted is the nearest such box with each hint, or -1.
	hinted [hintCount]int32
	// repeated is the nearest such box that has several blocks and twins, as a card or a post has, or -1.
	repeated int32
}

func (n *node) within(hints hint) bool { return n.hints&hints != 0 }

// nearest returns the smallest box around the node that has one of the hints, or -1.
func (n *node) nearest(hints hint) int32 {
	found := int32(-1)
	for k, box := range n.hinted {
		if hints&(1<<k) != 0 && box >= 0 && (found < 0 || box < found) {
			found = box
		}
	}
	return found
}

// tree links the boxes. The last one is the root, and holds all blocks.
type tree struct {
	nodes []node
	inner []int32 // for each block, the smallest box that holds it
}

func (l *layout) buildTree() tree {
	root := int32(len(l.boxes) - 1)
	t := tree{nodes: make([]node, len(l.boxes)), inner: make([]int32, len(l.blocks))}
	twins := make(map[uint32]int32, len(l.boxes)/2)

	// Backwards, a box comes before those within it.
	open, next := root, len(l.blocks)
	fillDownTo := func(block int) {
		for ; next > block; next-- {
			for l.boxes[open].Start >= next {
				open = t.nodes[open].parent
			}
			t.inner[next-1] = open
		}
	}
	t.nodes[root].parent = root
	for i := root - 1; i >= 0; i-- {
		b, n := &l.boxes[i], &t.nodes[i]
		fillDownTo(b.End)
		for open != root && l.boxes[open].Start > b.Start {
			open = t.nodes[open].parent
		}
		firstClass, _, _ := strings.Cut(b.Class, " ")
		n.parent, n.depth = open, t.nodes[open].depth+1
		n.path = mix(mix(t.nodes[open].path, uint32(b.Tag)), hashOf(strings.TrimRight(firstClass, "0123456789")))
		twins[n.path]++
		open = i
	}
	fillDownTo(0)

	top := &t.nodes[root]
	top.repeated = -1
	for k := range top.around {
		top.around[k] = root
	}
	for k := range top.hinted {
		top.hinted[k] = -1
	}
	for i := root - 1; i >= 0; i-- {
		b, n := &l.boxes[i], &t.nodes[i]
		parent := &t.nodes[n.parent]
		n.twins, n.around, n.hinted, n.repeated = twins[n.path], parent.around, parent.hinted, parent.repeated
		n.hints = parent.hints | l.hints[i]
		for k, scale := range scales {
			if b.End-b.Start >= scale.blocks && l.text.in(b) >= scale.bytes {
				n.around[k] = i
			}
		}
		for k := range n.hinted {
			if l.hints[i]&(1<<k) != 0 {
				n.hinted[k] = i
			}
		}
		if n.twins > 2 && b.End-b.Start > 1 {
			n.repeated = i
		}
	}
	return t
}

// sections returns, for each block, the run of blocks from the heading before it to the next.
func (l *layout) sections() []span {
	spans := make([]span, len(l.blocks))
	start := 0
	for end := 1; end <= len(l.blocks); end++ {
		if end < len(l.blocks) && l.blocks[end].Kind != page.Heading {
			continue
		}
		for i := start; i < end; i++ {
			spans[i] = span{int32(start), int32(end)}
		}
		start = end
	}
	return spans
}

// groups numbers the blocks by a key, from 0 in the order of first use.
func (l *layout) groups(key func(block int) uint32) (group []int32, count int) {
	numbers := make(map[uint32]int32, len(l.blocks)/2)
	group = make([]int32, len(l.blocks))
	for i := range group {
		k := key(i)
		number, isKnown := numbers[k]
		if !isKnown {
			number = int32(len(numbers))
			numbers[k] = number
		}
		group[i] = number
	}
	return group, len(numbers)
}
