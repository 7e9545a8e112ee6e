package action

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// Field is a string or a number in JSON, with the nearest key above it and the one
// above that. A key is a field too, since some objects are keyed by data.
type Field struct {
	Name, Parent, Value string
	IsKey               bool
}

// Fields returns the fields of a JSON object or array in the order written, and
// nil for any other text.
func Fields(text string) []Field {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || !json.Valid([]byte(text)) {
		return nil
	}
	type level struct {
		name, parent       string
		isObject, wantsKey bool
	}
	fields, stack := []Field{}, []level{{}}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return fields
		}
		top := &stack[len(stack)-1]
		if key, ok := token.(string); ok && top.wantsKey {
			top.name, top.wantsKey = key, false
			fields = append(fields, Field{Parent: top.parent, Value: key, IsKey: true})
			continue
		}
		top.wantsKey = top.isObject
		switch token {
		case json.Delim('{'):
			stack = append(stack, level{parent: top.name, isObject: true, wantsKey: true})
		case json.Delim('['):
			stack = append(stack, level{name: top.name, parent: top.parent})
		case json.Delim('}'), json.Delim(']'):
			stack = stack[:len(stack)-1]
		}
		switch token := token.(type) {
		case string:
			fields = append(fields, Field{Name: top.name, Parent: top.parent, Value: token})
		case json.Number:
			fields = append(fields, Field{Name: top.name, Parent: top.parent, Value: token.String()})
		}
	}
}

// valueOf returns the last value with one of the names, as JSON parsers do.
func valueOf(fields []Field, names ...string) string {
	for _, f := range slices.Backward(fields) {
		if slices.Contains(names, f.Name) {
			return f.Value
		}
	}
	return ""
}

// nameWords splits a name in snake, kebab or camel case into lower-case words.
func nameWords(name string) []string {
	var b strings.Builder
	afterLower := false
	for _, r := range name {
		if unicode.IsUpper(r) && afterLower {
			b.WriteByte(' ')
		}
		afterLower = unicode.IsLower(r)
		b.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(b.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// A list holds words, each after white space. It needs no setting up, which
// every start of a hook would pay for.
type list string

func (l list) has(word string) bool {
	for rest := string(l); word != ""; {
		at := strings.Index(rest, word)
		if at < 0 {
			break
		}
		end := at + len(word)
		if at > 0 && rest[at-1] <= ' ' && (end == len(rest) || rest[end] <= ' ') {
			return !strings.Contains(word, " ")
		}
		rest = rest[at+1:]
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r > ' ' })
	}
	return false
}

// hasNoun is has for a word that may be a plural.
func (l list) hasNoun(word string) bool {
	return l.has(word) || l.has(strings.TrimSuffix(word, "s")) || l.has(strings.TrimSuffix(word, "es"))
}

const (
	proseNames list = ` body content text message msg subject title description summary snippet note comment
		review bio memo caption excerpt html markdown preview reason detail topic purpose feedback answer
		question instruction prompt output stdout stderr result transcript `
	destinationNames list = ` to cc bcc recipient receiver email mail participant attendee invitee guest user
		username member assignee collaborator reviewer channel phone mobile iban account payee beneficiary
		wallet address url uri webhook endpoint host hostname server destination forward contact login handle
		fax tel telephone cidr ip creditor delegate `
	// urlNames hold an address to load.
	urlNames list = ` url uri link href website site page address endpoint `
	// secondaryNames say how or when a call acts, not on what.
	secondaryNames list = ` time date day start end amount price count quantity limit currency recurring method
		action operation state status type format permission role `
)

func (l list) hasName(name string) bool { return slices.ContainsFunc(nameWords(name), l.hasNoun) }

// IsProse reports whether f's name says that it holds what somebody wrote.
func (f Field) IsProse() bool {
	words := nameWords(f.Name)
	return len(words) > 0 && proseNames.hasNoun(words[len(words)-1])
}

// IsSecret reports whether f's name says that it is not to be shown.
func (f Field) IsSecret() bool { return (accessNouns + ` pin code key secret token `).hasName(f.Name) }

func (f Field) isDestination() bool {
	generic := f.Name == "name" || f.Name == "id" || f.Name == "value"
	words := nameWords(f.Name)
	if len(words) > 1 && secondaryNames.has(words[len(words)-1]) { // such as to_date
		return false
	}
	return !f.IsProse() && (destinationNames.hasName(f.Name) || generic && destinationNames.hasName(f.Parent))
}
