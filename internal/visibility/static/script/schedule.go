package script

import (
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility"
)

// Moments of a page's life, in milliseconds.
const (
	parsedAt  = 0.1
	readyAt   = 0.2 // DOMContentLoaded
	loadedAt  = 0.3
	frameGap  = 16
	settledAt = float64(visibility.LoadingTime / time.Millisecond)
	// Timers up to lastAt run in doubt, since they may undo what hid a page while it loaded.
	lastAt = 10_000
)

// task is a call that waits for its moment.
type task struct {
	at             float64
	callback, this value
	args           arguments
	cancelled      bool
}

// listener handles clicks on an element or, with a selector, on some within it.
type listener struct {
	element  *html.Node
	selector string
	callback value
}

type schedule struct {
	now       float64
	tasks     []*task // in order
	doubtful  []*task
	timers    []*task // by id, from 1
	listeners []listener
	suspected map[suspect]bool
	active    map[*js.BlockStmt]bool // the functions that are running
}

// suspect is a function that may run, and the first element that it may be given.
type suspect struct {
	body    *js.BlockStmt
	subject value
}

func (s *schedule) init() { s.suspected, s.active = map[suspect]bool{}, map[*js.BlockStmt]bool{} }

// runAt has a callback called at a moment, as certainly as the running code runs.
func (e *evaluator) runAt(at float64, callback, this value, args ...value) *task {
	t := &task{at: at, callback: callback, this: this, args: args}
	switch {
	case e.control != nil || at > lastAt || !isCallable(callback) || !e.spend(stepsPerChange+len(e.tasks)):
	case e.doubt != 0 || at > settledAt:
		if f, ok := callback.(*function); ok {
			e.mayRun(f, this, args)
		}
	default:
		e.tasks = slices.Insert(e.tasks, sort.Search(len(e.tasks), func(i int) bool { return e.tasks[i].at > at }), t)
	}
	return t
}

// mayRun has a function evaluated in doubt, after all that certainly runs. Without
// args, its parameters are unknown.
func (e *evaluator) mayRun(f *function, this value, args arguments) {
	key := suspect{body: f.body}
	// A handler that loads the next script makes a new element each time, without end.
	if n, isElement := this.(*html.Node); isElement && !e.created[n] {
		key.subject = this
	}
	if e.control != nil || e.suspected[key] || !e.spend(stepsPerChange+len(f.parameters.List)) {
		return
	}
	if args == nil {
		args = slices.Repeat(arguments{unknown{}}, len(f.parameters.List))
	}
	e.suspected[key], e.doubtful = true, append(e.doubtful, &task{callback: f, this: this, args: args})
}

// runMicrotasks runs what waits only for the running script to end.
func (e *evaluator) runMicrotasks() { e.runUntil(e.now) }

func (e *evaluator) runUntil(end float64) {
	for len(e.tasks) > 0 && e.tasks[0].at <= end {
		t := e.tasks[0]
		e.tasks, e.now = e.tasks[1:], max(e.now, t.at)
		if !t.cancelled {
			e.begin(0)
			e.call(t.callback, t.this, t.args)
		}
	}
}

func (e *evaluator) runTasks() {
	e.version++
	e.runUntil(settledAt)
	e.now = settledAt
	for i := 0; i < len(e.doubtful); i++ {
		e.begin(e.newDoubt())
		if e.isIdle() {
			return
		}
		e.call(e.doubtful[i].callback, e.doubtful[i].this, e.doubtful[i].args)
	}
}

func (e *evaluator) setTimer(callback, delay value, args arguments, repeats bool) value {
	if code, isCode := callback.(string); isCode {
		callback = e.handlerFrom(e.Document, code)
	}
	wait, known := toNumber(delay)
	if !known {
		return e.callUnknown(arguments{callback})
	}
	if !(wait >= 1) {
		wait = 1
	}
	// A slow interval turns a carousel, and is not part of loading.
	const briefInterval = 500
	if repeats && e.now+wait <= lastAt {
		e.escape(callback)
		if wait > briefInterval {
			return unknown{}
		}
	}
	e.timers = append(e.timers, e.runAt(e.now+wait, callback, nil, args...))
	return float64(len(e.timers))
}

func (e *evaluator) clearTimer(args arguments) value {
	if id, known := toIndex(args.at(0)); known && id >= 1 && id <= len(e.timers) && e.doubt == 0 {
		e.timers[id-1].cancelled = true
	}
	return nil
}

