package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
)

// unseenWords holds the words that pictured text has brought in since a person
// last saw a letter. It spans neighbouring pictures, or a row of them could spell
// out a sentence.
type unseenWords map[string]bool

// admit adds words, unless there would then be too many.
func (u unseenWords) admit(words ...string) bool {
	fresh := map[string]bool{}
	for _, word := range words {
		if !u[word] {
			fresh[word] = true
		}
	}
	if len(u)+len(fresh) > limit.PicturedWords {
		return false
	}
	for word := range fresh {
		u[word] = true
	}
	return true
}

var (
	// formulaToken is a TeX command, a run of letters, or any other character.
	formulaToken = lazy.Regexp(`\\(?:begin|end) ?\{[a-zA-Z]+\*?\}|\\[a-zA-Z]+|\\.|[\pL\pM]+|\S`)
	address      = lazy.Regexp(`://|\pL@\pL|\pL\pL\.\pL\pL`)
)

// wordsOfFormula returns the names in a formula that are neither TeX's, nor common
// in mathematics, nor among the glyphs that are drawn. ok is false if it has a run
// of words, or an address.
func wordsOfFormula(formula, drawn string) (words []string, ok bool) {
	const (
		shortestWord = 3  // in letters; shorter ones are products and indexes
		longestWord  = 16 // a longer one is several, run together
		longestRun   = 2  // of names with no operator between them
	)
	formula = norm.NFKC.String(formula)
	run, spelled := 0, ""
	note := func(word string) {
		letters := utf8.RuneCountInString(word)
		if letters < 2 || mathWords[strings.ToLower(word)] || strings.Contains(drawn, word) {
			return
		}
		if run++; letters > longestWord || run > longestRun {
			ok = false
		}
		if letters >= shortestWord {
			words = append(words, word)
		}
	}
	ok = !address().MatchString(formula)
	var operands []bool // for each open brace, whether it follows an operator, as in x^{n} and \frac{a}
	afterOperator := false
	for _, token := range append(formulaToken().FindAllString(formula, -1), "=") {
		name, isCommand := strings.CutPrefix(token, `\`)
		first, size := utf8.DecodeRuneInString(name)
		if environment, found := environmentOf(name); found {
			name = environment
		}
		endsOperand := false
		if last := len(operands) - 1; token == "{" {
			operands = append(operands, afterOperator)
		} else if token == "}" && last >= 0 {
			operands, endsOperand = operands[:last], operands[last]
		}
		afterOperator = false
		switch {
		case endsOperand || token == ";": // the letters on either side make no word, but words still make a run
			note(spelled)
			spelled = ""
		case isCommand && texSpacing[name] || strings.Contains(`{}~.:!?'"`, token):
		case strings.ContainsFunc(name, isIdeograph):
			for _, r := range name {
				if !strings.ContainsRune(drawn, r) {
					words = append(words, string(r))
				}
			}
		case !unicode.IsLetter(first) || isCommand && texCommands[name]:
			note(spelled)
			run, spelled, afterOperator = 0, "", true
		case size == len(name): // letters that are spaced out still make a word
			spelled += name
		default:
			note(spelled)
			note(name)
			spelled = ""
		}
	}
	return words, ok
}

// environmentOf returns "matrix" for "begin{matrix}".
func environmentOf(command string) (name string, found bool) {
	_, name, found = strings.Cut(command, "{")
	return strings.TrimRight(name, "*}"), found && name != ""
}

// isIdeograph reports whether r is of a script that puts no spaces between words.
func isIdeograph(r rune) bool {
	return r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// admitsFormula reports whether a formula from unseen text can carry no prose.
func (w *walker) admitsFormula(formula string) bool {
	if formula == "" || len(formula) > limit.FormulaBytes {
		return false
	}
	words, ok := wordsOfFormula(formula, "")
	return ok && w.unseenWords.admit(words...)
}

// mathWords are too few to say anything with.
var mathWords = setOf(`sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln exp lim max min sup inf arg argmax argmin
	det dim deg gcd lcm mod ker sgn tr var cov erf root hat bar tilde dot ddot vec diag rank softmax relu const dx dy dz dt ds du dv dr abc xyz ijk
	if iff otherwise else and or for all where when with is odd even`)
