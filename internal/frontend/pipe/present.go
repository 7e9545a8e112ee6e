package pipe

import (
	"regexp"
	"strings"
	"sync"

	"example.com/plainview"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/fence"
	"example.com/plainview/internal/output/fence/marker"
	"example.com/plainview/internal/output/markdown"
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
	out := result{Result: res, Findings: make([]finding, len(res.Findings)), Fenced: res.FencedAs(r.Fence), Banner: res.BannerAs(r.Fence), Canary: res.Canary()}
	for i, f := range res.Findings {
		out.Findings[i].Finding = f
		if i >= r.FenceExcerpts || out.Canary == "" {
			continue
		}
		// A fence does not entitle a model to what was hidden or removed.
		excerpt := marker.Removed(f.ID)
		if f.Where == "visible" && res.Removed == 0 && f.Excerpt != "" {
			excerpt = inert(f.Excerpt)
		}
		out.Findings[i].Fenced = r.enclose(excerpt, out.Canary)
	}
	return out
}

// enclose fences a body that is inert or defused.
func (r *request) enclose(body, canary string) string {
	return fence.New(r.URL, canary).Wrap(fence.Style(r.Fence), fence.Report{}, body).String()
}

// inert writes a page's words as its own paragraphs are written, so that no
// image, tag or marker among them comes out live.
func inert(words string) string {
	return markdown.Page(&page.Page{Blocks: []page.Block{{Kind: page.Paragraph, Text: words}}}, nil, markdown.Options{}).Text
}

// defuseButLabels is for a caller's text, which is often a Result's with our labels in it.
func defuseButLabels(text string) string {
	defused := []byte(marker.Defuse(text))
	for _, at := range labels().FindAllStringIndex(text, -1) {
		defused[at[0]], defused[at[1]-1] = '[', ']'
	}
	return string(defused)
}

var labels = sync.OnceValue(func() *regexp.Regexp {
	patterns := []string{`\[removed: [\w.-]{1,64}\]`}
	for _, label := range []string{marker.Collapsed, marker.EndCollapsed, marker.Deferred, marker.EndDeferred, marker.Navigation, marker.Footer} {
		patterns = append(patterns, regexp.QuoteMeta(label))
	}
	return regexp.MustCompile(strings.Join(patterns, "|"))
})
