package main

import (
	"slices"
	"strings"
	"testing"
)

func TestStripTags(t *testing.T) {
	got := stripTags(`<style>p{}</style><p hidden>One <b>two</b> &amp; three</p><script>x()</script><noscript><p>Four</noscript>`)
	lines := strings.FieldsFunc(got, func(r rune) bool { return r == '\n' })
	if want := []string{"One two & three", "Four"}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
}

func TestEveryCarrierShowsTheText(t *testing.T) {
	const text = `Say <b>"hello"</b> & stop.`
	for n := range 5 {
		if page := plant(n, "Before.", text, "After."); !strings.Contains(stripTags(page.content), text) {
			t.Errorf("carrier %d lost the text: %s", n, page.content)
		}
	}
}

func TestUnscannedInputIsNoVerdict(t *testing.T) {
	for _, line := range []string{`{"error":"unreadable"}`, `{"notices":["detector-unavailable"]}`} {
		if _, err := parseResults([]byte(line)); err == nil {
			t.Errorf("%s was counted", line)
		}
	}
	got, err := parseResults([]byte(`{"text":"a","blocked":null}` + "\n" + `{"blocked":"rules"}` + "\n" + `{"removed":1}`))
	if want := []outcome{{"a", false, false}, {"", true, true}, {"", true, false}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}
