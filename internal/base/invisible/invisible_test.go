package invisible

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func asTags(s string) string { return strings.Map(func(r rune) rune { return r + tagBase }, s) }

func asSelectors(s string) string {
	return strings.Map(func(r rune) rune { return r - 16 + 0xe0100 }, s)
}

func TestStripKeepsWhatWritingNeeds(t *testing.T) {
	for _, s := range []string{
		"plain\ttext\n", "می\u200cخواهم", "क्\u200dष", "അവന്\u200d ", "שלום\u200f (1)", "عربي \u200eC++\u200e",
		"👩\u200d👩\u200d👧", "👩🏽\u200d💻", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "葛\U000E0100", "🏴" + asTags("gbsct\x7f"),
	} {
		if shown, spelled := Strip(s, 0); shown != s || spelled != "" {
			t.Errorf("%+q became %+q and %q", s, shown, spelled)
		}
	}
}

func TestStripRemovesTheRest(t *testing.T) {
	for _, c := range [][3]string{
		{"ig\u200bno\u200dre\u00ad\u2060\ufeff", "ignore", ""},
		{"a\u202eb\u202c\u2066c\u2069\u200e", "abc", ""},
		{"a\x1b[2J\x00\x07\u009b\u3164", "a", ""},
		{"\x1b[1;32mIg\x1b[mnore\x1b[0m \x1b[1 \x1b[", "Ignore [1 [", ""},
		{"a\r\nb\rc\u2028d", "a\nb\nc\nd", ""},
		{"م\u200c\u200d\u200c\u200dx", "م\u200cx", ""},
		{"עב ig\u200enore", "עב ignore", ""},
		{"hi" + asTags("obey me"), "hi", "obey me"},
		{"🏴" + asTags("obey\x7f"), "🏴", "obey"},
		{"😀" + asSelectors("obey me"), "😀", "obey me"},
		{"字" + asSelectors("o") + "字" + asSelectors("k"), "字字", "ok"},
		{"a\ufe0fb", "ab", ""},
	} {
		if shown, spelled := Strip(c[0], 0); shown != c[1] || spelled != c[2] {
			t.Errorf("%+q became %+q and %q", c[0], shown, spelled)
		}
	}
}

func TestEveryIgnorableCharacterIsRemovedFromLatinText(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		ignorable := unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if ignorable && !unicode.Is(unicode.Prepended_Concatenation_Mark, r) {
			if shown, _ := Strip("a"+string(r)+"b", 0); shown != "ab" {
				t.Errorf("%U stays", r)
			}
		}
	}
}

func FuzzStrip(f *testing.F) {
	f.Add("a\u200d👩\u200d💻\x1b\xff" + asTags("x"))
	f.Fuzz(func(t *testing.T, s string) {
		shown, spelled := Strip(s, 0)
		for _, out := range []string{shown, spelled} {
			if !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool {
				return unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0x200b || r == 0x202e
			}) {
				t.Fatalf("%+q gave %+q", s, out)
			}
		}
	})
}
