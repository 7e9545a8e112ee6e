// Package script follows what a page's inline scripts plainly do to its text as it
// loads, without a browser.
//
// It is a partial evaluator. It knows the core of JavaScript, and the parts of the
// DOM and of jQuery that find, restyle and remove elements. Every other value is
// unknown. Code that depends on an unknown value is evaluated "in doubt": its
// changes are not made, and they cancel earlier changes that they might undo.
// Nothing here can reach the network, a file or the clock.
package script

import (
	"context"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// Page is a document whose scripts are to be followed.
type Page struct {
	// Document is changed in place.
	Document *html.Node
	Quirks   bool
	// Thorough asks for [Result.Unfollowed], which takes evaluating all code that may run.
	Thorough bool
	// Allows reports whether the Content-Security-Policy lets code run: that of a
	// <script> element, or of another element's event handler attribute.
	Allows func(owner *html.Node, code string) bool
}

// Result is what the scripts did, beyond the changes to attributes.
type Result struct {
	// Changed is true if the document may have other sheets or elements than it had.
	Changed bool
	// Removed holds the nodes that were removed. They are back in the tree, as evidence.
	Removed map[*html.Node]bool
	// Restyled holds the elements whose style attribute was set.
	Restyled map[*html.Node]bool
	// Openers holds, for elements that may have been hidden, those on which a click shows them.
	Openers map[*html.Node][]*html.Node
	// Unfollowed is true if a script may change what is seen in a way that was not followed.
	// Unless the page is [Page.Thorough], some such scripts go unnoticed.
	Unfollowed bool
	// External holds the addresses of the scripts that are not inline.
	External []string
}

// What work costs, in steps of limit.ScriptSteps.
const (
	stepsPerExpression = 10
	stepsPerScope      = 60
	stepsPerItem       = 10 // of an array that is built or searched
	stepsPerNode       = 2  // that is visited
	stepsPerChange     = 100
	bytesPerStep       = 4
	// stepsPerTask keeps one busy script from using up the steps of all the others.
	stepsPerTask = limit.ScriptSteps / 4
)

// evaluator is the state of one page's scripts.
type evaluator struct {
	Page
	result Result
	budget *css.Budget

	// Of the running code.
	global    *scope
	depth     int // of calls
	taskEnd   int // the step at which the running task is given up
	thrown    bool
	doubt     int  // zero if the code certainly runs, or else the number of this stretch of doubt
	doubts    int  // how many stretches there have been
	mayLeave  flow // the widest jump that a doubtful branch may have taken
	control   *html.Node
	running   *html.Node          // the <script>
	unparsed  map[*html.Node]bool // the first child of each open element that the HTML parser has not reached
	readBytes int

	schedule
	history

	ids        map[string]firstWithID
	reached    int // how many inline scripts the HTML parser has reached
	selectors  map[string]selector.List
	storage    *object
	hasUnknown bool // code has run, or may have, that can add elements which we do not know
}

// Follow applies to a document what its scripts plainly do while it loads. It never
// fails: what it cannot follow, or has no steps left for, is [Result.Unfollowed].
func Follow(ctx context.Context, page Page) Result {
	e := &evaluator{Page: page, budget: css.NewBudget(ctx), ids: map[string]firstWithID{}, selectors: map[string]selector.List{}}
	e.global, e.storage = &scope{isFunction: true}, &object{}
	e.result = Result{Removed: map[*html.Node]bool{}, Restyled: map[*html.Node]bool{}, Openers: map[*html.Node][]*html.Node{}}
	e.schedule.init()
	e.history.init()

	var modules []*html.Node
	for _, n := range e.findScripts() {
		e.reached++
		if css.EqualFold(selector.AttributeValue(n, "type"), "module") {
			modules = append(modules, n)
		} else {
			e.runScript(n, e.global)
		}
	}
	e.running, e.unparsed, e.now = nil, nil, parsedAt
	for _, n := range modules {
		e.runScript(n, &scope{outer: e.global, isFunction: true})
	}
	e.runTasks()
	e.tryClicks()
	e.finish()
	return e.result
}

// findScripts returns the inline scripts, and notes ids, event handlers and other scripts.
func (e *evaluator) findScripts() (inline []*html.Node) {
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			if n.Type != html.ElementNode || n.DataAtom == atom.Template {
				continue
			}
			for _, a := range n.Attr {
				switch a.Key {
				case "id":
					if _, isTaken := e.ids[a.Val]; !isTaken {
						e.ids[a.Val] = firstWithID{n, len(inline)}
					}
				case "onload", "onerror", "onclick", "onpageshow":
					e.listenInMarkup(n, a.Key[2:], a.Val)
				}
			}
			if n.DataAtom != atom.Script {
				visit(n)
			} else if src, isExternal := selector.Attribute(n, "src"); isExternal && runs(n) {
				e.result.External, e.hasUnknown = append(e.result.External, src), true
			} else if runs(n) && n.FirstChild != nil {
				inline = append(inline, n)
			}
		}
	}
	visit(e.Document)
	return inline
}

