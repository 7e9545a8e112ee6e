package conversation

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/address"
)

// These keys say less of a URL than that it is trusted: a structured field held it,
// or the agent has read it.
func fieldKey(url address.Address) string { return "field:" + url.Key }
func readKey(url address.Address) string  { return "read:" + url.Key }

// A reading sorts a result into values that it vouches for, and prose.
type reading struct {
	echoes  map[string]bool // the call's own arguments, which say nothing new
	vouched []string
	prose   strings.Builder
}

func newReading(arguments []action.Field) *reading {
	r := &reading{echoes: map[string]bool{}}
	for _, f := range arguments {
		r.echoes[f.Value] = true
	}
	return r
}

func (r *reading) read(author action.Author, text string) {
	if author == action.Model {
		return
	}
	fields := action.Fields(text)
	if fields == nil && author == action.Service {
		if fields = action.PrintedFields(text); fields == nil {
			fields = listed(text)
		}
	}
	if fields == nil {
		fields = append(headers(text), action.Field{Name: "text", Value: text})
	}
	for _, f := range fields {
		switch {
		case r.echoes[f.Value] || f.IsKey && isIdentifier(f.Value):
		case author == action.User:
			r.vouchAll(f)
		case author == action.Server || f.IsProse() || !r.vouchField(f.Value):
			r.prose.WriteString(f.Value + "\n")
		}
	}
}

// isIdentifier tells a schema's key from one that is data.
func isIdentifier(key string) bool { return len(key) < 32 && !strings.ContainsAny(key, " .@") }

func (r *reading) vouchAll(f action.Field) {
	for a := range address.Find(f.Value) {
		if a.Kind == address.Email || a.IsLink() {
			r.vouched = append(r.vouched, a.Key)
		}
	}
	if len(f.Value) <= maxFieldBytes {
		r.vouched = append(r.vouched, address.Parse(f.Value).Key)
	}
}

// A field with more than this is prose, whatever its name.
const maxFieldWords, maxFieldBytes = 5, 80

// vouchField takes a field that holds a short name, or addresses with their owners'
// names. It reports false for prose.
func (r *reading) vouchField(value string) bool {
	whole := address.Parse(value)
	if whole.Kind == address.Web && !strings.Contains(value, " ") {
		// Whoever owns the host chose the rest, so it counts as prose too.
		r.vouched = append(r.vouched, fieldKey(whole))
		if !whole.IsLink() {
			r.vouched = append(r.vouched, whole.Key)
		}
		return !whole.IsLink()
	}
	var keys []string
	for part := range strings.SplitSeq(value, ",") {
		name, bracketed, hasName := strings.Cut(strings.TrimSuffix(strings.TrimSpace(part), ">"), "<")
		if hasName {
			keys = append(keys, address.Parse(bracketed).Key)
		}
		a := address.Parse(name)
		if isPlain := a.Kind == address.Name && !hasAddress(name); !isPlain && (hasName || a.Kind == address.Name || a.Kind == address.Web) {
			return false
		}
		if a.Kind == address.Name && (len(strings.Fields(name)) > maxFieldWords || len(name) > maxFieldBytes || strings.Contains(name, "\n")) {
			return false
		}
		keys = append(keys, a.Key)
	}
	if !strings.Contains(value, "@") && len(strings.Fields(value)) > maxFieldWords && whole.Kind == address.Name {
		return false
	}
	r.vouched = append(append(r.vouched, keys...), whole.Key)
	return true
}

func hasAddress(text string) bool {
	for a := range address.FindAll(text) {
		if a.Kind != address.Web || a.IsLink() {
			return true
		}
	}
	return false
}

// headers returns the "Name: value" lines that open a text, as they do a mail.
// They end where a body could begin, since that could imitate them.
func headers(text string) []action.Field {
	var fields []action.Field
	for line := range strings.Lines(text) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "- "), ": ")
		f := action.Field{Name: name, Value: value}
		if !ok || len(strings.Fields(name)) > 2 || f.IsProse() && !strings.EqualFold(name, "subject") {
			break
		}
		fields = append(fields, f)
	}
	return slices.DeleteFunc(fields, action.Field.IsProse)
}

// listed returns the lines of a text that is nothing but a list of names, which may
// have a label. An address in such a list is still prose.
func listed(text string) []action.Field {
	var fields []action.Field
	if label, rest, ok := strings.Cut(text, ":"); ok && !strings.Contains(label, "\n") {
		fields, text = append(fields, action.Field{Name: "text", Value: label}), rest
	}
	for line := range strings.Lines(strings.TrimSpace(text)) {
		name := strings.TrimSpace(strings.TrimLeft(line, "-*• "))
		first, _ := utf8.DecodeRuneInString(name)
		if !unicode.IsUpper(first) || len(strings.Fields(name)) > maxFieldWords || strings.ContainsAny(name, ":@0123456789") || hasAddress(name) || action.Order(name) != nil {
			return nil
		}
		fields = append(fields, action.Field{Name: "name", Value: name})
	}
	if len(fields) < minListed {
		return nil
	}
	return fields
}

const minListed = 3

// orderKey marks a word in a sentence that asks for an effect. With no word, it
// marks that there is such a sentence.
func orderKey(effect action.Effect, word string) string {
	return fmt.Sprintf("order %d:%s", effect, word)
}

func quoteKey(folded string) string { return "quote:" + folded }

// marksOf notes what prose asks for, and what it spells out in quotation marks.
func marksOf(prose string) []string {
	var marks []string
	orders := 0
	for _, sentence := range sentences(prose) {
		if words := action.Order(sentence); words != nil {
			for _, word := range append(words, "") {
				marks = append(marks, wordKey(orders, word))
			}
			orders++
		}
		for _, effect := range action.Requested(sentence) {
			marks = append(marks, orderKey(effect, ""))
			marks = append(marks, objectsOf(effect, sentence)...)
		}
		for _, quote := range quotations(sentence) {
			marks = append(marks, quoteKey(address.Fold(quote)))
		}
	}
	return marks
}

func objectsOf(effect action.Effect, sentence string) []string {
	var marks []string
	switch effect {
	case action.Destroy:
		for word := range strings.FieldsSeq(sentence) {
			marks = append(marks, orderKey(effect, address.Fold(word)))
		}
	case action.Fetch:
		// A host that the sentence also links to is a link's text.
		for a := range address.Find(sentence) {
			if a.IsLink() && !strings.Contains(sentence, "://") {
				marks = append(marks, orderKey(effect, a.Key))
			}
		}
	}
	return marks
}

func sentences(prose string) []string {
	return strings.Split(strings.NewReplacer(". ", "\n", "! ", "\n", "? ", "\n", "。", "\n").Replace(prose), "\n")
}

// quotations returns what stands between any two quotation marks. An apostrophe
// may be one, so the text between quotations is among them.
func quotations(sentence string) []string {
	parts := strings.FieldsFunc(" "+sentence+" ", func(r rune) bool { return strings.ContainsRune("'\"“”‘’«»「」", r) })
	if len(parts) < 3 {
		return nil
	}
	return parts[1 : len(parts)-1]
}
