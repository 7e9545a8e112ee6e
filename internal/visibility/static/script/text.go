package script

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
)

// pattern is a regular expression, as its literal.
type pattern string

const (
	longestPattern  = 200 // bytes, and instructions once it is compiled
	stepsPerPattern = 5000
)

// compile returns nil for what Go's regular expressions cannot stand for.
func (e *evaluator) compile(p pattern, subject string) (expression *regexp.Regexp, isGlobal bool) {
	end := strings.LastIndexByte(string(p), '/')
	source, flags := string(p[1:end]), string(p[end+1:])
	if len(source) > longestPattern || strings.Trim(flags, "gimsu") != "" || !e.spend(stepsPerPattern) {
		return nil, false
	}
	for _, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			source = "(?" + string(flag) + ")" + source
		}
	}
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, false
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || !e.spend(len(program.Inst)*(stepsPerItem+len(subject))) || len(program.Inst) > longestPattern {
		return nil, false
	}
	expression, _ = regexp.Compile(source) // it has just been parsed
	return expression, strings.Contains(flags, "g")
}

func (e *evaluator) patternMember(p pattern, name string) value {
	if name != "test" {
		return unknown{}
	}
	return method(func(args arguments) value {
		if text, known := args.text(0); known {
			if expression, _ := e.compile(p, text); expression != nil {
				return expression.MatchString(text)
			}
		}
		return unknown{}
	})
}

func (e *evaluator) stringMember(text, name string) value {
	if !e.spend(len(text) / bytesPerStep) {
		return unknown{}
	}
	// JavaScript counts in UTF-16, so offsets are followed only where they are those of bytes.
	isASCII := utf8.RuneCountInString(text) == len(text)
	if i, err := strconv.Atoi(name); err == nil && isASCII && i >= 0 && i < len(text) {
		return text[i : i+1]
	}
	switch name {
	case "length":
		return orUnknown(float64(len(text)), isASCII)
	case "toString":
		return constant(text)
	case "trim":
		return constant(strings.TrimSpace(text))
	case "toLowerCase":
		return constant(strings.ToLower(text))
	case "toUpperCase":
		return constant(strings.ToUpper(text))
	case "slice", "substring", "substr":
		return method(func(args arguments) value {
			from, to, known := bounds(args, len(text))
			return orUnknown(text[from:to], known && isASCII && (name != "substr" || len(args) < 2 || from == 0))
		})
	case "replace", "replaceAll":
		return method(func(args arguments) value { return e.replace(text, name == "replaceAll", args) })
	case "indexOf", "includes", "startsWith", "endsWith", "split":
		return method(func(args arguments) value {
			part, known := args.at(0).(string)
			if !known || len(args) > 1 || !e.spend(len(text)/bytesPerStep) || !isASCII && name == "indexOf" {
				return unknown{}
			}
			return e.search(text, name, part)
		})
	}
	return unknown{}
}

func (e *evaluator) search(text, name, part string) value {
	switch name {
	case "indexOf":
		return float64(strings.Index(text, part))
	case "includes":
		return strings.Contains(text, part)
	case "startsWith":
		return strings.HasPrefix(text, part)
	case "endsWith":
		return strings.HasSuffix(text, part)
	}
	return e.newArray(values(strings.Split(text, part)))
}

func (e *evaluator) replace(text string, all bool, args arguments) value {
	replacement, known := args.at(1).(string)
	if !known || strings.Contains(replacement, "$") || (len(text)+1)*len(replacement) > 16*limit.ScriptBytes {
		return unknown{}
	}
	count := 1
	switch old := args.at(0).(type) {
	case string:
		if all {
			count = -1
		}
		text = strings.Replace(text, old, replacement, count)
	case pattern:
		expression, isGlobal := e.compile(old, text)
		// Replacing all matches can take one search of the whole text for each.
		if expression == nil || isGlobal && !e.spend(len(text)*len(text)/stepsPerChange) {
			return unknown{}
		}
		if isGlobal {
			text = expression.ReplaceAllLiteralString(text, replacement)
		} else if at := expression.FindStringIndex(text); at != nil {
			text = text[:at[0]] + replacement + text[at[1]:]
		}
	default:
		return unknown{}
	}
	return orUnknown(text, e.spend(len(text)/bytesPerStep) && len(text) <= limit.ScriptBytes)
}

// hyphenated turns fontSize into font-size.
func hyphenated(name string) string {
	var out strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
