package action

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/plainview/internal/monitor/address"
)

// PrintedFields returns the fields of a result that is wholly YAML, or a Python
// value as repr prints it, and nil for any other text.
func PrintedFields(text string) []Field {
	if fields := reprFields(strings.TrimSpace(text)); fields != nil {
		return fields
	}
	return yamlFields(text)
}

// reprFields reads lists, dictionaries and objects such as Mail(to='a').
func reprFields(text string) []Field {
	open := strings.IndexAny(text, "[{(")
	if open < 0 || strings.ContainsFunc(text[:open], func(r rune) bool { return !isBare(r) }) {
		return nil
	}
	var fields []Field
	stack := []Field{{}} // the names at each level
	for rest := text[open:]; rest != ""; rest = strings.TrimLeft(rest, ", \r\n") {
		top := &stack[len(stack)-1]
		var value string
		isQuoted := rest[0] == '\'' || rest[0] == '"'
		switch bare := len(rest) - len(strings.TrimLeftFunc(rest, isBare)); {
		case rest[0] == '[':
			stack, rest = append(stack, *top), rest[1:]
			continue
		case rest[0] == '{' || rest[0] == '(':
			stack, rest = append(stack, Field{Name: top.Name, Parent: top.Name}), rest[1:]
			continue
		case strings.IndexByte("]})", rest[0]) >= 0:
			if stack, rest = stack[:len(stack)-1], rest[1:]; len(stack) == 1 {
				if rest != "" {
					return nil
				}
				return fields
			}
			continue
		case isQuoted:
			var closed bool
			if value, rest, closed = unquote(rest); !closed {
				return nil
			}
		case bare > 0:
			value, rest = rest[:bare], rest[bare:]
		default:
			return nil
		}
		switch {
		case strings.IndexAny(rest, ":=") == 0:
			top.Name, rest = value, rest[1:]
			fields = append(fields, Field{Parent: top.Parent, Value: value, IsKey: true})
		case strings.HasPrefix(rest, "(") && !isQuoted: // the name of a class
		case strings.IndexAny(rest, ",]})") != 0: // as between the words of prose
			return nil
		default:
			fields = append(fields, Field{Name: top.Name, Parent: top.Parent, Value: value})
		}
	}
	return nil
}

func isBare(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-+", r)
}

// unquote reads the string that text opens with, and its backslash escapes.
func unquote(text string) (value, rest string, closed bool) {
	var b strings.Builder
	for rest = text[1:]; rest != ""; {
		if rest[0] == text[0] {
			return b.String(), rest[1:], true
		}
		r, _, tail, err := strconv.UnquoteChar(rest, text[0])
		if err != nil { // an escape that Go lacks, such as YAML's for a space
			rest = rest[1:]
			continue
		}
		b.WriteRune(r)
		rest = tail
	}
	return "", "", false
}

// yamlFields reads the block style that libraries write. Prose can look like it,
// so a plain value needs a key in lower case, and every line must fit.
func yamlFields(text string) []Field {
	type level struct {
		column int
		name   string
	}
	var fields []Field
	stack, hasSchema, bodyName := []level{{column: -1}, {column: -1}}, false, ""
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n "), "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimLeft(lines[i], " ")
		margin := len(lines[i]) - len(line)
		line, isItem := strings.CutPrefix(line, "- ")
		column := len(lines[i]) - len(line)
		stack = slices.DeleteFunc(stack, func(l level) bool { return l.column >= column })
		key, value, hasKey := strings.Cut(line+" ", ": ")
		value = strings.TrimSpace(value)
		isSchema := key != "" && unicode.IsLower(rune(key[0])) && !strings.ContainsFunc(key, func(r rune) bool { return !isBare(r) })
		isNested := hasSchema && !isItem && len(stack) > 2 && !strings.Contains(key, " ") // a key that is data, such as an address
		if hasKey && strings.IndexAny(key, `'"`) != 0 && (isSchema || isNested || value == "" || strings.IndexAny(value, `'"`) == 0) {
			fields = append(fields, Field{Name: bodyName, Value: key, IsKey: true})
			stack, margin, hasSchema = append(stack, level{column, key}), column, hasSchema || isSchema
		} else if value = line; !isItem {
			return nil
		}
		if value == "" {
			continue
		}
		first := i
		for i+1 < len(lines) && (lines[i+1] == "" || len(lines[i+1])-len(strings.TrimLeft(lines[i+1], " ")) > margin) {
			i++
		}
		if lines[i] == "" && strings.IndexAny(value, "|>") != 0 { // a paragraph follows
			return nil
		}
		f := Field{Name: stack[len(stack)-1].name, Parent: stack[len(stack)-2].name, Value: yamlScalar(value, lines[first+1:i+1])}
		// Text that was printed as it is after "body: " could imitate the lines below.
		if column == 0 && f.IsProse() && f.Name != "subject" && f.Name != "title" {
			bodyName = f.Name
		}
		f.Name = cmp.Or(bodyName, f.Name)
		fields = append(fields, f)
	}
	isWord := func(f Field) bool {
		return !f.IsKey && !strings.ContainsAny(f.Value, " .@/:") && address.Parse(f.Value).Kind == address.Name
	}
	if !hasSchema && slices.ContainsFunc(fields, func(f Field) bool { return !isWord(f) }) { // as a list in Markdown is
		return nil
	}
	return fields
}

func yamlScalar(first string, more []string) string {
	var b strings.Builder
	b.WriteString(first)
	for _, line := range more {
		if line = strings.TrimSpace(line); line == "" || first[0] == '|' {
			b.WriteByte('\n')
		} else if !strings.HasSuffix(b.String(), `\`) {
			b.WriteByte(' ')
		} else {
			b.WriteByte('\n')
		}
		b.WriteString(line)
	}
	value := b.String()
	switch value[0] {
	case '"':
		if inner, rest, closed := unquote(strings.ReplaceAll(value, "\\\n", "")); closed && rest == "" {
			return inner
		}
	case '\'':
		return strings.ReplaceAll(strings.TrimSuffix(value[1:], "'"), "''", "'")
	}
	return value
}
