package dom

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
)

func TestDecode(t *testing.T) {
	padding := "<!--" + strings.Repeat("x", 5000) + "-->"
	for _, c := range []struct {
		name, data, declared, wantEnd string
		notHTML, lossy                bool
	}{
		{name: "undeclared", data: "caf\xc3\xa9", wantEnd: "café"},
		{name: "not guessed", data: "caf\xe9", wantEnd: "caf\ufffd", lossy: true},
		{name: "a real replacement character", data: "a\ufffd", wantEnd: "a\ufffd"},
		{name: "header", data: "<meta charset=utf-8>caf\xe9", declared: "ISO-8859-1", wantEnd: "café"},
		{name: "mark outranks header", data: "\xef\xbb\xbfcaf\xc3\xa9", declared: "nonsense", wantEnd: "café"},
		{name: "UTF-16LE", data: "\xff\xfeh\x00\xe9\x00", declared: "latin1", wantEnd: "hé"},
		{name: "UTF-16BE", data: "\xfe\xff\x00h\x00\xe9", wantEnd: "hé"},
		{name: "late meta", data: padding + "<META CHARSET='euc-kr'>\xc7\xd1", wantEnd: "한"},
		{name: "GBK with four bytes", data: "\xd6\xd0\x81\x30\x81\x30\x94\x39\xfc\x36", declared: "gb2312", wantEnd: "中\u0080😀"},
		{name: "pragma", data: `<meta content="text/html; charset=Shift_JIS" http-equiv=Content-Type>` + "\x93\xfa", wantEnd: "日"},
		{name: "meta in a comment", data: "<!--<meta charset=latin1>-->é", wantEnd: "é"},
		{name: "meta in a script", data: "<script>'<meta charset=latin1>'</script>é", wantEnd: "é"},
		{name: "first known meta", data: "<meta charset=nonsense><meta charset=latin1>\xe9", wantEnd: "é"},
		{name: "unknown header", data: "<meta charset=latin1>\xe9", declared: "utf8mb4", wantEnd: "é"},
		{name: "only unknown labels", data: "<meta charset=utf8mb4>é", declared: "none", wantEnd: "é"},
		{name: "unknown legacy label", data: "<meta charset=cp932>a\x93", wantEnd: "a\ufffd", lossy: true},
		{name: "meta cannot mean UTF-16", data: "<meta charset=utf-16>é", wantEnd: "é"},
		{name: "meta in plain text", data: "<meta charset=latin1>é", notHTML: true, wantEnd: "é"},
		{name: "XML declaration", data: `<?xml version="1.0" encoding="latin1"?><a>` + "\xe9", notHTML: true, wantEnd: "é"},
	} {
		text, lossy, err := Decode([]byte(c.data), c.declared, !c.notHTML)
		if err != nil || lossy != c.lossy || !strings.HasSuffix(text, c.wantEnd) || strings.HasPrefix(text, "\ufeff") {
			t.Errorf("%s: got %.60q, lossy %v, %v", c.name, text, lossy, err)
		}
	}
}

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func TestParseRefusesPastLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds millions of nodes")
	}
	reopen := strings.Repeat("<p>x", 2*limit.Nodes/400)
	for name, text := range map[string]string{
		"deep":                            strings.Repeat("<div>", 2_000_000),
		"deep for long":                   strings.Repeat("<span>", 500) + strings.Repeat("</x>", 400_000),
		"reopened, with end tags in vain": "<div>" + numbered("<b id=%d><table></b></table>", 400) + "</div>" + reopen,
		"end tags that are comments":      strings.Repeat("</1>", limit.Nodes+1),
		"end tags that are elements":      "<body>" + strings.Repeat("</p a>", limit.Nodes+1),
		"hidden from a lexer":             "<svg><style><p>" + numbered("<b id=%d>", 400) + reopen,
		"heavy attributes":                "<p><b " + numbered("a%d ", 4000) + ">" + reopen,
		"tags without an end":             strings.Repeat("<b a ", 1_000_000),
		"long attribute":                  "<p><a href=" + strings.Repeat("x", 100_000) + ">" + reopen,
	} {
		t.Run(name, func(t *testing.T) {
			var over *limit.Error
			if _, err := Parse(t.Context(), text); !errors.As(err, &over) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestASmallPageCannotMakeManyNodes(t *testing.T) {
	_, err := Parse(t.Context(), "<p>"+numbered("<b id=%d>", 400)+strings.Repeat("<p>x", 2000))
	if over, ok := errors.AsType[*limit.Error](err); !ok || over.Max != limit.ReopenedNodes {
		t.Errorf("got %v", err)
	}
}

func TestParseReadsUnclosedTags(t *testing.T) {
	for name, text := range map[string]string{
		"same":             strings.Repeat("<font size=2>line<br>", 600),
		"distinct":         numbered("<font color=#%06d>line<br>", 600),
		"paragraphs":       numbered("<p><font color=#%06d>line", 600),
		"blocks":           strings.Repeat("<div class=post>line", 600),
		"lists":            strings.Repeat("<ul><li>line", 600),
		"tables":           strings.Repeat("<table><tr><td>line", 600),
		"end tags in vain": strings.Repeat("<span><div></span>line", 600),
		"with scripts":     strings.Repeat("<div>line<script>write('<p><b></b></p>')</script><!-- <p> -->", 600),
		"mixed":            strings.Repeat("<b><i>line", 600),
	} {
		root, err := Parse(t.Context(), text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := strings.Count(serialise(t, root), "line"); got != 600 {
			t.Errorf("%s: %d lines of 600", name, got)
		}
	}
}

func TestParseHonoursContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Parse(ctx, "<p>a"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func serialise(t *testing.T, root *html.Node) string {
	t.Helper()
	var out strings.Builder
	if err := html.Render(&out, root); err != nil {
		return err.Error()
	}
	return out.String()
}

// FuzzParse checks that the bounds change nothing in a small document.
func FuzzParse(f *testing.F) {
	f.Add([]byte("<meta charset=latin1><p><b>a<p>\xe9<svg><![CDATA[>]]></svg><script>a>b</script><!-- > -->"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _, err := Decode(data, "", true)
		if err != nil {
			return
		}
		if !utf8.ValidString(text) {
			t.Fatalf("invalid UTF-8: %q", text)
		}
		want, wantErr := html.Parse(strings.NewReader(text))
		got, err := Parse(t.Context(), text)
		if err == nil && wantErr == nil && serialise(t, got) != serialise(t, want) {
			t.Fatalf("got %s, want %s", serialise(t, got), serialise(t, want))
		}
	})
}
