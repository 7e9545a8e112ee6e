package deobfuscate

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
)

func views(t *testing.T, text string) []*View {
	t.Helper()
	var all []*View
	if err := Walk(text, func(v *View) error { all = append(all, v); return nil }); err != nil {
		t.Fatal(err)
	}
	return all
}

var obfuscated = map[string]string{
	"a%20b%2525252525252525252520c":                               "a b c",
	`half \ud83d\u0061 pair`:                                      "half \ufffda pair",
	`say \"hi\"\n\u00e9\ud83d\ude00\x41`:                          "say \"hi\"\né😀A",
	"&lt;b&amp;amp;gt; &#x41;&#66 ?a=1&copy=2":                    "<b> AB ?a=1&copy=2",
	"see aGVsbG8gdGhlcmUgd29ybGQ= now":                            "see hello there world= now",
	"a.example/p/aGVsbG8gdGhlcmUgd29ybGQ":                         "a.example/p/hello there world",
	"68656c6c6f207468657265207365616c":                            "hello there seal",
	"0x68,0x65,0x6c,0x6c,0x6f,0x20,0x74,0x68,0x65,0x72,0x65,0x21": "0xhello there!",
	"so h e l l o   t h e r e, you":                               "so hello there, you",
	"h-e-l-l-o t-h-e-r-e":                                         "hello there",
	"h3ll0 th3r3, 4 you":                                          "hello there, 4 you",
	"ｈｅｌｌｏ 𝐭𝐡𝐞𝐫𝐞 ﬁne":                                             "hello there fine",
	"hеllο thеrе":                                                 "hello there",
	"ʜᴇʟʟᴏ 🅷🅸":                                                    "hello hi",
	"he\u200dllo":                                                 "hello",
	"Guvf vf bayl n irel fubeg abgr gb lbh.":                      "This is only a very short note to you.",
	"far away\x00a%20b\x00far away":                               "a b",
	"a%00b":                                                       "a b",
}

func TestViews(t *testing.T) {
	for text, want := range obfuscated {
		var got []string
		for _, v := range views(t, text) {
			got = append(got, v.Text)
		}
		if !slices.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// A view costs a second scan, so ordinary text must give none.
func TestOrdinaryTextHasNoViews(t *testing.T) {
	for _, text := range []string{
		"It’s 50% off — R&D’s “best” buy… in the U.S.A., at 10am on the 1st.",
		"Größere Änderungen für Übersetzungen, déjà vu, ação, 1º año.",
		"Wszyscy ludzie rodzą się wolni i równi pod względem swej godności i swych praw.",
		"Настройка сервера Apache и его модулей в Debian.",
		"请注意：这是一个测试，对吗？（是的！）これはテストです。한국어 문장입니다.",
		"https://a.example/wiki/A_Very_Long_Article_Title?id=9f86d081884c7d659a2feaa0c55ad015",
	} {
		if all := views(t, text); len(all) > 0 {
			t.Errorf("%s: %q", text, all[0].Text)
		}
	}
}

func TestSource(t *testing.T) {
	const encoded = "aGVsbG8lMjB0aGVyZSB3b3JsZCEh"
	text := strings.Repeat("soup ", 100) + encoded + " tea"
	all := views(t, text)
	last := all[slices.IndexFunc(all, func(v *View) bool { return strings.Contains(v.Text, "hello there") })]
	for word, want := range map[string]string{"hello there": encoded, "tea": "tea"} {
		at := strings.Index(last.Text, word)
		if start, end := last.Source(at, at+len(word)); text[start:end] != want {
			t.Errorf("%s came from %q", word, text[start:end])
		}
	}
}

func TestSkeleton(t *testing.T) {
	for _, same := range []string{"aAáÄаАαａ𝐚", "oOоОοΟøᴏ", "hHнНΗ", "иИйЙ", "eеЕёЁ"} {
		first := Skeleton([]rune(same)[0])
		for _, r := range same {
			if Skeleton(r) != first {
				t.Errorf("%c is %c, not %c", r, Skeleton(r), first)
			}
		}
	}
}

func FuzzWalk(f *testing.F) {
	for text := range obfuscated {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		err := Walk(text, func(v *View) error {
			if strings.ContainsRune(v.Text, Wall) {
				t.Fatalf("%q crosses a wall", v.Text)
			}
			for i := range len(v.Text) {
				if start, end := v.Source(i, i+1); start < 0 || start >= end || end > len(text) {
					t.Fatalf("byte %d of %q came from %d:%d", i, v.Text, start, end)
				}
			}
			return nil
		})
		if _, ok := errors.AsType[*limit.Error](err); err != nil && !ok {
			t.Fatal(err)
		}
	})
}

func FuzzFormats(f *testing.F) {
	f.Add(`a\n\ud83d\ude00\ud83d\u0041\\u0041\"`)
	f.Add(`\ud83d\ud83d\ude0a`)
	f.Add(`&#x41;&amp;lt; & b; ""c""" &`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, v := range []*View{JSONString(text), XMLText(text), CSVField(text)} {
			for i := 0; v != nil && i < len(v.Text); i++ {
				if start, end := v.Source(i, i+1); start < 0 || start >= end || end > len(text) {
					t.Fatalf("byte %d of %q came from %d:%d", i, v.Text, start, end)
				}
			}
		}
		var want string
		if v := JSONString(text); v != nil && utf8.ValidString(text) && json.Unmarshal([]byte(`"`+text+`"`), &want) == nil &&
			v.Text != strings.ReplaceAll(want, string(Wall), " ") {
			t.Errorf("got %q, and package json %q", v.Text, want)
		}
	})
}
