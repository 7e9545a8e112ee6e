package extract

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/view"
)

var (
	year         = lazy.Regexp(`\d{4}|\d[./-]\d\d?[./-]\d\d`)
	relativeTime = lazy.Regexp(`(?i)\b(?:ago|yesterday|today|just now|last (?:week|month|year))\b`)
	// writtenDate finds a date in the forms of dateLayouts.
	writtenDate = lazy.Regexp(`\d{4}[-/]\d\d[-/]\d\d|\d\d? [A-Z][a-z]+ \d{4}|[A-Z][a-z]+ \d\d?, \d{4}`)
	dateLayouts = []string{time.DateOnly, "2006/01/02", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"}
)

// dateIn returns the first date in unseen text as 2019-03-01, or "". It is
// written anew, so nothing else of that text can come through.
func dateIn(text string) string {
	if !containsAny(text, "19", "20") {
		return ""
	}
	found := writtenDate().FindString(text[:min(len(text), lookahead)])
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, found); err == nil {
			return date.Format(time.DateOnly)
		}
	}
	return ""
}

// addDate writes the date behind words such as "2 days ago", which mean nothing once the page is saved.
func (w *walker) addDate(n *view.Node, a *attributes, s *scope) {
	const longest = 60
	isTime := tagOf(n) == atom.Time || tagOf(n) == 0 && strings.Contains(n.Source.Data, "time")
	if !isTime && a.title == "" || w.dated == w.lastText {
		return
	}
	date := cmp.Or(dateIn(attr(n, "datetime")), dateIn(a.title))
	if date == "" {
		return
	}
	if text, isShort := w.seenText(n, longest); isShort && text != "" && !year().MatchString(text) && (isTime || relativeTime().MatchString(text)) {
		w.sign(" ("+date+")", n, s)
		w.dated = w.lastText
	}
}
