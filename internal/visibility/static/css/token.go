// Package css reads the syntax of CSS and gives it no meaning, so that unknown
// CSS is harmless. A [Parser] finds the rules and declarations in a text without
// looking inside them, which is all that most rules ever need; [Tokenize] reads
// the selectors and values that turn out to matter.
//
// It follows https://www.w3.org/TR/css-syntax-3/, error recovery included: a
// browser and this package must agree on where a broken rule ends.
package css

// Kind is a token's type.
type Kind uint8

// The kinds of token. A function or a bracketed block is one token with Args.
const (
	Bad Kind = iota // a broken string or URL, or a bracket that closes nothing
	Ident
	Function
	AtKeyword
	Hash
	String
	URL
	Number
	Percentage
	Dimension
	Delim // any other single character, commas and colons included
	Parens
	Brackets
	Braces
)

// Token is a component value. White space and comments are not tokens.
type Token struct {
	// Text has its escapes decoded. A function's name and a unit are in lower case.
	Text string
	Args []Token
	Num  float64
	Kind Kind
	// Spaced is true after white space.
	Spaced bool
	// Integer and Signed tell how a number was written.
	Integer, Signed bool
	// Identifier is true for a hash that could be an id selector.
	Identifier bool
}

// Keyword returns an identifier in lower case, and "" for any other token.
func (t *Token) Keyword() string {
	if t.Kind != Ident {
		return ""
	}
	return Lower(t.Text)
}

// IsDelim reports whether t is the single character c.
func (t *Token) IsDelim(c byte) bool { return t.Kind == Delim && t.Text[0] == c }

// IsFunction reports whether t is a call of name.
func (t *Token) IsFunction(name string) bool { return t.Kind == Function && t.Text == name }

// Address returns the target of url(x) or url("x").
func (t *Token) Address() (string, bool) {
	if t.IsFunction("url") && len(t.Args) == 1 && t.Args[0].Kind == String {
		return t.Args[0].Text, true
	}
	return t.Text, t.Kind == URL
}

// Keyword returns the keyword that is the whole of a value, or "".
func Keyword(value []Token) string {
	if len(value) != 1 {
		return ""
	}
	return value[0].Keyword()
}

// Cut slices tokens around the first delimiter c.
func Cut(tokens []Token, c byte) (before, after []Token, found bool) {
	for i := range tokens {
		if tokens[i].IsDelim(c) {
			return tokens[:i], tokens[i+1:], true
		}
	}
	return tokens, nil, false
}

// Split returns the parts of a list that commas separate. There is at least one.
func Split(tokens []Token) [][]Token {
	parts := make([][]Token, 0, 4)
	for more := true; more; {
		var part []Token
		part, tokens, more = Cut(tokens, ',')
		parts = append(parts, part)
	}
	return parts
}

// Count returns the number of tokens, nested ones included. A long name or string
// counts as several, since reading it takes longer. A URL is never read.
func Count(tokens []Token) int {
	const bytesPerToken = 16
	n := len(tokens)
	for i := range tokens {
		if tokens[i].IsFunction("path") { // its string is read as densely as tokens are
			n += bytesPerToken * Count(tokens[i].Args)
		} else if _, isURL := tokens[i].Address(); !isURL {
			n += len(tokens[i].Text)/bytesPerToken + Count(tokens[i].Args)
		}
	}
	return n
}

// Lower folds ASCII letters only, as CSS does: the Kelvin sign is not a K.
func Lower(s string) string {
	for i := range len(s) {
		if s[i]-'A' < 26 {
			folded := []byte(s)
			for j, c := range folded {
				if c-'A' < 26 {
					folded[j] = c | 0x20
				}
			}
			return string(folded)
		}
	}
	return s
}

// EqualFold reports whether a and b differ at most in the case of ASCII letters.
func EqualFold(a, b string) bool { return len(a) == len(b) && Lower(a) == Lower(b) }
