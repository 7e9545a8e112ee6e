package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// streams are the parts of a page that React sends late: each is a hidden
// segment, and a script that moves it to where a <template> holds its place.
type streams struct {
	byPlace map[string]*view.Node // segments, by the id of their placeholder
	waiting map[*view.Node]bool   // those that have a placeholder, until they are read
	order   []*view.Node
}

func isSegment(n *view.Node) bool {
	return tagOf(n) == atom.Div && hasAttr(n, "hidden") && strings.Contains(attr(n, "id"), "S:")
}

func (w *walker) findStreams() *streams {
	if w.streams != nil {
		return w.streams
	}
	w.streams = &streams{byPlace: map[string]*view.Node{}, waiting: map[*view.Node]bool{}}
	if w.doc.Scripted {
		return w.streams // what is still hidden was never put in place
	}
	places, placeOf := map[string]bool{}, map[string]string{}
	var segments []*view.Node
	for n := w.doc.Root; n != nil; n = following(n, w.doc.Root, !isIgnored(n)) {
		switch {
		case tagOf(n) == atom.Script:
			noteSwaps(textOf(n), placeOf)
		case tagOf(n) == atom.Template:
			places[attr(n, "id")] = true
		case isSegment(n):
			segments = append(segments, n)
		}
	}
	for _, segment := range segments {
		place, swapped := placeOf[attr(segment, "id")]
		if !swapped {
			continue
		}
		w.states.segments[segment] = true
		if places[place] && w.streams.byPlace[place] == nil {
			w.streams.byPlace[place], w.streams.waiting[segment] = segment, true
			w.streams.order = append(w.streams.order, segment)
		}
	}
	return w.streams
}

// noteSwaps reads calls such as $RC("B:0","S:0") and $RS("S:1","P:1").
func noteSwaps(script string, placeOf map[string]string) {
	const longestCall = 128
	for {
		at := strings.Index(script, "$R")
		if at < 0 {
			return
		}
		script = script[at+2:]
		if len(script) < 2 || script[1] != '(' || strings.IndexByte("CSR", script[0]) < 0 {
			continue
		}
		parts := strings.SplitN(strings.ReplaceAll(script[:min(len(script), longestCall)], "'", `"`), `"`, 5)
		switch {
		case len(parts) < 5:
		case script[0] == 'S':
			placeOf[parts[1]] = parts[3]
		default:
			placeOf[parts[3]] = parts[1]
		}
	}
}

// awaitsPlacing reports whether n is a segment that is read at its placeholder.
func (w *walker) awaitsPlacing(n *view.Node) bool {
	if !isSegment(n) {
		return false
	}
	_, placed := w.findStreams().waiting[n]
	return placed
}

// placeSegment reads the segment that replaces a <template>, if there is one.
func (w *walker) placeSegment(template *view.Node, s scope) {
	const deepest = 32
	id := attr(template, "id")
	if !strings.Contains(id, ":") {
		return
	}
	segment := w.findStreams().byPlace[id]
	if !w.streams.waiting[segment] || s.segments == deepest {
		return
	}
	w.streams.waiting[segment] = false
	s.segments++
	if _, cause := w.visibilityOf(template.Parent, &s); cause != nil {
		s.withheld = cause
	}
	w.children(segment, s)
}

func (w *walker) withholdUnplacedSegments() {
	if w.streams == nil {
		return
	}
	for _, segment := range w.streams.order {
		if w.streams.waiting[segment] {
			w.streams.waiting[segment] = false
			w.children(segment, scope{withheld: notDisplayed})
		}
	}
}

// noscript is the content of a <noscript> that has words.
type noscript struct {
	markup, words string
	before        int
	// wouldShow is true if the element's parent is seen.
	wouldShow bool
}

func (w *walker) noteNoscript(n *view.Node, s *scope) {
	markup := textOf(n)
	if words := wordsInMarkup(markup); words != "" {
		wouldShow := s.withheld == nil && n.Parent.Hidden == nil
		w.noscripts = append(w.noscripts, noscript{markup, words, w.before, wouldShow})
	}
}

// noscriptBodies reads the long <noscript> bodies of an otherwise empty page,
// which is how some forums serve their posts, and withholds all others.
func (w *walker) noscriptBodies() {
	const shortestBody = 250 // longer than a request to turn scripts on
	shown := w.shownBytes()
	var bodies strings.Builder
	for _, n := range w.noscripts {
		isBody := n.wouldShow && len(n.words) >= shortestBody && shown < nearlyEmpty && len(n.words) > 2*shown
		if isBody && w.opt.Restyle != nil && !w.opt.Strict {
			bodies.WriteString("<div>" + n.markup + "</div>")
			continue
		}
		w.before = n.before
		w.withholdPassage(n.words, &page.Cause{Reason: page.NotRendered, Rule: "<noscript>"})
	}
	w.before = len(w.blocks)
	if bodies.Len() == 0 || w.err != nil {
		return
	}

	doc, err := w.opt.Restyle(w.ctx, w.stylesAndBody()+bodies.String())
	if err != nil {
		w.err = err
		return
	}
	w.doc, w.states, w.streams, w.noscripts = doc, newStates(doc.Root), nil, nil
	w.document(doc.Root, scope{visibility: page.Deferred})
	for _, n := range w.noscripts {
		w.withholdPassage(n.words, notRendered)
	}
}

// stylesAndBody returns the start of a document with this one's stylesheets, so
// that they hide in a <noscript> body what they would hide in a browser.
func (w *walker) stylesAndBody() string {
	var head, body strings.Builder
	head.WriteString("<!doctype html>")
	for n := w.doc.Root; n != nil; n = following(n, w.doc.Root, !isIgnored(n)) {
		switch tagOf(n) {
		case atom.Html, atom.Base, atom.Link:
			writeStartTag(&head, n)
		case atom.Body:
			writeStartTag(&body, n)
		case atom.Style:
			writeStartTag(&head, n)
			head.WriteString(textOf(n) + "</style>")
		case atom.Noscript: // these undo what waits for scripts
			if markup := strings.TrimSpace(textOf(n)); strings.HasPrefix(markup, "<style") && wordsInMarkup(markup) == "" {
				head.WriteString(markup)
			}
		}
	}
	return head.String() + body.String()
}

func writeStartTag(out *strings.Builder, n *view.Node) {
	out.WriteString("<" + n.Source.Data)
	for _, a := range n.Source.Attr {
		out.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
	}
	out.WriteString(">")
}
