package browser

import (
	"errors"
	"fmt"
	"strings"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/browser/cdp"
	"example.com/plainview/internal/visibility/browser/snapshot"
)

// maxBlamed is how many causes get a rule. Each takes a few milliseconds, and
// the rest still have their reason.
const maxBlamed = 200

type sheetHeader struct {
	StyleSheetID, SourceURL string
	IsInline, HasSourceURL  bool
}

func (h sheetHeader) name() string {
	if h.IsInline || h.HasSourceURL || h.SourceURL == "" {
		return "<style>"
	}
	return h.SourceURL
}

type declarations struct {
	CSSProperties []struct {
		Name, Value string
		Important   bool
		Disabled    bool
	}
}

// matchedRule is a rule that applies to an element. They come weakest first.
type matchedRule struct {
	Rule struct {
		StyleSheetID, Origin string
		SelectorList         struct{ Text string }
		Style                declarations
	}
}

type matchedStyles struct {
	InlineStyle     declarations
	MatchedCSSRules []matchedRule
	PseudoElements  []struct {
		PseudoType string
		Matches    []matchedRule
	}
}

// watchSheets must come before the page loads, or its sheets are fetched twice.
func (t *tab) watchSheets() error {
	if !view.RulesWanted(t.ctx) {
		return nil
	}
	return t.session.Run(t.ctx, cdp.Command{Method: "DOM.enable"}, cdp.Command{Method: "CSS.enable"})
}

// blame fills in the rule and the sheet behind each cause, where there is one.
func (t *tab) blame(sources []snapshot.CauseSource) error {
	if !view.RulesWanted(t.ctx) || len(sources) == 0 {
		return nil
	}
	sources = sources[:min(len(sources), maxBlamed)]
	var ids []int
	for _, c := range sources {
		ids = append(ids, c.ID)
	}
	var pushed struct{ NodeIDs []int }
	if err := errors.Join(
		t.session.Call(t.ctx, "DOM.getDocument", cdp.Params{"depth": 0}, nil),
		t.session.Call(t.ctx, "DOM.pushNodesByBackendIdsToFrontend", cdp.Params{"backendNodeIds": ids}, &pushed),
	); err != nil {
		return err
	}
	for i, id := range pushed.NodeIDs {
		var styles matchedStyles
		err := t.session.Call(t.ctx, "CSS.getMatchedStylesForNode", cdp.Params{"nodeId": id}, &styles)
		if err != nil && !cdp.Refused(err) {
			return err
		}
		t.name(sources[i], styles.rulesFor(sources[i].Pseudo))
	}
	return nil
}

// rulesFor returns the rules for an element or for its pseudo-element.
func (m matchedStyles) rulesFor(pseudo string) []matchedRule {
	for _, p := range m.PseudoElements {
		if p.PseudoType == pseudo {
			return p.Matches
		}
	}
	var inline matchedRule
	inline.Rule.Style = m.InlineStyle
	return append(m.MatchedCSSRules, inline)
}

// name gives the cause the winning declaration of its likeliest property,
// preferring the page's own rules.
func (t *tab) name(c snapshot.CauseSource, rules []matchedRule) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, builtIn := range []bool{false, true} {
		for _, property := range c.Properties() {
			winner, value := winningRule(rules, property, builtIn)
			if winner == nil {
				continue
			}
			selector, sheet := winner.Rule.SelectorList.Text, t.sheets[winner.Rule.StyleSheetID]
			c.Cause.Rule, c.Cause.Sheet = fmt.Sprintf("%s { %s: %s }", selector, property, value), sheet
			if builtIn {
				c.Cause.Sheet = "browser default"
			} else if selector == "" {
				c.Cause.Rule, c.Cause.Sheet = property+": "+value, "style attribute"
			}
			return
		}
	}
}

func winningRule(rules []matchedRule, property string, builtIn bool) (winner *matchedRule, value string) {
	important := false
	for i, r := range rules {
		for _, d := range r.Rule.Style.CSSProperties {
			if d.Name == property && d.Value != "" && !d.Disabled && (r.Rule.Origin == "user-agent") == builtIn && (d.Important || !important) {
				winner, value, important = &rules[i], strings.TrimSpace(d.Value), d.Important
			}
		}
	}
	return winner, value
}
