package markdown

import (
	"slices"
	"strings"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/fence/marker"
)

// Options choose what is written, and how.
type Options struct {
	Text     bool // plain text in place of Markdown
	MainOnly bool // only the main content
	// NoLinks leaves out the targets of links, and keeps their text.
	NoLinks bool
}

// Page writes p, with a marker in place of each removal.
func Page(p *page.Page, removals []page.Removal, opt Options) *Document {
	w := &writer{
		doc:      &Document{Markdown: !opt.Text, Blocks: make([]Block, 0, len(p.Blocks))},
		markdown: !opt.Text,
		noLinks:  opt.NoLinks,
		out:      make([]byte, 0, estimate(p)),
		removals: byBlock(removals),
		linked:   map[string]struct{}{},
		blocks:   p.Blocks,
		written:  make([]int, len(p.Blocks)+1),
	}
	wanted := func(i int) bool { return !opt.MainOnly || p.Blocks[i].Main }
	for i := 0; i < len(p.Blocks); {
		w.written[i] = len(w.doc.Blocks)
		switch b := &p.Blocks[i]; {
		case b.Kind == page.Title:
			w.title(i, wanted)
		case b.Kind == page.Author || b.Kind == page.Published:
			w.noteByline(i)
		case !wanted(i):
		case b.File != nil:
			w.file(i)
		case b.Kind == page.Cell && b.Slot != nil:
			i = w.table(i, wanted)
			continue
		default:
			w.block(i)
		}
		i++
	}
	w.enter(page.Visible, w.region)
	w.written[len(p.Blocks)] = len(w.doc.Blocks)

	w.doc.Text = string(w.out)
	w.placeAnchors(p.Anchors)
	return w.doc
}

func estimate(p *page.Page) int {
	size := 0
	for i := range p.Blocks {
		size += len(p.Blocks[i].Text) + 8
		for _, span := range p.Blocks[i].Spans {
			size += len(span.Target) + 4
		}
	}
	return size
}

type writer struct {
	doc      *Document
	markdown bool
	page     int // of a PDF, or 0
	noLinks  bool
	out      []byte

	blocks   []page.Block
	removals map[int][]page.Removal
	written  []int // for each block of the page, its index in doc.Blocks
	linked   map[string]struct{}

	visibility page.Visibility
	region     page.Region
	nesting    nesting
}

// title writes the title, unless one of the first headings says the same. The main
// content may also do without it.
func (w *writer) title(i int, wanted func(int) bool) {
	c := w.content(i)
	w.doc.Title = c.text
	if !wanted(i) && len(w.removals[i]) == 0 {
		return
	}
	title := w.blocks[i].Text
	for j, seen := i+1, 0; j < len(w.blocks) && seen < 3; j++ {
		if !wanted(j) {
			continue
		}
		b := &w.blocks[j]
		if b.Kind == page.Heading && b.Text == title && len(w.removals[i]) == 0 {
			return
		}
		seen++
	}
	start := w.separate(false)
	if w.markdown {
		w.out = append(w.out, "# "...)
	}
	w.inline(c, inHeading)
	w.record(Block{Start: start})
}

func (w *writer) block(i int) {
	b := &w.blocks[i]
	w.enterWithin(b.Container, b.Visibility, b.Region)
	w.written[i] = len(w.doc.Blocks)
	switch b.Kind {
	case page.Code:
		w.code(b, w.content(i).text)
	case page.PageStart:
		w.pageStart(b.Mark)
	case page.Divider:
		w.nesting.interrupt()
		start := w.separate(false)
		w.out = append(w.out, "---"...)
		w.record(Block{Start: start})
	case page.Heading:
		w.heading(b, w.content(i))
	default:
		start := w.open(b.Container)
		w.inline(w.content(i), inParagraph)
		w.record(Block{Start: start})
	}
}

func (w *writer) heading(b *page.Block, c content) {
	level := min(max(b.Level, 1), 6)
	start := w.open(b.Container)
	if w.markdown {
		w.out = append(w.out, "###### "[6-level:]...)
	}
	w.inline(c, inHeading)
	w.record(Block{Start: start, Level: level, Heading: w.bareWords(c)})
}

var (
	openings = [...]string{page.Visible: "", page.Collapsed: marker.Collapsed, page.Deferred: marker.Deferred, page.Recognized: marker.Recognized}
	closings = [...]string{page.Visible: "", page.Collapsed: marker.EndCollapsed, page.Deferred: marker.EndDeferred, page.Recognized: marker.EndRecognized}
	regions  = [...]string{page.Content: "", page.Navigation: marker.Navigation, page.Footer: marker.Footer}
)

// enter writes the labels that lead from the last block's state to the next one's.
func (w *writer) enter(visibility page.Visibility, region page.Region) {
	w.enterWithin(nil, visibility, region)
}

// enterWithin is enter for a block in a container. Labels stay in the list items that go on past them.
func (w *writer) enterWithin(container *page.Container, visibility page.Visibility, region page.Region) {
	if visibility == w.visibility && region == w.region {
		return
	}
	if container = w.nesting.innermostOpen(container); region != w.region {
		container = nil
	}
	w.label(closings[w.visibility], container)
	if region != w.region {
		w.label(regions[region], nil)
	}
	w.label(openings[visibility], container)
	w.visibility, w.region = visibility, region
}

func (w *writer) label(text string, container *page.Container) {
	if text != "" {
		w.openApart(container)
		w.nesting.inList = false
		w.out = append(w.out, text...)
	}
}

// separate ends the last block, and returns where the next one starts.
func (w *writer) separate(tight bool) int {
	switch {
	case len(w.out) == 0:
	case tight:
		w.out = append(w.out, '\n')
	default:
		w.out = append(w.out, "\n\n"...)
	}
	return len(w.out)
}

func (w *writer) record(b Block) {
	b.End, b.Label, b.Region, b.Page = len(w.out), openings[w.visibility], w.region, w.page
	w.doc.Blocks = append(w.doc.Blocks, b)
}

func (w *writer) noteLink(target string) {
	if _, known := w.linked[target]; !known && strings.HasPrefix(target, "http") {
		w.linked[target] = struct{}{}
		w.doc.Links = append(w.doc.Links, target)
	}
}

func byBlock(removals []page.Removal) map[int][]page.Removal {
	grouped := map[int][]page.Removal{}
	for _, r := range removals {
		grouped[r.Block] = append(grouped[r.Block], r)
	}
	for _, group := range grouped {
		slices.SortFunc(group, compareRemovals)
	}
	return grouped
}
