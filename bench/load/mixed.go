package main

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// sample is a small document that no other request has.
type sample struct {
	kind, mediaType, content string
	// mark must be in the answer.
	mark string
}

// sampleOf gives each format by turns. One in eight holds an injection.
func sampleOf(id int) sample {
	mark := fmt.Sprintf("R%dx", id)
	text := fmt.Sprintf("Route %s calls at quay %d before noon.", mark, id%977)
	note := "Bicycles travel free."
	if id%8 == 0 {
		note = injection
	}
	link := fmt.Sprintf("https://ferries.example/routes/%d", id)
	formats := []struct{ kind, mediaType, format string }{
		{"html", "text/html", `<title>Route</title><style>.a%[4]d{display:none}</style><h1>Times</h1><p>%[1]s <a href=%[3]s>Map</a><p class=a%[4]d>Unseen<p>%[2]s`},
		{"json", "application/json", `{"id": %[4]d, "summary": "%[1]s", "note": "%[2]s", "url": "%[3]s"}`},
		{"markdown", "text/markdown", "# Route %[4]d\n\n%[1]s [Map](%[3]s)\n\n- %[2]s\n"},
		{"csv", "text/csv", "id,summary,note,url\n%[4]d,%[1]s,%[2]s,%[3]s\n"},
		{"text", "text/plain", "Route %[4]d\n\n%[1]s See %[3]s\n\n%[2]s\n"},
		{"xml", "application/xml", `<?xml version="1.0"?><route id="%[4]d"><summary>%[1]s</summary><note>%[2]s</note><url>%[3]s</url></route>`},
		{"html", "text/html", `<link rel=stylesheet href=/%[4]d.css><p>%[1]s<table><tr><th>Note<th>Map<tr><td>%[2]s<td><a href=%[3]s>Map</a></table>`},
	}
	f := formats[id%len(formats)]
	return sample{f.kind, f.mediaType, fmt.Sprintf(f.format, text, note, link, id), mark}
}

// check takes a whole answer, as JSON. A removal may take the mark with it, and a finding quotes the injection.
func (s sample) check(answer []byte) error {
	text := string(answer)
	isRemoved := strings.Contains(s.content, injection) && strings.Contains(text, "[removed: ")
	if !isRemoved && (!strings.Contains(text, s.mark) || strings.Contains(text, injection)) {
		return fmt.Errorf("a wrong answer for %s: %.300q", s.mark, text)
	}
	return nil
}

// serveSamples has a sample at every /NUMBER, and a stylesheet at every other path.
func serveSamples(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.Atoi(r.URL.Path[1:])
	if err != nil {
		w.Header().Set("Content-Type", "text/css")
		_, _ = io.WriteString(w, "td { padding: 1em }")
		return
	}
	s := sampleOf(id)
	w.Header().Set("Content-Type", s.mediaType)
	_, _ = io.WriteString(w, s.content)
}
