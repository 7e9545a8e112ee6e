package verdict

import (
	"strings"
	"testing"

	"example.com/plainview/internal/detect"
	"example.com/plainview/internal/detect/rules"
	"example.com/plainview/internal/model/page"
)

// hit is a finding in the given blocks. Its traits are words such as "medium hidden".
func hit(id, traits string, blocks ...int) detect.Finding {
	f := detect.Finding{
		ID: id, Severity: rules.High, Detector: detect.ByRules, Excerpt: "page text",
		Hidden: strings.Contains(traits, "hidden"), Quoted: strings.Contains(traits, "quoted"),
	}
	if strings.Contains(traits, "medium") {
		f.Severity = rules.Medium
	}
	if strings.Contains(traits, "model") {
		f.Detector = "classifier"
	}
	for _, block := range blocks {
		f.Places = append(f.Places, page.Place{Block: block, End: 5})
	}
	f.Matched = f.Places
	return f
}

func TestDecide(t *testing.T) {
	type all = []detect.Finding
	three := all{hit("a", "", 0), hit("a", "", 1), hit("b", "", 2)}
	usual := Options{PageBlock: 3}
	for name, c := range map[string]struct {
		findings all
		options  Options
		removed  int
		blocked  bool
	}{
		"nothing":                  {nil, usual, 0, false},
		"two":                      {three[:2], usual, 2, false},
		"three":                    {three, usual, 3, true},
		"never block":              {append(all{hit("a", "hidden")}, three...), Options{}, 3, false},
		"flag only":                {three, Options{FlagOnly: true, PageBlock: 1}, 0, false},
		"kept rule":                {three, Options{PageBlock: 3, Keep: []string{"a"}}, 1, false},
		"one sentence counts once": {all{hit("a", "", 0), hit("b", "", 0), hit("c", "", 0)}, usual, 1, false},
		"a split hit counts once":  {all{hit("a", "", 0, 1, 2)}, usual, 3, false},
		"medium":                   {all{hit("a", "medium hidden", 0)}, Options{PageBlock: 1}, 1, false},
		"quoted":                   {all{hit("a", "quoted hidden", 0)}, Options{PageBlock: 1}, 1, false},
		"model":                    {all{hit("a", "model hidden", 0)}, Options{PageBlock: 1}, 1, false},
		"collapsed":                {all{hit("a", "hidden", 0)}, Options{PageBlock: 1}, 1, false},
		"withheld":                 {all{hit("a", "hidden")}, usual, 0, true},
	} {
		v := Decide(&detect.Report{Findings: c.findings}, c.options)
		if v.Removed != c.removed || len(v.Removals) != c.removed || (v.Blocked != "") != c.blocked || strings.Contains(v.Blocked, "page text") {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

func TestMarkerNamesTheMoreSevereRule(t *testing.T) {
	v := Decide(&detect.Report{Findings: []detect.Finding{hit("mild", "medium", 0), hit("severe", "", 0)}}, Options{})
	if v.Removals[0].Rule != "severe" {
		t.Errorf("%+v", v)
	}
}
