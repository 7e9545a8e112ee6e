package plainview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/plainview/internal/detect/verdict"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/output/excerpt"
)

// Explanation tells a person what the gate did with a page. It quotes hidden and
// hostile text in full, so it must never be given to a model.
type Explanation struct {
	// Result is what [Gate.Fetch] or [Gate.Clean] gives for the same page, with every excerpt.
	Result *Result `json:"result"`
	// Passages are in the order of the document. A blocked page has them too,
	// unless it was refused before it could be read.
	Passages []Passage `json:"passages"`
}

// Passage is text that the gate kept from the agent, or flagged.
type Passage struct {
	Text string `json:"text"`
	Fate Fate   `json:"fate"`

	// Cause is why withheld text is not seen, such as "off screen". Rule is the
	// CSS rule or the attribute to blame, and Sheet is where the rule stands.
	// Any of them may be empty.
	Cause string `json:"cause,omitempty"`
	Rule  string `json:"rule,omitempty"`
	Sheet string `json:"sheet,omitempty"`

	Hits []Hit `json:"hits,omitempty"`
	// Override is the change of flags that lets the text through, or empty if none does.
	Override string `json:"override,omitempty"`
}

// Fate is what became of a [Passage].
type Fate string

// The fates.
const (
	Withheld Fate = "withheld" // a person does not see it
	Removed  Fate = "removed"  // a detector took it for an injection
	Flagged  Fate = "flagged"  // the same, but the Config lets it through
)

// Hit is one detector's verdict on a [Passage].
type Hit struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Detector string   `json:"detector"`
	Reason   string   `json:"reason"`
}

// Explain fetches url as [Gate.Fetch] does, and returns the same errors. The
// Explanation is never nil.
func (g *Gate) Explain(ctx context.Context, url string) (*Explanation, error) {
	return g.explain(ctx, url, url, func(ctx context.Context, _ *Result) (*scanned, error) {
		u, err := g.admit(url)
		if err != nil {
			return nil, err
		}
		return g.fetchAndScan(g.withAttachment(ctx, excerpt.Query{Fragment: u.Fragment()}), g.client.NewSession(), u)
	})
}

// ExplainContent is [Gate.Explain] for content at hand, with no network. It
// ignores the Source's Query, but for the attachment that its Section names.
func (g *Gate) ExplainContent(ctx context.Context, content []byte, source Source) (*Explanation, error) {
	return g.explain(ctx, "", source.label(), func(ctx context.Context, result *Result) (*scanned, error) {
		result.File = source.Name
		ctx = g.withAttachment(ctx, excerpt.Query{Section: source.Query.Section})
		source.Query = Query{}
		return g.scanSource(ctx, content, source)
	})
}

func (g *Gate) explain(ctx context.Context, url, label string, scan func(context.Context, *Result) (*scanned, error)) (*Explanation, error) {
	e := &Explanation{Passages: []Passage{}}
	var err error
	e.Result, err = g.run(view.WantRules(ctx), url, func(ctx context.Context, result *Result) error {
		s, err := scan(ctx, result)
		if err != nil {
			return err
		}
		e.Passages = s.passages()
		quoting := *g
		quoting.config.Excerpts = true
		return quoting.deliver(s, label, Query{}, "", result)
	})
	return e, err
}

// placed is a passage with its place in the document.
type placed struct {
	Passage
	block, offset int
}

// passages lists the withheld text and the findings, each text once.
func (s *scanned) passages() []Passage {
	var list []placed
	for _, w := range s.page.Withheld {
		list = append(list, placed{withheldPassage(w), w.Before, -1})
	}
	type extent struct{ first, last page.Place }
	known := map[extent]int{}
	for _, f := range s.verdict.Findings {
		at := f.Passage
		if len(f.Places) > 0 {
			key := extent{f.Places[0], f.Places[len(f.Places)-1]}
			if _, ok := known[key]; !ok {
				known[key] = len(list)
				list = append(list, placed{Passage{Text: s.quote(f.Places), Fate: Flagged}, key.first.Block, key.first.Start})
			}
			at = known[key]
		} else if at < 0 { // in the provenance line
			at = len(list)
			list = append(list, placed{Passage{Text: f.Excerpt, Fate: Flagged}, -1, 0})
		}
		addHit(&list[at].Passage, f)
	}
	slices.SortStableFunc(list, func(a, b placed) int { return cmp.Or(a.block-b.block, a.offset-b.offset) })
	passages := make([]Passage, len(list))
	for i, p := range list {
		passages[i] = p.Passage
	}
	return passages
}

func withheldPassage(w page.Passage) Passage {
	p := Passage{Text: w.Text, Fate: Withheld, Cause: string(w.Cause.Reason), Rule: w.Cause.Rule, Sheet: w.Cause.Sheet}
	switch {
	case w.Cause.Reason == page.StrictMode:
		p.Override = "--strict=false"
	case w.Cause.Reason == page.UnverifiedOCR:
		p.Override = "--ocr"
	case w.Cause.Reason == page.Attribute && w.Cause.Rule == "alt":
		p.Override = "--images alt"
	}
	return p
}

func addHit(p *Passage, f verdict.Outcome) {
	hit := Hit{ID: f.ID, Severity: Severity(f.Severity), Detector: f.Detector, Reason: f.Reason}
	if slices.Contains(p.Hits, hit) {
		return
	}
	p.Hits = append(p.Hits, hit)
	if f.Fate == verdict.Removed {
		p.Fate, p.Override = Removed, strings.TrimSpace(p.Override+" --keep-rule "+f.ID)
	}
}

// quote returns the text at some places of the page.
func (s *scanned) quote(places []page.Place) string {
	parts := make([]string, len(places))
	for i, at := range places {
		if block := &s.page.Blocks[at.Block]; at.InTarget {
			parts[i] = block.Spans[at.Span].Target
		} else {
			parts[i] = strings.TrimSpace(block.Text[at.Start:at.End])
		}
	}
	return strings.Join(parts, " ")
}
