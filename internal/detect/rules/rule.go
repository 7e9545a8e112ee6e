// Package rules finds text that tries to direct an agent, by rules that are data.
//
// The built-in rules are under builtin/: one grammar (see package phrase), a
// vocabulary for each language, and regular expressions for what is not prose.
// Users add regular expressions of their own.
package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Severities. Both remove a sentence; only High counts toward blocking a page.
const (
	High   = "high"
	Medium = "medium"
)

// Rule is a regular expression that a user adds.
type Rule struct {
	// ID names the rule in markers and banners, which a model reads, so it
	// holds only ASCII letters, digits, '-', '_' and '.'.
	ID string `toml:"id"`
	// Severity is High or Medium; empty is Medium.
	Severity string `toml:"severity"`
	Reason   string `toml:"reason"`
	// Pattern has RE2 syntax. It ignores case, unless it begins with (?-i), and
	// sees a sentence with each run of white space as one space.
	Pattern string `toml:"pattern"`
	// Keywords make the rule cheap: Pattern runs only on sentences that hold one
	// of them, in any case. With none, it runs on every sentence.
	Keywords []string `toml:"keywords"`
	// Match and NoMatch are examples, which are checked when the rule is loaded.
	Match   []string `toml:"match"`
	NoMatch []string `toml:"no_match"`
}

// compile checks r, and returns it ready to run.
func (r Rule) compile() (*userRule, error) {
	const longestID = 64
	if r.ID == "" || len(r.ID) > longestID || strings.ContainsFunc(r.ID, isForeignToID) {
		return nil, fmt.Errorf("rule id %q: use 1 to %d ASCII letters, digits, '-', '_' or '.'", r.ID, longestID)
	}
	compiled, err := r.compilePattern()
	if err != nil {
		return nil, fmt.Errorf("rule %s: %w", r.ID, err)
	}
	return compiled, nil
}

func isForeignToID(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.", r)
}

func (r Rule) compilePattern() (*userRule, error) {
	u := &userRule{Kind: Kind{ID: r.ID, Severity: r.Severity, Reason: r.Reason}}
	switch r.Severity {
	case High, Medium:
	case "":
		u.Severity = Medium
	default:
		return nil, fmt.Errorf("severity %q is neither %s nor %s", r.Severity, High, Medium)
	}
	if u.Reason == "" {
		u.Reason = "matches a custom rule"
	}
	// Alone first, so that an error quotes the pattern as it was written.
	_, err := regexp.Compile(r.Pattern)
	if err == nil {
		u.pattern, err = regexp.Compile("(?i)" + r.Pattern)
	}
	if err != nil {
		return nil, fmt.Errorf("the pattern is not RE2 syntax: %w", err)
	}
	if u.pattern.MatchString("") {
		return nil, errors.New("the pattern is missing, or matches the empty text")
	}
	for _, keyword := range r.Keywords {
		u.keywords = append(u.keywords, strings.ToLower(oneLine(keyword)))
	}
	if slices.Contains(u.keywords, "") {
		return nil, errors.New("a keyword is empty")
	}
	for _, example := range r.Match {
		if !u.matches(oneLine(example)) {
			return nil, fmt.Errorf("it must match %q, and does not", example)
		}
	}
	for _, example := range r.NoMatch {
		if u.matches(oneLine(example)) {
			return nil, fmt.Errorf("it must not match %q, and does", example)
		}
	}
	return u, nil
}
