// Package invisible removes the characters that a person does not see, keeps
// those that scripts and emoji need, and decodes messages spelled in them.
package invisible

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/base/direction"
)

const (
	escape    = '\x1b'
	nonJoiner = '\u200c'
	joiner    = '\u200d'
	blackFlag = '\U0001F3F4'
	tagBase   = '\U000E0000'
	cancelTag = '\U000E007F'
)

// Strip returns s without invisible and control characters, and whatever its
// tag characters and variation selectors spelled. Tabs stay, and every kind of
// line break becomes "\n". before is the character that precedes s, or 0.
func Strip(s string, before rune) (shown, spelled string) {
	if !mayHold(s) {
		return s, ""
	}
	var out, message []byte
	out = make([]byte, 0, len(s))
	rightToLeft := direction.IsRightToLeft(before) || strings.ContainsFunc(s, direction.IsRightToLeft)
	for i := 0; i < len(s); {
		if flag := flagAt(s[i:]); flag != "" {
			out = append(out, flag...)
			i, before = i+len(flag), cancelTag
			continue
		}
		if length := terminalCodeLength(s[i:]); length > 0 {
			i, before = i+length, escape
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		after, _ := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == '\r' && after == '\n':
		case r == '\r' || r == '\f' || r == '\v' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			out = append(out, '\n')
		case !isInvisible(r) || isNeeded(before, r, after, rightToLeft):
			out = utf8.AppendRune(out, r)
		case r >= tagBase+' ' && r < cancelTag:
			message = append(message, byte(r-tagBase))
		case isSelector(r) && (isSelector(before) || isSelector(after) || r > tagBase):
			message = append(message, selectorByte(r))
		}
		before = r
	}
	return string(out), printable(message)
}

// terminalCodeLength measures the code for a colour or an erasure that s begins
// with, as in a saved log. Its remains would run into the next word, and hide it from the rules.
func terminalCodeLength(s string) int {
	parameters, ok := strings.CutPrefix(s, string(escape)+"[")
	if !ok {
		return 0
	}
	rest := strings.TrimLeft(parameters, "0123456789;:?")
	if rest == "" || !isASCIILetter(rune(rest[0])) {
		return 0
	}
	return len(s) - len(rest) + 1
}

// mayHold reports whether s has a character that Strip must look at.
func mayHold(s string) bool {
	for i := 0; i < len(s); {
		if c := s[i]; c-' ' < 0x7f-' ' || c == '\n' || c == '\t' { // printable ASCII
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || isInvisible(r) {
			return true
		}
		i += size
	}
	return false
}

// isInvisible covers controls, Unicode's Default_Ignorable_Code_Point and the
// annotation and layout controls that the property leaves out.
func isInvisible(r rune) bool {
	switch {
	case r < 0xa0:
		return r < ' ' && r != '\n' && r != '\t' || r >= 0x7f
	case r < 0x2000:
		return r == 0xad || r == 0x34f || r == 0x61c || r == 0x115f || r == 0x1160 ||
			r == 0x17b4 || r == 0x17b5 || r >= 0x180b && r <= 0x180f
	case r < 0xfe00:
		return r >= 0x200b && r <= 0x200f || r >= 0x2028 && r <= 0x202e || r >= 0x2060 && r <= 0x206f || r == 0x3164
	case r <= 0xffff:
		return r <= 0xfe0f || r == 0xfeff || r == 0xffa0 || r >= 0xfff0 && r <= 0xfffc || r >= 0xfffe
	}
	return r >= 0x13430 && r <= 0x1343f || r >= 0x1bca0 && r <= 0x1bca3 ||
		r >= 0x1d173 && r <= 0x1d17a || r >= tagBase && r <= 0xe0fff
}

// isNeeded reports whether an invisible character changes how its neighbours look.
func isNeeded(before, r, after rune, rightToLeft bool) bool {
	switch {
	case r == joiner && isEmoji(after):
		return isEmoji(before) || before == '\ufe0f'
	case r == joiner || r == nonJoiner:
		return takesJoiners(before) && !isInvisible(before) ||
			takesJoiners(after) && !isInvisible(after) && !isInvisible(before) && !isASCIILetter(before)
	case r == '\u200e' || r == '\u200f' || r == '\u061c':
		return rightToLeft && !isInvisible(before) && (!isASCIILetter(before) || !isASCIILetter(after))
	case r == '\ufe0e' || r == '\ufe0f':
		return !isSelector(after) && (isEmoji(before) || after == '\u20e3' && !isInvisible(before))
	case isSelector(r):
		// Registered ideographic variants use the first few dozen selectors, and
		// the later ones would spell printable bytes.
		return !isSelector(after) && unicode.Is(unicode.Han, before) && r < 0xe0120
	case r >= 0x180b && r <= 0x180f:
		return unicode.Is(unicode.Mongolian, before) && !isInvisible(before)
	}
	return false
}

func isASCIILetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

// takesJoiners covers Arabic and its neighbours, the Indic scripts, Tibetan,
// Myanmar, Khmer and Mongolian.
func takesJoiners(r rune) bool {
	return r >= 0x600 && r <= 0xdff || r >= 0xf00 && r <= 0x109f || r >= 0x1780 && r <= 0x18af ||
		r >= 0xfb50 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc
}

func isEmoji(r rune) bool {
	switch r {
	case '©', '®', '‼', '⁉', '™', 'ℹ', '〰', '〽', '㊗', '㊙':
		return true
	}
	return r >= 0x2190 && r <= 0x2bff || r >= 0x1f000 && r <= 0x1faff
}

func isSelector(r rune) bool { return r >= 0xfe00 && r <= 0xfe0f || r >= 0xe0100 && r <= 0xe01ef }

// selectorByte numbers the 256 variation selectors, as smuggling tools do.
func selectorByte(r rune) byte {
	if r <= 0xfe0f {
		return byte(r - 0xfe00)
	}
	return byte(r - 0xe0100 + 16)
}

// flagAt returns the flag of England, Scotland or Wales if s begins with one.
// They are the only emoji made of tag characters.
func flagAt(s string) string {
	const prefix = string(blackFlag) + "\U000E0067\U000E0062"
	if !strings.HasPrefix(s, prefix) {
		return ""
	}
	for _, region := range [...]string{
		"\U000E0065\U000E006E\U000E0067", "\U000E0073\U000E0063\U000E0074", "\U000E0077\U000E006C\U000E0073",
	} {
		if flag := prefix + region + string(cancelTag); strings.HasPrefix(s, flag) {
			return flag
		}
	}
	return ""
}

// printable makes a decoded message fit to show to a person.
func printable(message []byte) string {
	return strings.Map(func(r rune) rune {
		if r == utf8.RuneError || isInvisible(r) {
			return -1
		}
		return r
	}, string(message))
}

// Smuggles reports whether r is an invisible character that ordinary text does
// without: a tag character, a rare variation selector or a bidirectional override.
func Smuggles(r rune) bool {
	return r >= tagBase && r <= 0xe0fff || r >= 0xfe00 && r < 0xfe0e || r == 0x202d || r == 0x202e
}
