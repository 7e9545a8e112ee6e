package script

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/static/css/cascade"
)

// window is the global object, in the reference window on a first visit.
type window struct{}

// windowMember returns a global that no script has declared.
func (e *evaluator) windowMember(name string) value {
	switch name {
	case "undefined":
		return nil
	case "window", "self", "top", "parent", "globalThis":
		return window{}
	case "document":
		return e.Document
	case "innerWidth":
		return float64(visibility.ViewportWidth)
	case "innerHeight":
		return float64(visibility.ViewportHeight)
	case "$", "jQuery":
		return jqueryFunction{}
	case "addEventListener":
		return e.listenMethod(window{})
	case "setTimeout", "setInterval":
		return method(func(args arguments) value {
			return e.setTimer(args.at(0), args.at(1), args.from(2), name == "setInterval")
		})
	case "requestAnimationFrame", "requestIdleCallback":
		return method(func(args arguments) value {
			return e.setTimer(args.at(0), float64(frameGap), arguments{unknown{}}, false)
		})
	case "clearTimeout", "clearInterval", "cancelAnimationFrame":
		return method(e.clearTimer)
	case "queueMicrotask":
		return e.promiseMember(&promise{}, "then")
	case "matchMedia":
		return method(e.matchMedia)
	case "localStorage", "sessionStorage":
		return e.storageObject()
	case "IntersectionObserver":
		return method(e.newIntersectionObserver)
	case "CSSStyleSheet":
		return method(func(arguments) value { return e.create("style") })
	case "console":
		quiet := constant(nil)
		return record(map[string]value{"log": quiet, "info": quiet, "warn": quiet, "error": quiet, "debug": quiet})
	case "eval", "Function":
		return method(func(arguments) value {
			e.noteUnfollowed()
			return unknown{}
		})
	}
	if v := e.languageGlobal(name); v != nil {
		return v
	}
	if n := e.byID(name); n != nil { // https://html.spec.whatwg.org/#named-access-on-the-window-object
		return n
	}
	return unknown{}
}

// languageGlobal returns those of JavaScript's own globals that are followed, or nil.
func (e *evaluator) languageGlobal(name string) value {
	switch name {
	case "Array":
		return record(map[string]value{"prototype": e.newArray(nil), "from": method(func(args arguments) value {
			items, complete := e.itemsOf(args.at(0))
			array := e.newArray(items)
			array.isPartial = !complete
			if args.at(1) != nil {
				return e.iterate(array, "map", args.at(1), nil)
			}
			return array
		})})
	case "Object":
		return record(map[string]value{"assign": method(e.assignAll), "keys": method(func(args arguments) value {
			keys, complete := e.keysOf(args.at(0))
			return orUnknown(e.newArray(keys), complete)
		})})
	case "Promise":
		return record(map[string]value{"resolve": method(func(args arguments) value { return orUnknown(&promise{args.at(0)}, !isUnknown(args.at(0))) })})
	case "String":
		return method(func(args arguments) value { return orUnknown(args.text(0)) })
	case "Number", "parseInt":
		return method(func(args arguments) value {
			number, known := toNumber(args.at(0))
			return orUnknown(number, known && number == math.Trunc(number) && (args.at(1) == nil || args.at(1) == 10.0))
		})
	case "atob":
		return method(func(args arguments) value {
			text, known := args.text(0)
			decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
			isASCII := strconv.CanBackquote(string(decoded))
			return orUnknown(string(decoded), known && err == nil && isASCII && e.spend(len(text)))
		})
	}
	return nil
}

func (e *evaluator) setWindowMember(name string, v value) {
	if event, isHandler := handledEvent(name); isHandler && isCallable(v) {
		e.listen(window{}, event, v)
		return
	}
	if e.doubt != 0 {
		e.escape(v)
		if name == "$" || name == "jQuery" {
			return
		}
		v = unknown{}
	}
	e.declare(name, v, e.global)
}

