package pipe

import (
	"regexp"
	"strings"
	"sync"

	"example.com/plainview"
	"example.com/plainview/internal/fence"
	"example.com/plainview/internal/marker"
)

// result is a Result together with what its methods give.
type result struct {
	*plainview.Result
	Findings []finding `json:"findings"`
	Fenced   string    `json:"fenced"`
	Banner   string    `json:"banner"`
	Canary   string    `json:"canary"`
}

type finding struct {
	plainview.Finding
	// Fenced is the excerpt as a model may see it.
	Fenced string `json:"fenced,omitempty"`
}

func present(res *plainview.Result, r *request) result {
	out := result{Result: res, Findings: make([]finding, len(res.Findings)), Fenced: res.FencedAs(r.Fence), Canary: res.Canary()}
	if out.Canary != "" && res.Banner() != "" {
		out.Banner, _, _ = strings.Cut(out.Fenced, "\n") // in the style that was asked for
	}
	for i, f := range res.Findings {
		out.Findings[i].Finding = f
		if i >= r.FenceExcerpts || out.Canary == "" {
			continue
		}
		// A fence does not entitle a model to what was hidden or removed.
		excerpt := f.Excerpt
		if f.Where != "visible" || res.Removed > 0 {
			excerpt = marker.Removed(f.ID)
		}
		out.Findings[i].Fenced = enclose(excerpt, r.URL, out.Canary, r.Fence)
	}
	return out
}

// enclose fences text that did not come straight from rendering.
func enclose(text, source, canary string, style plainview.FenceStyle) string {
	form := fence.Tags
	if style == plainview.FenceSandbox {
		form = fence.Sandbox
	}
	// The text is often a Result's, whose labels should stay as they are.
	defused := []byte(marker.Defuse(text))
	for _, at := range labels().FindAllStringIndex(text, -1) {
		defused[at[0]], defused[at[1]-1] = '[', ']'
	}
	return fence.New(source, canary).Wrap(form, string(defused))
}

var labels = sync.OnceValue(func() *regexp.Regexp {
	patterns := []string{`\[removed: [\w.-]{1,64}\]`}
	for _, label := range []string{marker.Collapsed, marker.EndCollapsed, marker.Deferred, marker.EndDeferred, marker.Navigation, marker.Footer} {
		patterns = append(patterns, regexp.QuoteMeta(label))
	}
	return regexp.MustCompile(strings.Join(patterns, "|"))
})
