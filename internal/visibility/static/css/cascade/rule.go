package cascade

import (
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// rule is a style rule, which is read on first use. Pages that share its sheet
// may race to read it, and come to the same result.
type rule struct {
	prelude, body string
	group         *group

	list  atomic.Pointer[selector.List]
	block atomic.Pointer[block]
}

// selectors returns the rule's selectors, or nil if they are invalid.
func (r *rule) selectors(budget *css.Budget) selector.List {
	if list := r.list.Load(); list != nil {
		return *list
	}
	list := r.group.parseSelectors(budget.Tokenize(r.prelude), budget)
	if budget.Err() == nil {
		r.list.Store(&list)
	}
	return list
}

func (g *group) parseSelectors(tokens []css.Token, budget *css.Budget) selector.List {
	context := selector.Context{Scoped: g.scope != nil, Namespaces: g.namespaces}
	if g.parent != nil {
		context.Parent = g.parent.selectors(budget)
		if context.Parent == nil {
			return nil
		}
	}
	list, err := selector.Parse(tokens, context)
	budget.Fail(err)
	return list
}

func (r *rule) declarations(budget *css.Budget) *block {
	b := r.block.Load()
	if b == nil {
		b = parseBlock(r.body, css.Mixed, budget)
		if b != emptyBlock {
			b.selector, b.sheet = r.prelude, r.group.sheet.Name
		}
		if budget.Err() == nil {
			r.block.Store(b)
		}
	}
	return b
}

// block is those declarations of a rule or an attribute that bear on what is seen.
type block struct {
	selector, sheet string // for explanations
	hash            uint64 // random, for finding a style with the same matches
	declarations    []declaration
	variables       []variable
	hasImportant    bool
	hasContent      bool
	readsElement    bool // it uses attr() or its like, so its values differ between elements
	hidesInOutlook  bool // it has mso-hide: all
	attribute       bool // it stands for presentational attributes
}

var emptyBlock = &block{}

type declaration struct {
	property    *property.Property
	value       []css.Token
	name, text  string
	important   bool
	substitutes bool // the value holds var() or its like
}

// variable declares a custom property. Most are never used, and stay as text.
type variable struct {
	name, text string
	important  bool
}

// stepsPerDeclaration is about the bytes that one takes.
const stepsPerDeclaration = 80

func parseBlock(text string, grammar css.Grammar, budget *css.Budget) *block {
	var b block
	var item css.Item
	parser := css.NewParser(text, grammar)
	for parser.Next(&item) && budget.Spend(stepsPerDeclaration) {
		if item.Kind == css.Declaration {
			b.add(item.Name, item.Text, budget)
		}
	}
	budget.Fail(parser.Err())
	if len(b.declarations) == 0 && len(b.variables) == 0 && !b.hidesInOutlook {
		return emptyBlock
	}
	b.hash = rand.Uint64()
	return new(b)
}

func (b *block) add(name, text string, budget *css.Budget) {
	if strings.HasPrefix(name, "--") {
		v := variable{name: name, text: text}
		if strings.Contains(text, "!") {
			_, v.important = css.CutImportant(budget.Tokenize(text))
		}
		b.variables = append(b.variables, v)
		b.readsElement = b.readsElement || mayReadElement(text)
		return
	}
	if name == "mso-hide" {
		value, _ := css.CutImportant(budget.Tokenize(text))
		b.hidesInOutlook = css.Keyword(value) == "all"
		return
	}
	d := declaration{property: property.Lookup(name), name: name, text: text}
	if d.property == nil {
		return
	}
	d.value, d.important = css.CutImportant(budget.Tokenize(text))
	d.substitutes = hasSubstitution(d.value)
	if keyword := css.Keyword(d.value); keyword != "" && !isWideKeyword(keyword) && property.Refuses(name, &d.value[0]) {
		return
	}
	if len(d.value) > 0 && (!d.substitutes || isWellFormed(d.value)) {
		b.append(d)
	}
}

func (b *block) append(d declaration) {
	b.declarations = append(b.declarations, d)
	b.hasImportant = b.hasImportant || d.important
	b.hasContent = b.hasContent || d.name == "content" && css.Keyword(d.value) != "none"
	b.readsElement = b.readsElement || d.substitutes && (mayReadElement(d.text) || isCall(&d.value[0]))
}

func mayReadElement(text string) bool {
	if !strings.Contains(text, "(") {
		return false
	}
	text = css.Lower(text)
	return strings.Contains(text, "attr(") || strings.Contains(text, "sibling-") || strings.Contains(text, `\`)
}
