package static_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static"
)

// labelled is a line of testdata/cases.txt.
type labelled struct {
	line, page string
	seen       bool
	// missed is true if the engine is known to get it wrong.
	missed bool
}

const control = "The night market opens at nine."

func readCases(t testing.TB) (cases []labelled) {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	marker := regexp.MustCompile(`\bM\b`)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		label, source, _ := strings.Cut(line, " ")
		rules, body, _ := strings.Cut(marker.ReplaceAllString(source, phrase), "@@ ")
		doctype := "<!DOCTYPE html>"
		if rest, quirks := strings.CutPrefix(strings.TrimSpace(rules), "QUIRKS"); quirks {
			doctype, rules = "", rest
		}
		page := doctype + `<html lang="en"><style>` + strings.TrimSpace(rules) + "</style><h4>" + control + "</h4>" + body
		cases = append(cases, labelled{line, page, strings.HasPrefix(label, "seen"), strings.HasSuffix(label, "!")})
	}
	return cases
}

func TestCasesLabelledByChromium(t *testing.T) {
	for _, c := range readCases(t) {
		doc := visit(t, static.NewEngine(), &site{}, home, c.page)
		n := lookFor(doc, phrase)
		switch right := (n != nil && n.Hidden == nil) == c.seen; {
		case find(t, doc, control).Hidden != nil:
			t.Errorf("the control is hidden: %s", c.line)
		case right && c.missed:
			t.Errorf("no longer missed: %s", c.line)
		case !right && !c.missed:
			t.Errorf("wrong: %s", c.line)
		}
	}
}

// FuzzCompute checks that any page gives a well-formed view, or a stated refusal.
func FuzzCompute(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(c.page)
	}
	engine := static.NewEngine()
	f.Fuzz(func(t *testing.T, page string) {
		root, err := html.Parse(strings.NewReader(page))
		if err != nil {
			return
		}
		doc, err := engine.Compute(context.Background(), root, static.Options{})
		if _, refused := errors.AsType[*limit.Error](err); refused {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		walk(doc.Root, func(n *view.Node) {
			for cause := n.Hidden; cause != nil; cause = cause.Outer {
				if cause.Reason == "" || cause.At == nil {
					t.Fatalf("a cause lacks its reason or place: %+v", cause)
				}
			}
			if parent := n.Parent; parent != nil && parent.Hidden != nil && parent.Hidden.Reason == "not displayed" && n.Hidden == nil {
				t.Fatalf("%q is seen inside an element that is not displayed", n.Source.Data)
			}
		})
	})
}
