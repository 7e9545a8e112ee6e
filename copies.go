package plainview

import (
	"context"
	"slices"
	"strings"
	"time"
	"unsafe"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// A scanned copy only has to outlast an agent's paging through it.
const (
	copyBytes    = 64 << 20
	copyLifetime = 5 * time.Minute
	// leastCopyBytes bounds the number of copies, so that small pages soon fill the cache too.
	leastCopyBytes = 16 << 10
)

func (g *Gate) copyKey(u *policy.URL) string { return g.variant + u.String() }

// fetchAndKeep leaves a copy for queries that follow up.
func (g *Gate) fetchAndKeep(ctx context.Context, session *fetch.Session, u *policy.URL) (*scanned, error) {
	s, err := g.fetchAndScan(ctx, session, u)
	if err != nil {
		return nil, err
	}
	s.trim()
	g.copies.Put(g.copyKey(u)+partKey(readOptions(ctx).Part), s, max(s.size(), leastCopyBytes))
	return s, nil
}

// trim prepares s for the cache, before it is shared. It drops the withheld text,
// which only explanations need, and copies the strings that may be parts of the
// page's source, which would keep all of it in memory.
func (s *scanned) trim() {
	p := s.page
	p.Withheld = nil
	if 2*len(p.Blocks) < cap(p.Blocks) { // a short page's list is mostly spare room
		p.Blocks = slices.Clone(p.Blocks)
	}
	p.Anchors = slices.Clone(p.Anchors)
	for i := range p.Anchors {
		p.Anchors[i].Name = strings.Clone(p.Anchors[i].Name)
	}
	for i := range p.Blocks {
		block := &p.Blocks[i]
		block.Language = strings.Clone(block.Language)
		for j := range block.Spans {
			block.Spans[j].Target = strings.Clone(block.Spans[j].Target)
		}
	}
}

// makeRoom waits for the memory to render s, which a request that scanned it already has.
func (s *scanned) makeRoom(ctx context.Context) error { return admission.Work(ctx, 4*s.size()) }

// size estimates the memory that s holds.
func (s *scanned) size() int {
	const perPage, perBlock = 1024, 32 // its URL; a container or slot, and rounding
	size := int(unsafe.Sizeof(*s)) + perPage + len(s.from) + cap(s.page.Blocks)*int(unsafe.Sizeof(page.Block{}))
	for _, anchor := range s.page.Anchors {
		size += int(unsafe.Sizeof(anchor)) + len(anchor.Name)
	}
	for i := range s.page.Blocks {
		block := &s.page.Blocks[i]
		size += perBlock + len(block.Text) + cap(block.Values)*int(unsafe.Sizeof(page.Value{}))
		for _, span := range block.Spans {
			size += int(unsafe.Sizeof(span)) + len(span.Target)
		}
	}
	for _, f := range s.verdict.Findings {
		size += int(unsafe.Sizeof(f)) + len(f.Excerpt)
	}
	return size
}
