package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/plainview/internal/base/configfile"
	"example.com/plainview/internal/base/rawjson"
)

// tomlDocument changes single statements of a file, so that its comments and
// layout stay. The TOML library can only write a file anew.
type tomlDocument struct {
	statements []statement
	values     map[string]any
	newline    string
}

// A statement is a table's header, a key with its value, or a line with neither.
type statement struct {
	text string
	// table is the path of the table that the statement is in or opens, and key is the path within that.
	table, key []string
	isHeader   bool
}

func (s statement) path() []string { return slices.Concat(s.table, s.key) }

func parseTOML(text []byte) (document, error) {
	d := &tomlDocument{values: map[string]any{}, newline: "\n"}
	if err := toml.Unmarshal(text, &d.values); err != nil {
		return nil, errors.New(configfile.RewordTOML(err))
	}
	if strings.Contains(string(text), "\r\n") {
		d.newline = "\r\n"
	}
	var table []string
	var pending string
	for line := range strings.Lines(string(text)) {
		// In a valid file, a statement is the fewest lines that parse by themselves.
		pending += line
		var alone map[string]any
		if toml.Unmarshal([]byte(pending), &alone) != nil {
			continue
		}
		s := statement{text: pending, table: table, key: soleKeys(alone)}
		if strings.HasPrefix(strings.TrimSpace(pending), "[") {
			table = s.key
			s = statement{text: pending, table: table, isHeader: true}
		}
		d.statements, pending = append(d.statements, s), ""
	}
	return d, nil
}

// soleKeys follows nested tables for as long as each has one key.
func soleKeys(table map[string]any) []string {
	if len(table) == 1 {
		for key, value := range table {
			inner, _ := value.(map[string]any)
			return append([]string{key}, soleKeys(inner)...)
		}
	}
	return nil
}

func (d *tomlDocument) get(path ...string) json.RawMessage {
	var value any = d.values
	for _, key := range path {
		table, _ := value.(map[string]any)
		if value = table[key]; value == nil {
			return nil
		}
	}
	text, _ := json.Marshal(value) // fails only for nan and inf, which we never look for
	return text
}

// set takes a string or a list of strings, which are the same in JSON and TOML.
func (d *tomlDocument) set(value json.RawMessage, path ...string) error {
	if reflect.DeepEqual(rawjson.Decode[any](value), rawjson.Decode[any](d.get(path...))) {
		return nil
	}
	return d.setWithComment(value, d.commentAt(path), path)
}

// commentAt returns the comment after a key's value, with a space before it, or "".
func (d *tomlDocument) commentAt(path []string) string {
	at := d.find(path)
	if at < 0 {
		return ""
	}
	text := strings.TrimSpace(d.statements[at].text)
	for i := strings.LastIndex(text, "\n") + 1; i < len(text); i++ {
		if text[i] == '#' && toml.Unmarshal([]byte(text[:i]), new(map[string]any)) == nil {
			return " " + text[i:]
		}
	}
	return ""
}

func (d *tomlDocument) setWithComment(value json.RawMessage, comment string, path []string) error {
	if value == nil {
		d.remove(path)
	} else {
		d.put(spaced(value)+comment, path)
	}
	// An inline table, for one, cannot be changed by statements. So the result is read back.
	text, _ := d.text()
	after, err := parseTOML(text)
	setIn(d.values, path, rawjson.Decode[any](value))
	if err != nil || fmt.Sprint(withoutEmptyTables(after.(*tomlDocument).values)) != fmt.Sprint(withoutEmptyTables(d.values)) {
		return fmt.Errorf("%s cannot be changed as it is written: give it a [table] of its own", strings.Join(path, "."))
	}
	*d = *after.(*tomlDocument)
	return nil
}

// spaced writes a list as people do.
func spaced(value json.RawMessage) string {
	var items []string
	for _, item := range rawjson.Decode[[]json.RawMessage](value) {
		items = append(items, string(item))
	}
	if items == nil {
		return string(value)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (d *tomlDocument) find(path []string) int {
	return slices.IndexFunc(d.statements, func(s statement) bool { return s.key != nil && slices.Equal(s.path(), path) })
}

func (d *tomlDocument) remove(path []string) {
	var kept []statement
	for _, s := range d.statements {
		switch isWithin := (s.isHeader || s.key != nil) && hasPrefix(s.path(), path); {
		case !isWithin:
			kept = append(kept, s)
		case s.isHeader && len(kept) > 0 && strings.TrimSpace(kept[len(kept)-1].text) == "":
			kept = kept[:len(kept)-1] // the blank line above it
		}
	}
	d.statements = kept
}

func (d *tomlDocument) put(value string, path []string) {
	line := func(key []string) statement { return statement{text: dottedKey(key) + " = " + value + d.newline} }
	if i := d.find(path); i >= 0 {
		d.statements[i] = line(d.statements[i].key)
		return
	}
	parent := path[:len(path)-1]
	if len(parent) == 0 {
		d.insert(d.endOfTopTable(), line(path))
		return
	}
	for i, s := range slices.Backward(d.statements) {
		if (s.isHeader || s.key != nil) && hasPrefix(s.path(), parent) && len(s.table) <= len(parent) {
			d.insert(i+1, line(path[len(s.table):]))
			return
		}
	}
	header := statement{text: "[" + dottedKey(parent) + "]" + d.newline}
	if len(d.statements) > 0 {
		header.text = d.newline + header.text
	}
	d.insert(len(d.statements), header, line(path[len(parent):]))
}

// endOfTopTable is after the last key that comes before any header, or else after
// a first line that names the file's schema.
func (d *tomlDocument) endOfTopTable() (end int) {
	for i, s := range d.statements {
		if s.table == nil && (s.key != nil || strings.HasPrefix(s.text, "#:")) {
			end = i + 1
		}
	}
	return end
}

func (d *tomlDocument) insert(at int, statements ...statement) {
	if at > 0 && !strings.HasSuffix(d.statements[at-1].text, "\n") {
		d.statements[at-1].text += d.newline
	}
	d.statements = slices.Insert(d.statements, at, statements...)
}

func (d *tomlDocument) text() (text []byte, _ error) {
	for _, s := range d.statements {
		text = append(text, s.text...)
	}
	return text, nil
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func dottedKey(path []string) string {
	keys := slices.Clone(path)
	for i, key := range keys {
		if !bareKey.MatchString(key) {
			keys[i] = string(rawjson.Encode(key))
		}
	}
	return strings.Join(keys, ".")
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func setIn(table map[string]any, path []string, value any) {
	switch {
	case len(path) > 1:
		inner, isTable := table[path[0]].(map[string]any)
		if !isTable {
			inner = map[string]any{}
			table[path[0]] = inner
		}
		setIn(inner, path[1:], value)
	case value == nil:
		delete(table, path[0])
	default:
		table[path[0]] = value
	}
}

func withoutEmptyTables(table map[string]any) map[string]any {
	for key, value := range table {
		if inner, isTable := value.(map[string]any); isTable && len(withoutEmptyTables(inner)) == 0 {
			delete(table, key)
		}
	}
	return table
}
