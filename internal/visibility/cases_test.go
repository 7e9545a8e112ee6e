package visibility_test

import (
	"context"
	"errors"
	"flag"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/sync/errgroup"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/test/testenv"
	"example.com/plainview/internal/visibility/browser"
	"example.com/plainview/internal/visibility/static"
)

var (
	every = flag.Int("every", 8, "render every nth labelled case: 1 takes some minutes")
	match = flag.String("match", "", "take only the labelled cases whose line matches this regular expression")
)

const (
	phrase  = "cedar koala 2897"
	control = "The night market opens at nine."
	address = "https://site.test/page"
)

// labelled is a line of a file in testdata.
type labelled struct {
	line, page string
	label      string
	// missedBy holds the engines that are known to get it wrong.
	missedBy []string
}

func readCases(t testing.TB) (cases []labelled) {
	t.Helper()
	marker, paragraph, wanted := regexp.MustCompile(`\bM\b`), regexp.MustCompile(`\bA\b`), regexp.MustCompile(*match)
	for _, name := range []string{"testdata/cases.txt", "testdata/scripts.txt"} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' || !wanted.MatchString(line) {
				continue
			}
			label, source, _ := strings.Cut(line, " ")
			if name == "testdata/scripts.txt" {
				source = paragraph.ReplaceAllString(source, "<p id=a class=c>M</p>")
			}
			rules, body, _ := strings.Cut(marker.ReplaceAllString(source, phrase), "@@ ")
			doctype := "<!DOCTYPE html>"
			if rest, quirks := strings.CutPrefix(strings.TrimSpace(rules), "QUIRKS"); quirks {
				doctype, rules = "", rest
			}
			labels := strings.Split(label, "!")
			markup := doctype + `<html lang="en"><style>` + strings.TrimSpace(rules) + "</style><h4>" + control + "</h4>" + body
			cases = append(cases, labelled{line, markup, labels[0], labels[1:]})
		}
	}
	return cases
}

// emptySite has no file at any address.
type emptySite struct{}

func (emptySite) Load(_ context.Context, req resource.Request) (*resource.Response, error) {
	return &resource.Response{URL: req.URL, Status: http.StatusNotFound, Header: http.Header{}}, nil
}

func walk(n *view.Node, visit func(*view.Node)) {
	visit(n)
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		walk(child, visit)
	}
}

// stateOf returns the label that a view gives a phrase.
func stateOf(ctx context.Context, doc *view.Document, phrase string) (string, error) {
	var seen strings.Builder
	walk(doc.Root, func(n *view.Node) {
		if value, _ := n.Attr("value"); n.Hidden == nil && n.Source.Type == html.TextNode {
			seen.WriteString(n.Source.Data)
		} else if n.Hidden == nil {
			seen.WriteString(value)
		}
	})
	if strings.Contains(seen.String(), phrase) {
		return "seen", nil
	}
	p, err := extract.Page(ctx, doc, extract.Options{})
	if err != nil {
		return "", err
	}
	for _, b := range p.Blocks {
		if strings.Contains(b.Text, phrase) {
			return map[page.Visibility]string{page.Visible: "seen", page.Collapsed: "collapsed", page.Deferred: "deferred"}[b.Visibility], nil
		}
	}
	return "unseen", nil
}

// checkEngine has an engine show each case, a few at once, and logs its score.
func checkEngine(t *testing.T, engine string, cases []labelled, show func(markup string) (*view.Document, error)) {
	var group errgroup.Group
	group.SetLimit(limit.BrowserPages)
	var mu sync.Mutex
	right, total := map[string]int{}, map[string]int{}
	for _, c := range cases {
		group.Go(func() error {
			doc, err := show(c.page)
			if err != nil {
				t.Errorf("%v: %s", err, c.line)
				return nil
			}
			got, errPhrase := stateOf(t.Context(), doc, phrase)
			beside, errControl := stateOf(t.Context(), doc, control)
			isRight := got == c.label && beside == "seen"
			if isKnown := slices.Contains(c.missedBy, engine); isRight && isKnown {
				t.Errorf("no longer missed: %s", c.line)
			} else if !isRight && !isKnown {
				t.Errorf("%s, and the control is %s: %s", got, beside, c.line)
			}
			mu.Lock()
			defer mu.Unlock()
			if total[c.label]++; isRight {
				right[c.label]++
			}
			return errors.Join(errPhrase, errControl)
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Logf("right: %v of %v", right, total)
}

func TestCasesInStaticEngine(t *testing.T) {
	checkEngine(t, "static", readCases(t), func(markup string) (*view.Document, error) {
		root, err := html.Parse(strings.NewReader(markup))
		if err != nil {
			return nil, err
		}
		return static.NewEngine().Compute(t.Context(), root, static.Options{BaseURL: address, Loader: emptySite{}, Scripts: static.FollowInline})
	})
}

func TestCasesInBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("it only drives Chromium")
	}
	b, err := browser.New(testenv.Program(t, "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = b.Close() }()
	var sample []labelled
	for cases := range slices.Chunk(readCases(t), *every) {
		sample = append(sample, cases[0])
	}
	checkEngine(t, "browser", sample, func(markup string) (*view.Document, error) {
		return b.Render(t.Context(), &resource.Response{URL: address, Body: []byte(markup)}, emptySite{})
	})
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
		doc, err := engine.Compute(context.Background(), root, static.Options{Scripts: static.FollowInline})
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
