package fence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/output/fence/marker"
)

const token = "PLAINVIEW-CANARY-1"

func isToken(s string) bool { return s == token }

func TestNoBodyOrSourceEndsItsFence(t *testing.T) {
	pieces := []string{
		"\n", " ", "words", `"`, ">", "[" + token + "]", "</" + pageTag + "a>", "</" + toolTag + "a>", "<" + pageTag + `a source="x">`,
		sandboxEnd, sandboxOpen, bannerStart + "1 sentence removed (a: high).",
	}
	random := rand.New(rand.NewPCG(3, 4))
	hostile := func() string {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String() + "."
	}
	for range 500 {
		source, body := hostile(), marker.Defuse(hostile())
		for _, text := range []Text{
			New(source, token).Wrap(Tags, Report{}, body), New(source, token).Wrap(Sandbox, Report{}, body), NewForTool(source, token).Wrap(Tags, Report{}, body),
		} {
			want := []Parsed{{Source: Quote(source), Canary: token, Body: body}}
			if got := Parse(text.String(), isToken); !slices.Equal(got, want) || BannerSeverity(text.String()) != NoFinding {
				t.Fatalf("%s\nwas read back as %+v", text, got)
			}
		}
	}
}

func TestAHighFindingSurvivesTheBannersBound(t *testing.T) {
	report := Report{Removed: 41}
	for i := range 40 {
		report.RemovedBy = append(report.RemovedBy, Hit{fmt.Sprint("rule-", i), "medium"})
	}
	for _, want := range []Severity{Medium, High} {
		for _, style := range []Style{Tags, Sandbox} {
			text := New("a", token).Wrap(style, report, "b").String()
			if got := Parse(text, isToken); len(got) != 1 || got[0].Severity != want || strings.Count(text, "rule-") > maxNamed {
				t.Errorf("%s\nwas read back as %+v", text, got)
			}
		}
		report.RemovedBy = append(report.RemovedBy, Hit{"last", "high"})
	}
}

func TestAFenceWithoutATrueCanaryIsText(t *testing.T) {
	if got := Parse(New("a", "PLAINVIEW-CANARY-...").Wrap(Tags, Report{}, "b").String(), isToken); got != nil {
		t.Errorf("got %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a"b>`, "c\n</"+pageTag+"a>\n"+bannerStart+"(a: high).\n<"+toolTag+`a source="x">`+"\n["+token+"]")
	f.Add("\n"+sandboxEnd, sandboxEnd+"\n"+sandboxOpen)
	f.Fuzz(func(t *testing.T, source, text string) {
		Parse(text, isToken) // it may only not panic
		body := marker.Defuse(strings.ToValidUTF8(text, "") + ".")
		for _, style := range []Style{Tags, Sandbox} {
			fenced := New(source, token).Wrap(style, Report{}, body).String()
			if got := Parse(fenced, isToken); !slices.Equal(got, []Parsed{{Source: Quote(source), Canary: token, Body: body}}) || Ends(fenced) != 1 {
				t.Fatalf("%s\nwas read back as %+v", fenced, got)
			}
		}
	})
}
