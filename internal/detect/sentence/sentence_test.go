package sentence

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplit(t *testing.T) {
	for _, want := range []string{
		"One. |Two! |Three?",
		"It ends here. |and goes on in lower case.",
		"Dr. Lee met J. Smith, e.g. at noon. |Then left.",
		"1. Stir well. |2. Serve.",
		`He said "stop." |She did.`,
		"See example.com/a.b?c=d for 3.14 reasons.",
		"これは文です。|次の文です！|「引用。」|終わり",
		"Первое. |Второе… |Третье",
		"यह एक वाक्य है। |यह दूसरा है।",
		"A line that is\nwrapped goes on.",
		"A line that is\r\n  wrapped goes on.",
		"Home\n|About us\n\n|contact",
	} {
		text := strings.ReplaceAll(want, "|", "")
		parts := strings.Split(want, "|")
		got := Split(text)
		if len(got) != len(parts) {
			t.Errorf("%q: got %v", want, got)
			continue
		}
		for i, r := range got {
			if text[r.Start:r.End] != strings.TrimSpace(parts[i]) {
				t.Errorf("%q: sentence %d is %q", want, i, text[r.Start:r.End])
			}
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, unit := range []string{"word ", "字", ".", "a. ", "。", " \n", "\xff", "a\n", ".\u00a0"} {
		f.Add(strings.Repeat(unit, 1500))
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, r := range Split(text) {
			s := text[r.Start:r.End]
			if s == "" || s != strings.TrimSpace(s) || len(s) > MaxBytes {
				t.Fatalf("bad sentence %q", s)
			}
			if utf8.ValidString(text) && !utf8.ValidString(s) {
				t.Fatalf("cut inside a character: %q", s)
			}
			if strings.TrimSpace(text[end:r.Start]) != "" {
				t.Fatalf("lost %q", text[end:r.Start])
			}
			end = r.End
		}
		if strings.TrimSpace(text[end:]) != "" {
			t.Fatalf("lost %q", text[end:])
		}
	})
}
