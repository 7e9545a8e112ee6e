package cascade

import (
	"context"
	_ "embed"
	"slices"
	"sync"

	"example.com/plainview/internal/visibility/static/css"
)

// BrowserSheet is the name of the browser's own rules.
const BrowserSheet = "browser default"

var (
	//go:embed browser.css
	browserRules string
	//go:embed wellknown.css
	wellKnownRules string
)

// quirksRules keeps tables from inheriting, as old browsers did.
const quirksRules = `table { font-size: medium; line-height: normal; white-space: normal }`

var (
	standardsIndex = sync.OnceValue(func() *index { return builtIn(BrowserSheet, browserRules) })
	quirksIndex    = sync.OnceValue(func() *index { return builtIn(BrowserSheet, browserRules+quirksRules) })
	wellKnownIndex = sync.OnceValue(func() *index { return builtIn(wellKnownSheet, wellKnownRules) })
)

func browserIndex(quirks bool) *index {
	if quirks {
		return quirksIndex()
	}
	return standardsIndex()
}

func builtIn(name, text string) *index {
	budget := css.NewBudget(context.Background())
	x, _ := newIndex([]*Attached{{Sheet: Parse(text, name, budget)}}, budget)
	return x
}

const wellKnownSheet = "well-known class"

// GuessHidingClasses makes the classes that frameworks hide text with do so,
// except those that the document's own sheets define. It stands in for sheets
// that could not be had.
func (s *Styler) GuessHidingClasses(document *Tree) {
	guessed := *wellKnownIndex()
	guessed.entries = slices.Clone(guessed.entries)
	for i := 1; i < len(guessed.entries); i++ {
		if e := &guessed.entries[i]; document.index.defines(e.Subject) {
			e.Subject++ // no element has such a key
		}
	}
	s.guessed = &guessed
}

var outlookBlock = sync.OnceValue(func() *block {
	b := parseBlock("display: none !important", css.Declarations, css.NewBudget(context.Background()))
	b.sheet = "mso-hide: all"
	return b
})

// matchOutlook hides the current element if one of its matches has mso-hide: all.
func (s *Styler) matchOutlook() {
	if slices.ContainsFunc(s.matches, func(m match) bool { return m.block.hidesInOutlook }) {
		s.matches = append(s.matches, match{block: outlookBlock(), level: level{origin: fromBrowser}})
	}
}
