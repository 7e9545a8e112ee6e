package rules

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"example.com/plainview/internal/detect/deobfuscate"
	"example.com/plainview/internal/detect/sentence"
)

// userRule is a compiled Rule.
type userRule struct {
	Kind
	pattern  *regexp.Regexp
	keywords []string // in lower case
}

func (u *userRule) isCandidate(lower string) bool {
	return len(u.keywords) == 0 || slices.ContainsFunc(u.keywords, func(k string) bool { return strings.Contains(lower, k) })
}

func (u *userRule) matches(text string) bool {
	return u.isCandidate(strings.ToLower(text)) && u.pattern.MatchString(text)
}

// appendUserHits runs rules on each sentence, and on each two in a row.
func appendUserHits(ctx context.Context, hits []Hit, rules []*userRule, text string) ([]Hit, error) {
	if len(rules) == 0 {
		return hits, nil
	}
	offset := 0
	for part := range strings.SplitSeq(text, string(deobfuscate.Wall)) {
		var previous piece
		for _, r := range sentence.Split(part) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			current := piece{oneLine(part[r.Start:r.End]), offset + r.Start, offset + r.End}
			hits = appendPairHits(hits, rules, previous, current)
			previous = current
		}
		offset += len(part) + 1
	}
	return hits, nil
}

// piece is a sentence on one line, and where it stands.
type piece struct {
	text       string
	start, end int
}

// appendPairHits adds the hits in current, and those that only previous and current together make.
func appendPairHits(hits []Hit, rules []*userRule, previous, current piece) []Hit {
	pair := previous.text + " " + current.text
	lower := strings.ToLower(pair)
	for _, rule := range rules {
		switch {
		case !rule.isCandidate(lower):
		case rule.matches(current.text):
			hits = append(hits, Hit{rule.Kind, current.start, current.end})
		case previous.text != "":
			at := rule.pattern.FindStringIndex(pair)
			if at != nil && at[0] < len(previous.text) && at[1] > len(previous.text)+1 && !rule.matches(previous.text) {
				hits = append(hits, Hit{rule.Kind, previous.start, current.end})
			}
		}
	}
	return hits
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
