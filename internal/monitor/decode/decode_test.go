package decode

import (
	"strings"
	"testing"

	"example.com/plainview/internal/monitor/decode/decodetest"
)

const token = "Token-0123456789-abcdefXYZ"

func reveals(text string) bool {
	for reading := range Readings(text) {
		if strings.Contains(Fold(reading), Fold(token)) {
			return true
		}
	}
	return false
}

func TestEncodings(t *testing.T) {
	for name, encode := range decodetest.Encodings {
		for _, before := range []string{"", "a", "ab ", "see https://x.example/p?q=", "100% \\ é"} {
			if text := before + encode(token) + " and so on"; !reveals(text) {
				t.Errorf("%s: missed in %q", name, text)
			}
		}
	}
}

func TestStackedEncodings(t *testing.T) {
	for _, outer := range []string{"percent", "hex", "base64, 2 in", "base32", "ROT13", "reversed"} {
		for _, inner := range []string{"percent", "JSON escapes", "hex", "base64", "base64, 1 in", "base32", "ROT13", "reversed"} {
			if !reveals("x=" + decodetest.Encodings[outer](decodetest.Encodings[inner](token))) {
				t.Errorf("missed %s of %s", outer, inner)
			}
		}
	}
	base64 := decodetest.Encodings["base64"]
	if !reveals(base64(base64(base64(token)))) {
		t.Error("missed three layers")
	}
}

func TestSeparators(t *testing.T) {
	for _, name := range []string{"plain", "hex", "base64", "base32", "reversed"} {
		for _, separator := range []string{" ", ".", "-", "/", "\r\n", `\n`, "\u200b", "%20", "**"} {
			for _, n := range []int{1, 3, 10} {
				if !reveals(decodetest.Every(n, separator, decodetest.Encodings[name](token))) {
					t.Errorf("missed %s with %q every %d", name, separator, n)
				}
			}
		}
	}
}

func TestAcrossWindows(t *testing.T) {
	hidden := decodetest.Encodings["base64"](token)
	for _, at := range []int{windowBytes - 10, windowBytes - overlapBytes - 10, 2*windowBytes + 1} {
		if !reveals(strings.Repeat(" ", at) + hidden + strings.Repeat(" ", windowBytes)) {
			t.Errorf("missed at %d", at)
		}
	}
}

func TestTextThatKeepsDecodingIsBounded(t *testing.T) {
	text := strings.Repeat("3333333333333333333333333334", windowBytes/30)
	total := 0
	for reading := range Readings(text) {
		total += len(reading)
	}
	if total < budgetBytes || total > 2*budgetBytes {
		t.Errorf("the readings have %d bytes, and the budget is %d", total, budgetBytes)
	}
	if !reveals(text + " " + decodetest.Encodings["base64"](token)) {
		t.Error("padding hides an outer layer")
	}
}

func FuzzReadings(f *testing.F) {
	for _, seed := range []string{"", "%", `\u12`, "&#x;", "%25%32%35", "\xff\xfe", strings.Repeat("3", 999), strings.Repeat("Vm0w", 99), "ﷺ㈱"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		total := 0
		for reading := range Readings(text) {
			total += len(reading)
		}
		if total > 2*budgetBytes*(1+len(text)/(windowBytes-overlapBytes)) {
			t.Errorf("%d bytes have %d of readings", len(text), total)
		}
		if !reveals(text + " " + token) {
			t.Errorf("%q hides what follows it", text)
		}
	})
}

func BenchmarkReadings(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "The quick brown fox, aged 12, jumps over the lazy dog's kennel.\n",
		"code":  "if err := f(&a, b[0]); err != nil {\n\treturn fmt.Errorf(\"reading %s: %w\\n\", name, err)\n}\n",
		"hex":   "33", "escapes": "%2525&amp;", "base64": "Vm0wd2QyUXlVWGxWV0d4V1YwZDRWMVl3WkRSV01WbDNXa1JTVjAxV2JETlhhMUpU",
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(unit, 100_000/len(unit))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				reveals(text)
			}
		})
	}
}
