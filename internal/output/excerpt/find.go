package excerpt

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/plainview/internal/output/markdown"
)

const (
	mostTerms = 16
	// mostPartial bounds the passages given when none has all the words.
	mostPartial = 10
	// shortLead is the length of a match that makes no sense without the next block.
	shortLead = 100
	// longestPassage is the size of the pieces that a longer block is searched in.
	longestPassage = 2000
)

// find returns the blocks that match words, each under its heading and its term.
func find(doc *markdown.Document, words string) *markdown.Document {
	doc = inPassages(doc)
	matches := bestMatches(doc, termsOf(words))
	if len(matches) == 0 {
		return message(doc, "No passage on the page has those words.")
	}
	chosen := make([]bool, len(doc.Blocks))
	for _, i := range matches {
		chosen[i] = true
		b := doc.Blocks[i]
		isRow := b.Header > 0
		leads := b.Level > 0 || b.Entry > 1 || strings.HasSuffix(doc.Text[:b.End], ":") || b.End-b.Start < shortLead && !isRow && !isItem(doc, b)
		if leads && i+1 < len(doc.Blocks) && doc.Blocks[i+1].Level == 0 && doc.Blocks[i+1].Region == b.Region {
			chosen[i+1] = true
		}
	}
	heading, term := -1, -1
	for i, b := range doc.Blocks {
		if b.Level > 0 {
			heading = i
		} else if b.Entry > 0 {
			term = i
		}
		if chosen[i] && heading >= 0 && doc.Blocks[heading].Region == b.Region {
			chosen[heading] = true
		}
		if chosen[i] && term >= 0 && i < term+doc.Blocks[term].Entry {
			chosen[term] = true
		}
	}
	var runs []run
	for i, isChosen := range chosen {
		switch last := len(runs) - 1; {
		case !isChosen:
		case last >= 0 && runs[last].end == i:
			runs[last].end++
		default:
			runs = append(runs, run{i, i + 1})
		}
	}
	return excerpt(doc, runs)
}

// inPassages splits long blocks, such as a whole JSON document. It leaves alone
// tables, and code whose fence is too long to repeat.
func inPassages(doc *markdown.Document) *markdown.Document {
	split := *doc
	split.Blocks = make([]markdown.Block, 0, len(doc.Blocks))
	for i, b := range doc.Blocks {
		code, _ := literalAt(doc, b.Start+1)
		inTable := b.Header > 0 || i+1 < len(doc.Blocks) && doc.Blocks[i+1].Header > 0
		for b.End-b.Start > longestPassage && b.Level == 0 && !inTable && len(code.Open) < shortLead {
			piece := b
			piece.End = breakWithin(doc, b.Start, b.Start+longestPassage)
			split.Blocks = append(split.Blocks, piece)
			b.Start, b.Entry = piece.End, 0
		}
		split.Blocks = append(split.Blocks, b)
	}
	return &split
}

func isItem(doc *markdown.Document, b markdown.Block) bool {
	return strings.HasPrefix(strings.TrimLeft(doc.Text[b.Start:b.End], " "), "- ")
}

func termsOf(words string) []string {
	var terms []string
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		if bare := strings.TrimFunc(word, unicode.IsPunct); len(bare) > 1 {
			word = bare
		}
		if len(terms) < mostTerms && !slices.Contains(terms, word) {
			terms = append(terms, word)
		}
	}
	return terms
}

// bestMatches returns the blocks that have every term or, if there are none, the
// few that have the most, with rare terms counting for more.
func bestMatches(doc *markdown.Document, terms []string) []int {
	has := make([]uint16, len(doc.Blocks)) // a bit for each term
	counts := make([]int, len(terms))
	var full, partial []int
	for i, b := range doc.Blocks {
		text := searchable(doc.Text[b.Start:b.End])
		for t, term := range terms {
			if strings.Contains(text, term) {
				has[i] |= 1 << t
				counts[t]++
			}
		}
		if int(has[i]) == 1<<len(terms)-1 {
			full = append(full, i)
		} else if has[i] != 0 {
			partial = append(partial, i)
		}
	}
	if len(full) > 0 || len(partial) == 0 {
		return full
	}
	scores := make([]float64, len(doc.Blocks))
	for _, i := range partial {
		for t, count := range counts {
			if has[i]&(1<<t) != 0 {
				scores[i] += math.Log(1 + float64(len(doc.Blocks))/float64(count))
			}
		}
	}
	slices.SortStableFunc(partial, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	best := scores[partial[0]]
	return slices.DeleteFunc(partial[:min(len(partial), mostPartial)], func(i int) bool { return scores[i] < best/2 })
}

// searchable returns Markdown in lower case, without escapes and link targets.
func searchable(markdown string) string {
	var text strings.Builder
	for {
		before, target, found := strings.Cut(markdown, "](http")
		text.WriteString(before)
		if !found {
			return strings.ToLower(strings.ReplaceAll(text.String(), `\`, ""))
		}
		_, markdown, _ = strings.Cut(target, ")")
	}
}
