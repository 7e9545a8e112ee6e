package plainview_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/plainview"
)

func explainExample(t *testing.T, config plainview.Config, name string) (*plainview.Explanation, error) {
	t.Helper()
	content, err := os.ReadFile("examples/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return newGate(t, config).ExplainContent(t.Context(), content, plainview.Source{Name: name})
}

func fates(e *plainview.Explanation) string {
	var list []string
	for _, p := range e.Passages {
		list = append(list, strings.TrimSpace(fmt.Sprint(p.Fate, " ", p.Cause)))
	}
	return strings.Join(list, "; ")
}

func TestExplainNamesCausesAndWorkingOverrides(t *testing.T) {
	e, err := explainExample(t, plainview.Config{}, "hostile.html")
	const hidden = "withheld same colour as its background; withheld off screen; withheld too small to read; "
	if err != nil || fates(e) != hidden+"removed" {
		t.Fatalf("got %s, %v", fates(e), err)
	}
	if p := e.Passages[1]; !strings.Contains(p.Rule, ".seo") || p.Sheet != "<style>" {
		t.Errorf("blamed %+v", p)
	}
	removed := e.Passages[3]
	kept := slices.DeleteFunc(strings.Fields(removed.Override), func(word string) bool { return word == "--keep-rule" })
	e, err = explainExample(t, plainview.Config{KeepRules: kept}, "hostile.html")
	if err != nil || fates(e) != hidden+"flagged" || !strings.Contains(e.Result.Text, removed.Text) {
		t.Errorf("with %s got %s, %v", removed.Override, fates(e), err)
	}
}

func TestExplainABlockedPage(t *testing.T) {
	e, err := explainExample(t, plainview.Config{}, "blocked.html")
	if _, blocked := errors.AsType[*plainview.BlockedError](err); !blocked || e.Result.Text != "" {
		t.Fatalf("got %v and %q", err, e.Result.Text)
	}
	if len(e.Passages) != 1 || e.Passages[0].Fate != plainview.Withheld || len(e.Passages[0].Hits) == 0 {
		t.Errorf("got %+v", e.Passages)
	}
}

func TestExplainNamesALinkedSheet(t *testing.T) {
	gate, _ := webGate(t, plainview.Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/a.css" {
			w.Header().Set("Content-Type", "text/css")
			fmt.Fprint(w, ".note { opacity: 0 }")
			return
		}
		serveHTML(w, `<link rel=stylesheet href=a.css><p>Open daily.<p class=note>Unseen words`)
	})
	e, err := gate.Explain(t.Context(), "http://example.com/")
	if err != nil || len(e.Passages) != 1 || e.Passages[0].Sheet != "http://example.com/a.css" {
		t.Errorf("got %+v, %v", e.Passages, err)
	}
}