// runs follows https://html.spec.whatwg.org/#prepare-the-script-element
func runs(script *html.Node) bool {
	kind := css.Lower(strings.TrimSpace(selector.AttributeValue(script, "type")))
	_, isFallback := selector.Attribute(script, "nomodule")
	family, language, _ := strings.Cut(kind, "/")
	isClassic := kind == "" || (family == "text" || family == "application") &&
		slices.Contains([]string{"javascript", "ecmascript", "jscript", "livescript"}, strings.TrimRight(strings.TrimPrefix(language, "x-"), "012345."))
	return script.Namespace != "math" && (kind == "module" || isClassic && !isFallback)
}

func (e *evaluator) runScript(n *html.Node, in *scope) {
	code := n.FirstChild.Data
	e.begin(0)
	program := e.read(n, code)
	if program == nil {
		return
	}
	if e.now < parsedAt {
		e.running, e.unparsed = n, map[*html.Node]bool{}
		for open := n; open != nil && e.spend(stepsPerItem); open = open.Parent {
			e.unparsed[open.NextSibling] = true
		}
		e.version++
	}
	in.this = window{}
	e.hoist(program.VarDecls, in)
	e.block(program.List, in)
	e.runMicrotasks()
}

// read parses code that is worth following, and returns nil for any other.
func (e *evaluator) read(owner *html.Node, code string) *js.BlockStmt {
	// Long scripts are mostly data. Short ones are always read, since they can spell names in parts.
	const short = 2 << 10
	switch {
	case len(code) > short && !MayChangeVisibility(code), !e.Allows(owner, code):
		return nil
	case len(code) > limit.ScriptBytes || e.readBytes+len(code) > limit.AllScriptBytes || !e.spend(stepsPerScope):
		e.result.Unfollowed, e.hasUnknown = e.result.Unfollowed || MayChangeVisibility(code), true
		return nil
	}
	e.readBytes += len(code)
	program, err := js.Parse(parse.NewInputString(code), js.Options{Inline: owner.DataAtom != atom.Script})
	if err != nil { // a browser may know more syntax
		e.result.Unfollowed = e.result.Unfollowed || MayChangeVisibility(code)
		return nil
	}
	return &program.BlockStmt
}

// begin starts a task with a fresh share of the steps.
func (e *evaluator) begin(doubt int) {
	e.taskEnd = min(e.budget.Spent()+stepsPerTask, limit.ScriptSteps)
	e.thrown, e.doubt, e.mayLeave, e.depth = false, doubt, onward, 0
}

// spend takes steps, and reports whether the running task may go on.
func (e *evaluator) spend(steps int) bool {
	if e.budget.Spend(steps) && e.budget.Spent() < e.taskEnd {
		return !e.thrown
	}
	e.giveUp()
	return false
}

// giveUp ends the running task, whose further effects stay unknown.
func (e *evaluator) giveUp() {
	e.taskEnd, e.thrown, e.hasUnknown = 0, true, true
	e.noteUnfollowed()
}

func (e *evaluator) noteUnfollowed() {
	e.result.Unfollowed = e.result.Unfollowed || e.control == nil // what a click does is not seen on loading
}

// isIdle reports whether the running code can have no effect but on variables. That is so
// in doubt, when there is nothing to take back and nothing more to report.
func (e *evaluator) isIdle() bool {
	return e.doubt != 0 && len(e.changed) == 0 && (e.result.Unfollowed || !e.Thorough)
}

// newDoubt returns the number of a new stretch of code that may or may not run.
func (e *evaluator) newDoubt() int {
	e.doubts++
	return e.doubts
}

// inDoubt evaluates code that may or may not run.
func (e *evaluator) inDoubt(run func()) {
	if e.thrown {
		return
	}
	outer := e.doubt
	e.doubt = e.newDoubt()
	run()
	e.doubt, e.thrown = outer, false
}