// handledEvent returns "click" for "onclick".
func handledEvent(property string) (event string, isHandler bool) {
	event, isHandler = strings.CutPrefix(property, "on")
	return event, isHandler && event == strings.ToLower(event)
}

// needsPerson reports whether only something that a person does can cause an event.
func needsPerson(event string) bool {
	return slices.ContainsFunc([]string{
		"click", "dblclick", "contextmenu", "mouse", "pointer", "touch", "key", "drag", "drop", "wheel", "hover", "focus", "blur", "input", "change",
		"submit", "reset", "select", "copy", "cut", "paste", "resize", "orientationchange", "hashchange", "popstate", "visibilitychange",
		"beforeunload", "unload", "pagehide", "beforeprint", "afterprint", "storage",
	}, func(prefix string) bool { return strings.HasPrefix(event, prefix) })
}

// listenMethod stands for addEventListener.
func (e *evaluator) listenMethod(target value) *builtin {
	return method(func(args arguments) value {
		event, known := args.text(0)
		if !known {
			return e.callUnknown(args)
		}
		for _, callback := range args.from(1) { // jQuery's on may have a selector first
			if isCallable(callback) {
				e.listen(target, event, callback)
			}
		}
		return unknown{}
	})
}

// listen adds an event handler. The target is nil if it is not known.
func (e *evaluator) listen(target value, event string, callback value) {
	n, _ := target.(*html.Node)
	isWindow := target == window{}
	fire := func(at float64) {
		if at > e.now {
			e.runAt(at, callback, target, newEvent(event, target, target))
		}
	}
	switch {
	case event == "DOMContentLoaded" && (isWindow || n == e.Document):
		fire(readyAt)
	case event == "readystatechange" && n == e.Document:
		fire(readyAt)
		fire(loadedAt)
	case (event == "load" || event == "pageshow") && isWindow:
		fire(loadedAt)
	case event == "load" && n == e.Document: // which never gets one
	case event == "click" && n != nil && e.control == nil:
		e.listeners = append(e.listeners, listener{element: n, callback: callback})
	case !needsPerson(event):
		if f, ok := callback.(*function); ok {
			e.mayRun(f, orUnknown(target, target != nil), nil)
		}
	}
}

// listenInMarkup adds the handler of an attribute such as onload. It is parsed only if it runs.
func (e *evaluator) listenInMarkup(n *html.Node, event, code string) {
	run := method(func(args arguments) value { return e.call(e.handlerFrom(n, code), n, args) })
	switch {
	case event == "click":
		e.listeners = append(e.listeners, listener{element: n, callback: run})
	case event != "error" && (n.DataAtom == atom.Body || n.DataAtom == atom.Svg):
		e.tasks = append(e.tasks, &task{at: loadedAt, callback: run, args: arguments{newEvent(event, n, n)}})
	case n.DataAtom != atom.Link: // the static engine knows how a <link> switches itself on
		e.doubtful = append(e.doubtful, &task{callback: run, args: arguments{unknown{}}})
	}
}

// handlerFrom returns the function whose body is code.
func (e *evaluator) handlerFrom(owner *html.Node, code string) value {
	body := e.read(owner, code)
	if body == nil {
		return constant(nil)
	}
	parameters := &js.Params{List: []js.BindingElement{{Binding: &js.Var{Data: []byte("event")}}}}
	return &function{parameters: parameters, body: body, scope: e.global}
}

func newEvent(kind string, target, currentTarget value) *object {
	return record(map[string]value{
		"type": kind, "target": target, "currentTarget": currentTarget, "preventDefault": constant(nil), "stopPropagation": constant(nil),
	})
}

// promise is one that is fulfilled.
type promise struct{ result value }

func (e *evaluator) promiseMember(p *promise, name string) value {
	if name != "then" && name != "finally" {
		return unknown{}
	}
	return method(func(args arguments) value {
		e.runAt(e.now, args.at(0), nil, p.result)
		return &promise{unknown{}}
	})
}

// await goes on at once, and in doubt unless there is nothing to wait for.
func (e *evaluator) await(v value) value {
	if p, ok := v.(*promise); ok {
		return p.result
	}
	if isUnknown(v) {
		e.mayJump(returns)
	}
	return v
}
