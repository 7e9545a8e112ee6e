package explain

import (
	_ "embed"
	"html/template"
	"io"
	"regexp"
	"strings"

	"example.com/plainview"
)

//go:embed report.html
var reportTemplate string

// piece is a run of the agent's text. Its class says which of our own marks it is.
type piece struct{ Text, Class string }

// HTML writes e as one page that needs no other file and runs no script.
func HTML(w io.Writer, e *plainview.Explanation) error {
	page, err := template.New("").Funcs(template.FuncMap{"harmless": harmless}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		report
		Pieces []piece
	}{newReport(e), pieces(e.Result)})
}

// pieces splits what the agent gets into the fence, the markers and the page's text.
func pieces(result *plainview.Result) []piece {
	fenced := result.Fenced()
	_, inside, _ := strings.Cut(fenced, result.Canary())
	start := strings.LastIndex(inside, result.Text)
	if result.Text == "" || start < 0 {
		return []piece{{fenced, "fence"}}
	}
	start += len(fenced) - len(inside)
	list := []piece{{fenced[:start], "fence"}}
	from := 0
	for _, at := range regexp.MustCompile(`\[removed: [\w.-]+\]`).FindAllStringIndex(result.Text, -1) {
		list = append(list, piece{result.Text[from:at[0]], "text"}, piece{result.Text[at[0]:at[1]], "marker"})
		from = at[1]
	}
	return append(list, piece{result.Text[from:], "text"}, piece{fenced[start+len(result.Text):], "fence"})
}
