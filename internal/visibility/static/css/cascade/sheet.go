// Package cascade decides which declarations apply to an element, and computes
// its style: https://www.w3.org/TR/css-cascade-6/
//
// Most rules of a real page match nothing in it. So [Parse] only finds the rules
// and outlines their selectors, and a rule is read in full when an element first
// comes close to matching it.
package cascade

import (
	"maps"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/slab"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// Sheet is a parsed stylesheet. It is safe for concurrent use.
type Sheet struct {
	// Name is how an explanation refers to it.
	Name string
	// Imports are those of its @import rules whose conditions hold.
	Imports []Import

	outlines      []selector.Outline
	owners        []*rule // of each outline
	layers        []layerName
	keyframes     []keyframesRule
	registrations []*registration
	functions     []*function
	faces         []face
	usesOwner     bool // an @scope is rooted where the sheet stands
}

// Import is an @import rule.
type Import struct {
	// URL is as written.
	URL          string
	layer        layerID
	layersBefore int
}

// layerID is one more than an index into Sheet.layers. Zero is the sheet's own level.
type layerID int32

// layerName declares a layer within another. An anonymous one has no name.
type layerName struct {
	parent layerID
	name   string
}

// group is what the rules around a rule add to it.
type group struct {
	sheet      *Sheet
	layer      layerID
	parent     *rule // what & stands for
	scope      *scope
	containers *containerQuery
	namespaces map[string]string
	starting   bool // within @starting-style
}

// Parse reads a stylesheet, leaving out rules whose @media or @supports
// conditions do not hold. If the budget ends, the sheet must not be used.
func Parse(text, name string, budget *css.Budget) *Sheet {
	p := sheetParser{Sheet: &Sheet{Name: name}, budget: budget}
	p.rules(text, css.Sheet, &group{sheet: p.Sheet}, nil)
	return p.Sheet
}

func (s *Sheet) size() int {
	return len(s.outlines) + len(s.layers) + len(s.keyframes) + len(s.registrations) + len(s.functions) + len(s.faces) + len(s.Imports)
}

func errTooManyRules() error { return limit.Exceeded("CSS rules", limit.StyleRules) }

// stage is how far a sheet has got: @import must come first, then @namespace.
type stage uint8

const (
	beforeImports stage = iota
	inImports
	inNamespaces
	inRules
)

type sheetParser struct {
	*Sheet
	budget *css.Budget
	stage  stage
	slab   slab.Of[rule]
	media  map[string]bool // sheets repeat a few queries many times
}

// stepsPerRule is about the bytes that an unread rule takes.
const stepsPerRule = 100

// rules reads a block. Declarations that stand in it directly belong to owner.
func (p *sheetParser) rules(text string, grammar css.Grammar, g *group, owner *rule) {
	parser := css.NewParser(text, grammar)
	var item css.Item
	start, end := 0, 0 // of a run of declarations
	flush := func() {
		if end > start && owner != nil {
			own := *g
			own.parent = owner.group.parent
			p.add(p.newRule(owner.prelude, text[start:end], &own))
		}
		start = parser.Offset()
	}
	p.budget.Spend(len(text) / 2)
	for parser.Next(&item) && p.budget.Spend(stepsPerRule) {
		if item.Kind == css.Declaration {
			end = parser.Offset()
			continue
		}
		flush()
		if item.Kind == css.AtRule {
			p.atRule(&item, grammar, g, owner)
		} else {
			p.styleRule(&item, g)
		}
		if p.size() > limit.StyleRules {
			p.budget.Fail(errTooManyRules())
		}
	}
	flush()
	p.budget.Fail(parser.Err())
}

func (p *sheetParser) newRule(prelude, block string, g *group) *rule {
	r := p.slab.Next()
	r.prelude, r.body, r.group = prelude, block, g
	return r
}

func (p *sheetParser) add(r *rule) {
	p.budget.Spend(len(r.prelude))
	if strings.Count(r.prelude, ",") > limit.StyleTokens {
		p.budget.Fail(css.ErrTooManyTokens())
		return
	}
	p.outlines = selector.AppendOutlines(p.outlines, r.prelude)
	for len(p.owners) < len(p.outlines) {
		p.owners = append(p.owners, r)
	}
}

func (p *sheetParser) styleRule(item *css.Item, g *group) {
	r := p.newRule(item.Text, item.Block, g)
	if p.stage != inRules && r.selectors(p.budget) != nil { // an invalid rule does not end the imports
		p.stage = inRules
	}
	if !item.Nests {
		p.add(r)
		return
	}
	inner := *g
	inner.parent = r
	p.rules(item.Block, css.Mixed, &inner, r)
}

func (p *sheetParser) atRule(item *css.Item, grammar css.Grammar, g *group, owner *rule) {
	if !item.HasBlock {
		p.statement(item, grammar == css.Sheet, g)
		return
	}
	inner, applies := *g, true
	switch item.Name {
	case "media":
		applies = p.mediaHolds(item.Text)
	case "supports":
		applies = supports(p.budget.Tokenize(item.Text))
	case "layer":
		inner.layer, applies = p.declareLayer(g.layer, p.budget.Tokenize(item.Text))
	case "container":
		inner.containers = &containerQuery{p.budget.Tokenize(item.Text), g.containers}
	case "scope":
		inner.scope, inner.parent = p.scope(item.Text, g), nil
		applies, grammar = inner.scope != nil, css.Mixed
		owner = p.newRule(":where(:scope)", "", &inner)
	case "keyframes", "-webkit-keyframes", "property", "function", "font-face":
		applies = false
		if g.parent == nil { // inside a style rule, they are dropped
			p.definition(item, g)
		}
	case "starting-style":
		inner.starting = true
	case "page", "counter-style", "font-feature-values", "font-palette-values", "position-try", "view-transition":
		applies = false
	default:
		return
	}
	p.stage = inRules
	if applies {
		p.rules(item.Block, max(grammar, css.Rules), &inner, owner)
	}
}

// definition reads an at-rule that gives something a name.
func (p *sheetParser) definition(item *css.Item, g *group) {
	switch item.Name {
	case "property":
		p.register(item, g)
	case "function":
		p.addFunction(item, g)
	case "font-face":
		p.addFace(item)
	default:
		p.addKeyframes(item, g)
	}
}

func (p *sheetParser) mediaHolds(query string) bool {
	holds, known := p.media[query]
	if !known {
		if p.media == nil {
			p.media = map[string]bool{}
		}
		holds = MediaHolds(query, p.budget)
		p.media[query] = holds
	}
	return holds
}

func (p *sheetParser) statement(item *css.Item, topLevel bool, g *group) {
	tokens := p.budget.Tokenize(item.Text)
	switch {
	case len(tokens) == 0:
	case item.Name == "layer":
		for _, name := range css.Split(tokens) {
			p.declareLayer(g.layer, name)
		}
		if p.stage != beforeImports {
			p.stage = inRules
		}
	case item.Name == "import" && topLevel && p.stage <= inImports:
		p.addImport(tokens)
	case item.Name == "namespace" && topLevel && p.stage <= inNamespaces:
		prefix := ""
		if len(tokens) == 2 {
			prefix = tokens[0].Text
		}
		if url, ok := addressOrString(&tokens[len(tokens)-1]); ok && p.budget.Spend(stepsPerRule*len(g.namespaces)) {
			p.stage = inNamespaces
			namespaces := map[string]string{}
			maps.Copy(namespaces, g.namespaces)
			namespaces[prefix], g.namespaces = url, namespaces
		}
	}
}

func addressOrString(t *css.Token) (string, bool) {
	address, ok := t.Address()
	return address, ok || t.Kind == css.String
}

// addImport reads "url [layer] [supports()] [media]".
func (p *sheetParser) addImport(tokens []css.Token) {
	url, ok := addressOrString(&tokens[0])
	if !ok {
		return
	}
	p.stage, tokens = inImports, tokens[1:]
	var layer *css.Token
	if len(tokens) > 0 && (tokens[0].Keyword() == "layer" || tokens[0].IsFunction("layer") && len(tokens[0].Args) > 0) {
		layer, tokens = &tokens[0], tokens[1:]
	}
	if len(tokens) > 0 && tokens[0].IsFunction("supports") {
		ok, tokens = supports([]css.Token{{Kind: css.Parens, Args: tokens[0].Args}}), tokens[1:]
	}
	rule := Import{URL: url}
	ok = ok && mediaHolds(tokens)
	if ok && layer != nil {
		rule.layer, ok = p.declareLayer(0, layer.Args)
	}
	rule.layersBefore = len(p.layers)
	if ok {
		p.Imports = append(p.Imports, rule)
	}
}

// declareLayer reads a dotted name, or none for an anonymous layer.
func (p *sheetParser) declareLayer(parent layerID, name []css.Token) (layerID, bool) {
	if len(name) == 0 {
		name = []css.Token{{Kind: css.Ident}}
	}
	if len(name) > 2*limit.StyleNesting {
		p.budget.Fail(css.ErrTooDeep())
	}
	for i := range name {
		if len(name)%2 == 0 || i%2 == 0 && name[i].Kind != css.Ident || i%2 == 1 && !name[i].IsDelim('.') || i > 0 && name[i].Spaced {
			return 0, false
		}
	}
	for i := 0; i < len(name); i += 2 {
		p.layers = append(p.layers, layerName{parent, name[i].Text})
		parent = layerID(len(p.layers))
	}
	return parent, true
}
