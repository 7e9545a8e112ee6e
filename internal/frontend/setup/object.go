package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// object is a JSON object that keeps the order of its members, and the exact
// text of their values, so that a user's file stays as they wrote it.
type object []member

type member struct {
	key   string
	value json.RawMessage
}

// parseObject takes an absent value or null for an empty object.
func parseObject(data []byte) (object, error) {
	if data = bytes.TrimSpace(data); len(data) == 0 || string(data) == "null" {
		return nil, nil
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	if data[0] != '{' {
		return nil, errors.New("not a JSON object")
	}
	var o object
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		var value json.RawMessage
		if key, err = decoder.Token(); err == nil {
			err = decoder.Decode(&value)
			name, _ := key.(string)
			o.set(name, value)
		}
	}
	return o, err
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.key == key })
}

func (o object) get(key string) json.RawMessage {
	if i := o.index(key); i >= 0 {
		return o[i].value
	}
	return nil
}

// set replaces or adds a member, or with a nil value, removes it.
func (o *object) set(key string, value json.RawMessage) {
	switch i := o.index(key); {
	case i >= 0 && value == nil:
		*o = slices.Delete(*o, i, i+1)
	case i >= 0:
		(*o)[i].value = value
	case value != nil:
		*o = append(*o, member{key, value})
	}
}

// at returns the value that a path of keys leads to, or nil.
func (o object) at(path []string) json.RawMessage {
	if len(path) == 1 {
		return o.get(path[0])
	}
	inner, _ := parseObject(o.get(path[0])) // anything else has no members
	return inner.at(path[1:])
}

func (o *object) setAt(path []string, value json.RawMessage) error {
	if len(path) > 1 {
		inner, err := parseObject(o.get(path[0]))
		if err == nil {
			err = inner.setAt(path[1:], value)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path[0], err)
		}
		value = inner.json()
	}
	o.set(path[0], value)
	return nil
}

// json returns nil for an empty object, so that setting it removes it.
func (o object) json() json.RawMessage {
	var members []json.RawMessage
	for _, m := range o {
		members = append(members, slices.Concat(encode(m.key), []byte(":"), m.value))
	}
	return enclose('{', members, '}')
}

func enclose(opening byte, items []json.RawMessage, closing byte) json.RawMessage {
	if len(items) == 0 {
		return nil
	}
	out := []byte{opening}
	for _, item := range items {
		out = append(append(out, item...), ',')
	}
	out[len(out)-1] = closing
	return out
}

// encode is for strings and lists of them, which cannot fail.
func encode[T string | []string](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}

// decode returns the zero value for JSON of another type.
func decode[T any](text json.RawMessage) T {
	var value, zero T
	if json.Unmarshal(text, &value) != nil {
		return zero
	}
	return value
}
