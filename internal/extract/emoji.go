package extract

import (
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/model/view"
)

// emoji reads a picture of an emoji, and reports whether n is one.
func (w *walker) emoji(n *view.Node, a *attributes, s *scope) bool {
	alt := strings.TrimSpace(attr(n, "alt"))
	if known, found := shortcodes[strings.Trim(alt, ":")]; found && alt[0] == ':' {
		alt = known
	}
	isNamed := containsAny(a.class, "emoji", "emoticon", "smilie", "smiley")
	if isNamed && !isEmoji(alt) && !isFlag(alt) {
		alt = emojiOfFile(attr(n, "src"))
	}
	switch {
	case isEmoji(alt), isFlag(alt) && w.unseenWords.admit(alt): // flags are pairs of letters
		visibility, _ := w.visibilityOf(n, s)
		w.words(w.strip(alt), visibility, s)
	case isNamed:
		w.mark(emojiMark, n, s)
	default:
		return false
	}
	return true
}

// emojiOfFile returns the characters that a file such as 1f44d-1f3fd.png is named for, or "".
func emojiOfFile(source string) (emoji string) {
	name, _, _ := strings.Cut(path.Base(source), ".")
	for digits := range strings.SplitSeq(name, "-") {
		code, err := strconv.ParseInt(digits, 16, 32)
		if err != nil {
			return ""
		}
		emoji += string(rune(code))
	}
	return emoji
}

// shortcodes are those that answer a question, which forums give in place of the emoji.
var shortcodes = map[string]string{
	"white_check_mark": "✅", "heavy_check_mark": "✔", "check_mark": "✔", "x": "❌", "cross_mark": "❌", "no_entry": "⛔",
	"no_entry_sign": "🚫", "warning": "⚠", "+1": "👍", "thumbsup": "👍", "-1": "👎", "thumbsdown": "👎", "question": "❓",
	"heart": "❤", "star": "⭐", "smile": "😄", "slight_smile": "🙂", "wink": "😉", "tada": "🎉", "frowning": "😦",
}

// pictographs leaves out the symbols that are letters, such as those in circles and Braille.
var pictographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0xa9, Hi: 0xae, Stride: 5}, {Lo: 0x203c, Hi: 0x2049, Stride: 13}, {Lo: 0x2122, Hi: 0x2139, Stride: 23},
		{Lo: 0x2190, Hi: 0x21ff, Stride: 1}, {Lo: 0x231a, Hi: 0x23ff, Stride: 1}, {Lo: 0x25a0, Hi: 0x27bf, Stride: 1},
		{Lo: 0x2934, Hi: 0x2935, Stride: 1}, {Lo: 0x2b00, Hi: 0x2b55, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0x1f191, Hi: 0x1f19a, Stride: 1}, {Lo: 0x1f300, Hi: 0x1faff, Stride: 1}},
}

func isEmoji(text string) bool {
	const longest, joiner, asPicture, keycap = 10, '\u200d', '\ufe0f', "\u20e3"
	if len(text) > 1 && (isDigit(rune(text[0])) || text[0] == '#' || text[0] == '*') {
		return strings.TrimPrefix(text[1:], string(asPicture)) == keycap
	}
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(pictographs, first) && utf8.RuneCountInString(text) <= longest &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.Is(pictographs, r) && r != joiner && r != asPicture })
}

func isFlag(text string) bool {
	return utf8.RuneCountInString(text) == 2 && !strings.ContainsFunc(text, func(r rune) bool { return r < '🇦' || r > '🇿' })
}
