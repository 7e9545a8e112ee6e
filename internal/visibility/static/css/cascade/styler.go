package cascade

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/slab"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// Styler computes the styles of one document, in the order of its flat tree.
// Its answers count only while the budget lasts.
type Styler struct {
	// AllowsAttribute, if set, tells whether a style attribute may be applied.
	AllowsAttribute func(n *html.Node, text string) bool
	// Outlook makes mso-hide: all hide an element, as it does in that mail client.
	Outlook bool
	// Restyled holds the elements whose style attribute a script has set.
	Restyled map[*html.Node]bool

	budget  *css.Budget
	matcher selector.Matcher
	builder property.Builder

	rules         int // filed so far
	lastTree      *Tree
	guessed       *index // the well-known hiding classes, if they apply
	registrations named[*registration]
	functions     named[*function]

	ancestors []ancestor
	keys      []selector.Key // of the ancestors, then of the current element
	filter    selector.Filter

	initial      *Computed
	shared       map[uint64]*Computed
	lineages     uint32
	attributes   map[string]*block // by the text of a style attribute, or of hints
	tracks       map[*keyframesRule][][]keyframe
	explanations map[*declaration]string
	sizesFont    bool          // while the first pass runs
	resolving    []*resolution // var() within var()

	// Scratch space.
	element    Element
	ownKeys    []selector.Key
	candidates []candidate
	matches    []match
	hints      []byte
	styles     *slab.Of[Computed]
}

type ancestor struct {
	style *Computed
	keys  int // where its keys start
	node  *html.Node
	// container is the size of the nearest query container, this one included.
	container area
}

// Tree is the document or a shadow tree, with the rules of its own sheets.
type Tree struct {
	// Root is the shadow root, or nil for the document.
	Root  *html.Node
	Outer *Tree

	depth  int16
	sheets []*Attached
	index  *index
}

// Element is an element and its place among the trees.
type Element struct {
	Node *html.Node
	Tree *Tree
	// Shadow is the tree that it hosts, if any.
	Shadow *Tree
	// Slot is where it is shown, if it is the child of a host.
	Slot *Element
}

// Styles is the style of an element, and of those pseudo-elements that it has.
type Styles struct {
	Own, Before, After, FirstLine, DetailsContent, Marker *Computed
}

var stylePool slab.Pool[Computed]

// NewStyler returns a styler for a document. picture says what is known of the image at an address.
func NewStyler(budget *css.Budget, quirks bool, picture func(address string) cssvalue.Image) *Styler {
	s := &Styler{
		budget:     budget,
		matcher:    selector.Matcher{Budget: budget, Quirks: quirks},
		builder:    property.Builder{Quirks: quirks, RootFontSize: cssvalue.DefaultFontSize, RootLineHeight: cssvalue.DefaultLineHeight},
		initial:    &Computed{Style: *property.Initial()},
		styles:     stylePool.Get(),
		shared:     make(map[uint64]*Computed, 256),
		attributes: map[string]*block{},
		functions:  named[*function]{},
	}
	s.builder.Values().Picture = picture
	return s
}

// Close frees the styles, which must not be used again.
func (s *Styler) Close() { stylePool.Put(s.styles) }

// Matcher returns the matcher, which knows about shadow roots and form controls.
func (s *Styler) Matcher() *selector.Matcher { return &s.matcher }

// NewTree files the sheets of the document, or of a shadow root within outer.
func (s *Styler) NewTree(root *html.Node, outer *Tree, sheets []*Attached) *Tree {
	t := &Tree{Root: root, Outer: outer, sheets: sheets}
	if outer != nil {
		t.depth = outer.depth + 1
	}
	// Each instance of a component repeats its sheets.
	if last := s.lastTree; last != nil && slices.EqualFunc(last.sheets, sheets, interchangeable) {
		t.index = last.index
		return t
	}
	var size int
	t.index, size = newIndex(sheets, s.budget)
	s.rules += size
	if s.rules > limit.StyleRules {
		s.budget.Fail(errTooManyRules())
	}
	if outer == nil {
		s.registrations, s.builder.Faces = t.index.registrations, t.index.faces
	}
	maps.Copy(s.functions, t.index.functions)
	s.lastTree = t
	return t
}

func interchangeable(a, b *Attached) bool {
	return a.Sheet == b.Sheet && !a.Sheet.usesOwner && len(a.Sheet.Imports) == 0
}

// Enter computes the styles of e, which is a child of the element last entered
// and not yet left.
func (s *Styler) Enter(e Element) Styles {
	parent := s.initial
	if len(s.ancestors) > 0 {
		parent = s.ancestors[len(s.ancestors)-1].style
	}
	start := len(s.keys)
	s.element, s.keys = e, selector.AppendKeys(s.keys, e.Node)
	s.findCandidates(s.keys[start:])
	s.matchCandidates(selector.NoPseudo)
	s.matchAttributes()
	if s.Outlook {
		s.matchOutlook()
	}
	styles := Styles{Own: s.style(parent)}
	if len(s.ancestors) == 0 {
		s.builder.RootFontSize, s.builder.RootLineHeight = styles.Own.FontSize, styles.Own.LinePx()/styles.Own.Zoom
		clear(s.shared)
	}
	s.ancestors = append(s.ancestors, ancestor{styles.Own, start, e.Node, s.container()})
	if styles.Own.Container.Sized[property.X] {
		s.ancestors[len(s.ancestors)-1].container = s.estimateSize()
	}
	s.filter.Add(s.keys[start:])
	s.stylePseudoElements(&styles)
	return styles
}

// InheritFrom makes the children of the current element inherit from one of its pseudo-elements.
func (s *Styler) InheritFrom(c *Computed) { s.ancestors[len(s.ancestors)-1].style = c }

// Inheriting returns the style of a box that no rule selects, inside the current element
// or, if that is not nil, inside one of its pseudo-elements.
func (s *Styler) Inheriting(pseudo *Computed) *Computed {
	s.matches = s.matches[:0]
	return s.style(cmp.Or(pseudo, s.ancestors[len(s.ancestors)-1].style))
}

// Leave ends the element last entered.
func (s *Styler) Leave() {
	last := s.ancestors[len(s.ancestors)-1]
	s.filter.Remove(s.keys[last.keys:])
	s.ancestors, s.keys = s.ancestors[:len(s.ancestors)-1], s.keys[:last.keys]
}

func (s *Styler) stylePseudoElements(styles *Styles) {
	var wanted [selector.OtherPseudo]bool
	for _, c := range s.candidates {
		// Without content there is no ::before, which settles most resets.
		if pseudo := c.pseudo(); pseudo == selector.FirstLine || pseudo == selector.DetailsContent || pseudo == selector.Marker || c.block.hasContent {
			wanted[pseudo] = true
		}
	}
	compute := func(pseudo selector.Pseudo) *Computed {
		if !wanted[pseudo] {
			return nil
		}
		s.matchCandidates(pseudo)
		if len(s.matches) == 0 {
			return nil
		}
		return s.style(styles.Own)
	}
	styles.Before, styles.After = compute(selector.Before), compute(selector.After)
	styles.FirstLine, styles.DetailsContent = compute(selector.FirstLine), compute(selector.DetailsContent)
	if styles.Own.Display == property.ListItem {
		styles.Marker = compute(selector.Marker)
	}
}
