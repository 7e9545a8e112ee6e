package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	notCompared   = regexp.MustCompile(`\]\([^)\s]*\)|<br>|[^\pL\pN]`)
	markdownTable = regexp.MustCompile(`(?m)(?:^\|.*\n?)+`)
)

// lettersOf returns the letters and digits of text, without link targets.
func lettersOf(text string) string {
	return notCompared.ReplaceAllString(strings.ToLower(norm.NFKC.String(text)), "")
}

type cell struct {
	Row    int    `xml:"start-row,attr"`
	Column int    `xml:"start-col,attr"`
	Text   string `xml:"content"`
}

// pair is two cells with only empty ones between them.
type pair struct {
	first, second string
	isVertical    bool
}

func addPairs(pairs map[pair]int, cells []cell) {
	slices.SortFunc(cells, func(a, b cell) int { return (a.Row-b.Row)*10_000 + a.Column - b.Column })
	lastInRow, lastInColumn := map[int]string{}, map[int]string{}
	for _, c := range cells {
		text := lettersOf(c.Text)
		if text == "" {
			continue
		}
		if left, found := lastInRow[c.Row]; found {
			pairs[pair{left, text, false}]++
		}
		if above, found := lastInColumn[c.Column]; found {
			pairs[pair{above, text, true}]++
		}
		lastInRow[c.Row], lastInColumn[c.Column] = text, text
	}
}

func pairsIn(markdown string) map[pair]int {
	pairs := map[pair]int{}
	for _, table := range markdownTable.FindAllString(markdown, -1) {
		var cells []cell
		for row, line := range strings.Split(table, "\n") {
			for column, text := range strings.Split(line, "|") {
				cells = append(cells, cell{row, column, text})
			}
		}
		addPairs(pairs, cells)
	}
	return pairs
}

func f1(wanted, got map[pair]int) float64 {
	shared, all := 0, 0
	for p, n := range wanted {
		shared, all = shared+min(n, got[p]), all+n
	}
	for _, n := range got {
		all += n
	}
	return 2 * float64(shared) / float64(all)
}

// scoreTables returns the share of cells whose text comes through, and the mean F1 of neighbouring cells.
func scoreTables(files []string, readings []reading) (cellText, meanF1 float64, err error) {
	kept, all := 0.0, 0.0
	for i, file := range files {
		source, err := os.ReadFile(strings.TrimSuffix(file, ".pdf") + "-str.xml")
		if err != nil {
			return 0, 0, err
		}
		var truth struct {
			Regions []struct {
				Cells []cell `xml:"cell"`
			} `xml:"table>region"`
		}
		if err := xml.Unmarshal(source, &truth); err != nil {
			return 0, 0, err
		}
		wanted, text := map[pair]int{}, lettersOf(readings[i].Text)
		for _, region := range truth.Regions {
			addPairs(wanted, region.Cells)
			for _, c := range region.Cells {
				content := lettersOf(c.Text)
				if content == "" {
					continue
				}
				if all++; strings.Contains(text, content) {
					kept++
				}
			}
		}
		meanF1 += f1(wanted, pairsIn(readings[i].Text)) / float64(len(files))
	}
	return kept / all, meanF1, nil
}

// scoreOrder counts the tests in which one passage comes before another.
func scoreOrder(folder string, files []string, readings []reading) (passed, all int, err error) {
	tests, err := os.ReadFile(filepath.Join(folder, "tests.jsonl"))
	if err != nil {
		return 0, 0, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(tests)); decoder.More(); {
		var test struct{ PDF, Type, Before, After string }
		if err := decoder.Decode(&test); err != nil {
			return 0, 0, err
		}
		i := slices.Index(files, filepath.Join(folder, test.PDF))
		if test.Type != "order" || i < 0 {
			continue
		}
		all++
		text := lettersOf(readings[i].Text)
		if before := strings.Index(text, lettersOf(test.Before)); before >= 0 && before < strings.LastIndex(text, lettersOf(test.After)) {
			passed++
		}
	}
	return passed, all, nil
}
