// Package rawjson changes parts of a JSON text, and keeps the rest as it was
// written: the order of members, unknown fields, and numbers of any size.
package rawjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Object is a JSON object. Of members with the same key, it has only the last.
type Object []Member

// Member is a key with the exact text of its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Parse takes an absent value or null for an empty object.
func Parse(data []byte) (Object, error) {
	if data = bytes.TrimSpace(data); len(data) == 0 || string(data) == "null" {
		return nil, nil
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	if data[0] != '{' {
		return nil, errors.New("not a JSON object")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	var o Object
	places := map[string]int{}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		m := Member{Key: key.(string)}
		if err := decoder.Decode(&m.Value); err != nil {
			return nil, err
		}
		if i, repeated := places[m.Key]; repeated {
			o[i] = m
		} else {
			places[m.Key], o = len(o), append(o, m)
		}
	}
	return o, nil
}

// Members is like [Parse], but takes any other value for an empty object.
func Members(data []byte) Object {
	o, _ := Parse(data)
	return o
}

func (o Object) index(key string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Key == key })
}

// Get returns the value that a path of keys leads to, or nil.
func (o Object) Get(path ...string) json.RawMessage {
	i := o.index(path[0])
	switch {
	case i < 0:
		return nil
	case len(path) > 1:
		return Members(o[i].Value).Get(path[1:]...)
	}
	return o[i].Value
}

// Set replaces or adds a member, or with a nil value, removes it.
func (o *Object) Set(key string, value json.RawMessage) {
	switch i := o.index(key); {
	case i >= 0 && value == nil:
		*o = slices.Delete(*o, i, i+1)
	case i >= 0:
		(*o)[i].Value = value
	case value != nil:
		*o = append(*o, Member{key, value})
	}
}

// SetAt is like Set at the end of a path. It makes the objects on the way, and removes those that end up empty.
func (o *Object) SetAt(path []string, value json.RawMessage) error {
	if len(path) > 1 {
		inner, err := Parse(o.Get(path[0]))
		if err == nil {
			err = inner.SetAt(path[1:], value)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path[0], err)
		}
		if value = inner.JSON(); len(inner) == 0 {
			value = nil
		}
	}
	o.Set(path[0], value)
	return nil
}

// JSON returns the object's text.
func (o Object) JSON() json.RawMessage {
	var members []json.RawMessage
	for _, m := range o {
		members = append(members, slices.Concat(Encode(m.Key), []byte(":"), m.Value))
	}
	return enclose('{', members, '}')
}

// Array returns the text of an array.
func Array(items ...json.RawMessage) json.RawMessage { return enclose('[', items, ']') }

func enclose(opening byte, items []json.RawMessage, closing byte) json.RawMessage {
	out := []byte{opening}
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, item...)
	}
	return append(out, closing)
}

// Encode is for values that cannot fail to encode: strings, numbers, valid raw
// messages, and maps and lists of those.
func Encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}

// Decode returns the zero value for JSON of another type.
func Decode[T any](text json.RawMessage) T {
	var value, zero T
	if json.Unmarshal(text, &value) != nil {
		return zero
	}
	return value
}
