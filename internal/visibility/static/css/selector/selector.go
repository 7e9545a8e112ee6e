// Package selector parses selectors and matches them against an HTML tree, as a
// browser does on a page that nobody has touched: nothing is hovered or focused.
//
// A declarative shadow root stays where the HTML parser put it, as a <template>
// child of its host, and is the edge of its own tree.
package selector

import "golang.org/x/net/html/atom"

// List is a selector list. It never changes once parsed.
type List []*Selector

// Selector is a complex selector, such as "nav > a.open".
type Selector struct {
	subject *compound
	// Specificity holds the counts of ids, classes and types, ten bits each.
	Specificity uint32
	// Pseudo is the pseudo-element that is selected, if any.
	Pseudo Pseudo
	// Inner is the pseudo-element that follows ::slotted() or ::part(), if any.
	Inner Pseudo

	slotted *compound // the argument of ::slotted()
	parts   []string  // the arguments of ::part()
	scoped  bool      // it mentions :scope or &
}

// Pseudo is a pseudo-element.
type Pseudo uint8

// The pseudo-elements that bear on what is seen.
const (
	NoPseudo Pseudo = iota
	Before
	After
	FirstLine
	DetailsContent
	Marker
	Slotted
	Part
	controlPart // of a form control or a scroll bar
	OtherPseudo
)

const (
	typeWeight  = 1
	classWeight = 1 << 10
	idWeight    = 1 << 20
)

// addSpecificity adds each count apart, so that no number of classes makes an id.
func addSpecificity(a, b uint32) (sum uint32) {
	const mask = classWeight - 1
	for shift := 0; shift <= 20; shift += 10 {
		sum |= min(a>>shift&mask+b>>shift&mask, mask) << shift
	}
	return sum
}

func (l List) specificity() (highest uint32) {
	for _, s := range l {
		highest = max(highest, s.Specificity)
	}
	return highest
}

// compound is the tests on one element, and the way to the element on its left.
type compound struct {
	tests      []test
	left       *compound
	combinator byte // ' ', '>', '+' or '~'
}

type testKind uint8

const (
	never testKind = iota
	isTag
	hasID
	hasClass
	hasAttribute
	inNamespace
	isAny  // :is(), :where() and &
	isNone // :not()
	hasRelative
	isNth
	isScope
	isAnchor // the element that :has() is asked of
	isHost
	inHostContext
	hasLanguage
	hasDirection
	inState
)

// test is a simple selector.
type test struct {
	kind         testKind
	operator     byte // of an attribute test: the character before "=", or 0 for presence
	fold         bool // compare the attribute's value without case
	anyNamespace bool // of the attribute
	tag          atom.Atom
	name         string
	value        string
	list         List
	nth          *nth
	state        statePredicate
}

// nth is An+B among the siblings that count.
type nth struct {
	a, b            int
	fromEnd, ofType bool
	of              List
}
