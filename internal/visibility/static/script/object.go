package script

import (
	"slices"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/limit"
)

func isList(v value) bool {
	o, ok := v.(*object)
	return ok && o.isArray
}

// current returns an array's items, which must not be changed.
func (e *evaluator) current(o *object) []value {
	if o.refresh != nil && o.version != e.version {
		o.items, o.version = values(o.refresh(everything)), e.version
	}
	return o.items
}

// itemsOf returns what iterating over v gives, or the start of it.
func (e *evaluator) itemsOf(v value) (items []value, complete bool) {
	switch v := v.(type) {
	case *object:
		items, complete = slices.Clone(e.current(v)), v.isArray && !v.isPartial
	case *selection:
		items, complete = values(v.nodes), true
	}
	if !e.spend(stepsPerItem * len(items)) {
		return nil, false
	}
	return items, complete
}

func (e *evaluator) keysOf(v value) (keys []value, complete bool) {
	o, ok := v.(*object)
	if !ok || !e.spend(stepsPerItem*(len(o.keys)+len(o.items))) {
		return nil, false
	}
	for i := range e.current(o) {
		keys = append(keys, strconv.Itoa(i))
	}
	return append(keys, values(o.keys)...), !o.isPartial
}

func (e *evaluator) objectMember(o *object, name string) value {
	if v, has := o.properties[name]; has {
		return v
	}
	if !o.isArray {
		isInherited := name == "hasOwnProperty" || name == "toString" || name == "constructor"
		return orUnknown[value](nil, !o.isPartial && !isInherited)
	}
	if i, err := strconv.Atoi(name); err == nil && i >= 0 {
		if o.refresh != nil && o.version != e.version && i == 0 { // most lists are asked for nothing else
			return arguments(values(o.refresh(1))).at(0)
		}
		items := arguments(e.current(o))
		return orUnknown(items.at(i), i < len(items) || !o.isPartial)
	}
	return e.arrayMember(o, name)
}

func (e *evaluator) setObjectMember(o *object, name string, isNamed bool, v value) {
	if o.doubt < e.doubt || !isNamed {
		if isCallable(v) {
			e.escape(v)
		}
		v = unknown{}
	}
	i, err := strconv.Atoi(name)
	switch isItem := o.isArray && err == nil && i >= 0; {
	case !isNamed:
		o.isPartial = true
	case isItem && i < len(o.items):
		o.items[i] = v
	case isItem && i == len(o.items) && !isUnknown(v) && !o.isPartial:
		o.items = append(o.items, v)
	case isItem || o.isArray && name == "length":
		o.items, o.isPartial = nil, true
	default:
		o.set(name, v)
	}
}

func (e *evaluator) arrayMember(o *object, name string) value {
	switch name {
	case "length":
		return orUnknown(float64(len(e.current(o))), !o.isPartial)
	case "item", "at":
		return method(func(args arguments) value {
			i, known := toIndex(args.at(0))
			if i < 0 && !o.isPartial {
				i += len(e.current(o))
			}
			return e.member(o, orUnknown(float64(i), known))
		})
	case "forEach", "map", "filter", "find", "some", "every":
		return method(func(args arguments) value { return e.iterate(o, name, args.at(0), args.at(1)) })
	case "push":
		return method(func(args arguments) value {
			o.isPartial = o.isPartial || o.doubt < e.doubt
			if o.isPartial {
				return e.callUnknown(args)
			}
			o.items = append(o.items, args...)
			e.spend(stepsPerItem * len(args))
			return float64(len(o.items))
		})
	case "slice", "concat", "indexOf", "includes", "join":
		return method(func(args arguments) value {
			items, complete := e.itemsOf(o)
			if !complete {
				return unknown{}
			}
			return e.readArray(items, name, args)
		})
	case "pop", "shift", "unshift", "splice", "sort", "reverse", "fill":
		return method(func(args arguments) value { return e.reorder(o, name, args) })
	}
	return unknown{}
}

func (e *evaluator) reorder(o *object, name string, args arguments) value {
	switch isExact := !o.isPartial && o.doubt >= e.doubt && e.spend(len(o.items)); {
	case isExact && name == "reverse":
		slices.Reverse(o.items)
		return o
	case isExact && (name == "pop" || name == "shift") && len(o.items) == 0:
		return nil
	case isExact && name == "pop":
		last := o.items[len(o.items)-1]
		o.items = o.items[:len(o.items)-1]
		return last
	case isExact && name == "shift":
		first := o.items[0]
		o.items = o.items[1:]
		return first
	}
	o.items, o.isPartial = nil, true
	return e.callUnknown(args)
}

// iterate stands for the methods that call a function with each item.
func (e *evaluator) iterate(o *object, name string, visit, this value) value {
	items, known := e.itemsOf(o)
	var kept []value
	for i, item := range items {
		result := e.call(visit, this, arguments{item, float64(i), o})
		truth, isDecided := toBool(result)
		switch {
		case name == "forEach":
		case name == "map":
			kept = append(kept, result)
		case !isDecided:
			return unknown{}
		case name == "filter" && truth:
			kept = append(kept, item)
		case name == "find" && truth:
			return item
		case name == "some" && truth, name == "every" && !truth:
			return truth
		}
	}
	if !known {
		e.inDoubt(func() { e.call(visit, this, arguments{unknown{}, unknown{}, o}) })
		return unknown{}
	}
	switch name {
	case "map", "filter":
		return e.newArray(kept)
	case "some", "every":
		return name == "every"
	}
	return nil
}

func (e *evaluator) readArray(items []value, name string, args arguments) value {
	switch name {
	case "slice":
		from, to, known := bounds(args, len(items))
		return orUnknown(e.newArray(items[from:to]), known)
	case "concat":
		for _, arg := range args {
			more, complete := e.itemsOf(arg)
			if !isList(arg) {
				more, complete = []value{arg}, !isUnknown(arg)
			}
			items = append(items, more...)
			if !complete {
				return unknown{}
			}
		}
		return e.newArray(items)
	case "join":
		return e.join(items, args.at(0))
	}
	i := slices.Index(items, args.at(0))
	known := !isUnknown(args.at(0)) && !slices.ContainsFunc(items, isUnknown)
	if name == "includes" {
		return orUnknown(i >= 0, known)
	}
	return orUnknown(float64(i), known)
}

func (e *evaluator) join(items []value, separator value) value {
	between, known := toString(separator)
	if separator == nil {
		between = ","
	}
	parts, size := make([]string, len(items)), len(between)*len(items)
	for i, item := range items {
		part, isText := toString(item)
		parts[i], size, known = part, size+len(part), known && isText && !isNullish(item)
	}
	if !known || size > limit.ScriptBytes || !e.spend(size/bytesPerStep) {
		return unknown{}
	}
	return strings.Join(parts, between)
}

// bounds reads the arguments of slice.
func bounds(args arguments, length int) (from, to int, known bool) {
	ends := [2]int{0, length}
	for i := range ends {
		if args.at(i) == nil {
			continue
		}
		ends[i], known = toIndex(args[i])
		if !known {
			return 0, 0, false
		}
		if ends[i] < 0 {
			ends[i] += length
		}
		ends[i] = max(0, min(ends[i], length))
	}
	return ends[0], max(ends[0], ends[1]), true
}
