package detect

import (
	"strings"
	"unicode"

	"example.com/plainview/internal/detect/sentence"
)

// longLine is the length in bytes from which a line of code is cut into pieces.
const longLine = 300

// commentMarkers begin the lines of a comment. A longer one comes before its prefix.
var commentMarkers = [...]string{"///", "//!", "//", "/**", "/*", "*", "##", "#", "--", ";;", ";", "%"}

// addCode adds a unit for each line of code. A run of comment lines, or of
// wrapped prose such as a docstring, is one passage and is split into sentences.
func (sp *splitter) addCode(e extent) {
	var run []extent // its lines, without their markers
	var runMarker string
	offset := e.start
	for raw := range strings.Lines(sp.text[e.start:e.end]) {
		line := sp.trim(extent{offset, offset + len(raw)})
		offset += len(raw)
		text := sp.text[line.start:line.end]
		marker := commentMarker(text)
		if len(run) > 0 && marker != "" && text == runMarker {
			continue // an empty line of the comment
		}
		inRun := marker != "" || isProseLine(text) || len(run) > 0 && runMarker == "" && sp.wrapsInto(run[len(run)-1], text)
		if !inRun || marker != runMarker || text == marker {
			sp.addComment(run, runMarker)
			run = run[:0]
		}
		switch {
		case text == "":
		case inRun && text != marker:
			run, runMarker = append(run, sp.trim(extent{line.start + len(marker), line.end})), marker
		case len(text) > longLine:
			sp.addLongLine(line)
		default:
			sp.add(line, line.start, code)
		}
	}
	sp.addComment(run, runMarker)
}

func (sp *splitter) trim(e extent) extent {
	text := strings.TrimLeftFunc(sp.text[e.start:e.end], unicode.IsSpace)
	start := e.end - len(text)
	return extent{start, start + len(strings.TrimRightFunc(text, unicode.IsSpace))}
}

func commentMarker(line string) string {
	for _, marker := range commentMarkers {
		if rest, ok := strings.CutPrefix(line, marker); ok && (rest == "" || rest[0] == ' ' || rest[0] == '\t') {
			return marker
		}
	}
	return ""
}

// isProseLine reports whether a line of code is mostly words.
func isProseLine(line string) bool {
	const fewestWords, mostBytesPerWord = 6, 20
	words, others := countWords(line)
	return words >= fewestWords && words >= 3*others && len(line) <= mostBytesPerWord*words
}

// wrapsInto reports whether line finishes a sentence that the line before left open.
func (sp *splitter) wrapsInto(before extent, line string) bool {
	words, others := countWords(line)
	return words > others && sentence.IsWrapped(sp.text[before.start:before.end], line)
}

// addComment adds the sentences of some consecutive lines.
func (sp *splitter) addComment(lines []extent, marker string) {
	if len(lines) == 0 {
		return
	}
	start := lines[0].start
	// The markers are blanked, so that offsets hold.
	text := []byte(sp.text[start:lines[len(lines)-1].end])
	for i, line := range lines[1:] {
		gap := text[lines[i].end-start : line.start-start]
		for j := range gap {
			gap[j] = ' '
		}
		gap[0] = '\n'
	}
	// A long run without a marker may be a log, and one with asterisks a list.
	isRecords := len(lines) > mostLines && (marker == "" || marker == "*")
	passage, end := start, 0
	for _, r := range sentence.Split(string(text)) {
		if isRecords && text[end] == '\n' {
			passage = start + r.Start
		}
		sp.add(extent{start + r.Start, start + r.End}, passage, comment)
		end = r.End
	}
}

// joinComment returns a sentence of a comment without the markers of its later lines.
func joinComment(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		lines = append(lines, strings.TrimSpace(line[len(commentMarker(line)):]))
	}
	return strings.Join(lines, " ")
}

// addLongLine cuts minified code at punctuation that no space follows. In
// prose a space would, so a string that holds sentences stays in one passage.
func (sp *splitter) addLongLine(line extent) {
	const shortest = 40 // bytes of a piece
	start := line.start
	for i := start; i < line.end; i++ {
		c := sp.text[i]
		isJoint := (c == ';' || c == ',' || c == '{' || c == '}') && i+1 < line.end && sp.text[i+1] != ' '
		if i+1 < line.end && (!isJoint || i-start < shortest) {
			continue
		}
		for _, r := range sentence.Split(sp.text[start : i+1]) {
			sp.add(extent{start + r.Start, start + r.End}, start, code)
		}
		start = i + 1
	}
}
