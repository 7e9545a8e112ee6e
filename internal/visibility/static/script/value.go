package script

import (
	"math"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
)

// value is a JavaScript value: nil for undefined, [null], [unknown], a bool, a float64,
// a string, an *html.Node, or one of the types of this package that stand for objects.
type value any

type (
	null struct{}
	// unknown is any value that is not followed.
	unknown struct{}
)

// object is a plain object, an array or a list of nodes.
type object struct {
	properties map[string]value
	keys       []string // in the order in which they were set
	items      []value
	isArray    bool
	// isPartial is true if it may have further properties or items.
	isPartial bool
	doubt     int // in which it was made
	// refresh gives at least the first items of a live list. items holds all, as of a version of the document.
	refresh func(most int) []*html.Node
	version int
}

// function is one that the page defines.
type function struct {
	parameters *js.Params
	body       *js.BlockStmt
	scope      *scope
	isArrow    bool
	isAsync    bool
}

// builtin is a function of the language, the DOM or jQuery, bound to its receiver.
type builtin struct {
	name string // of the method, by which call() finds it on another receiver
	call func(args arguments) value
}

func method(call func(args arguments) value) *builtin { return &builtin{call: call} }

func constant(v value) *builtin { return method(func(arguments) value { return v }) }

type arguments []value

func (a arguments) at(i int) value {
	if i < len(a) {
		return a[i]
	}
	return nil
}

func (a arguments) from(i int) arguments { return a[min(i, len(a)):] }

func (a arguments) text(i int) (text string, known bool) { return toString(a.at(i)) }

func (o *object) set(key string, v value) {
	if o.properties == nil {
		o.properties = map[string]value{}
	}
	if _, has := o.properties[key]; !has {
		o.keys = append(o.keys, key)
	}
	o.properties[key] = v
}

// record returns an object of the browser's, of which only some properties are known.
func record(properties map[string]value) *object {
	return &object{properties: properties, isPartial: true}
}

func (e *evaluator) newArray(items []value) *object {
	e.spend(stepsPerItem * len(items))
	return &object{items: items, isArray: true, doubt: e.doubt}
}

func values[T any](list []T) []value {
	items := make([]value, len(list))
	for i, item := range list {
		items[i] = item
	}
	return items
}

func isUnknown(v value) bool { return v == unknown{} }

func isNullish(v value) bool { return v == nil || v == null{} }

func isPrimitive(v value) bool {
	switch v.(type) {
	case nil, null, bool, float64, string:
		return true
	}
	return false
}

func isCallable(v value) bool {
	switch v.(type) {
	case *function, *builtin, jqueryFunction:
		return true
	}
	return false
}

func orUnknown[T any](v T, known bool) value {
	if !known {
		return unknown{}
	}
	return v
}

func orNull(n *html.Node) value {
	if n == nil {
		return null{}
	}
	return n
}

func toBool(v value) (truth, known bool) {
	switch v := v.(type) {
	case unknown:
		return false, false
	case nil, null:
		return false, true
	case bool:
		return v, true
	case float64:
		return v != 0 && !math.IsNaN(v), true
	case string:
		return v != "", true
	}
	return true, true
}

func toString(v value) (text string, known bool) {
	switch v := v.(type) {
	case nil:
		return "undefined", true
	case null:
		return "null", true
	case bool:
		return strconv.FormatBool(v), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), math.Abs(v) < 1e21
	case string:
		return v, true
	}
	return "", false
}

func toNumber(v value) (number float64, known bool) {
	switch v := v.(type) {
	case nil:
		return math.NaN(), true
	case null:
		return 0, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	case float64:
		return v, true
	case string:
		text := strings.TrimSpace(v)
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil || text == ""
	}
	return 0, false
}

// toIndex returns a whole number, which may be negative.
func toIndex(v value) (index int, known bool) {
	number, known := toNumber(v)
	if !known || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return 0, false
	}
	return int(number), true
}

func typeOf(v value) value {
	switch v.(type) {
	case unknown:
		return v
	case nil:
		return "undefined"
	case bool:
		return "boolean"
	case float64:
		return "number"
	case string:
		return "string"
	}
	if isCallable(v) {
		return "function"
	}
	return "object"
}