// assignAll stands for Object.assign.
func (e *evaluator) assignAll(args arguments) value {
	for _, source := range args.from(1) {
		keys, complete := e.keysOf(source)
		for _, key := range keys {
			e.setMember(args.at(0), key, e.member(source, key))
		}
		if !complete {
			e.setMember(args.at(0), unknown{}, unknown{})
		}
	}
	return args.at(0)
}

func (e *evaluator) matchMedia(args arguments) value {
	query, known := args.text(0)
	if !known {
		return unknown{}
	}
	return record(map[string]value{"matches": cascade.MediaHolds(query, e.budget), "addListener": constant(nil), "addEventListener": constant(nil)})
}

// storageObject stands for local and session storage, which start empty.
func (e *evaluator) storageObject() value {
	if e.storage.properties != nil {
		return e.storage
	}
	e.storage.properties = map[string]value{
		"getItem": method(func(args arguments) value {
			if v := e.member(e.storage, args.at(0)); v != nil {
				return orUnknown(toString(v))
			}
			return null{}
		}),
		"setItem": method(func(args arguments) value {
			e.setMember(e.storage, args.at(0), args.at(1))
			return nil
		}),
		"removeItem": method(func(args arguments) value {
			e.setMember(e.storage, args.at(0), nil)
			return nil
		}),
	}
	return e.storage
}

// newIntersectionObserver takes each observed element to come into view, in doubt. So text
// that a script hides only to fade it in on scrolling stays.
func (e *evaluator) newIntersectionObserver(args arguments) value {
	callback, isDefined := args.at(0).(*function)
	if !isDefined {
		return unknown{}
	}
	observer := record(map[string]value{"unobserve": constant(nil), "disconnect": constant(nil)})
	observer.properties["observe"] = method(func(args arguments) value {
		entry := record(map[string]value{"target": args.at(0), "isIntersecting": true})
		e.mayRun(callback, args.at(0), arguments{e.newArray([]value{entry}), observer})
		return nil
	})
	return observer
}

// documentMember returns what the document has and elements lack, or nil.
func (e *evaluator) documentMember(name string) value {
	switch name {
	case "documentElement":
		return orNull(first(e.children(e.Document)))
	case "head", "body":
		parts := e.children(first(e.children(e.Document)))
		return orNull(first(slices.DeleteFunc(parts, func(n *html.Node) bool { return n.Data != name })))
	case "currentScript":
		return orNull(e.running)
	case "readyState":
		return e.readyState()
	case "hidden":
		return false
	case "getElementById":
		return method(func(args arguments) value {
			id, known := args.text(0)
			return orUnknown(orNull(e.byID(id)), known)
		})
	case "styleSheets":
		return e.liveList(e.Document, "style, link[rel~=stylesheet]")
	case "adoptedStyleSheets":
		return record(map[string]value{"push": method(func(args arguments) value { return e.adopt(args) })})
	case "createElement":
		return method(func(args arguments) value {
			tag, known := args.text(0)
			return orUnknown(e.create(strings.ToLower(tag)), known)
		})
	case "createTextNode":
		return method(func(args arguments) value {
			text, known := args.text(0)
			return orUnknown(e.createText(text), known)
		})
	case "write", "writeln":
		return method(func(args arguments) value {
			if e.running != nil {
				e.insertMarkup(e.running.Parent, args.at(0))
			}
			return nil
		})
	}
	return nil
}

func (e *evaluator) readyState() string {
	switch {
	case e.now < parsedAt:
		return "loading"
	case e.now < loadedAt:
		return "interactive"
	}
	return "complete"
}

// adopt applies constructed stylesheets, which come after all others.
func (e *evaluator) adopt(sheets []value) value {
	for _, sheet := range sheets {
		if n, ok := sheet.(*html.Node); ok && n.DataAtom == atom.Style {
			e.insert(first(e.children(e.Document)), n, nil)
		}
	}
	return nil
}
