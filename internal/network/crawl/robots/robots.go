// Package robots reads robots.txt by RFC 9309. It does no I/O, and gives out no
// text from the file: only a yes or no for a path, and a delay.
package robots

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/plainview/internal/base/limit"
)

// Path is where a site keeps the file.
const Path = "/robots.txt"

// Rules is what a file asks of one crawler. The zero value allows everything.
type Rules struct {
	// Delay is the Crawl-delay, an extension that many sites use, or zero.
	Delay time.Duration
	rules []rule // in order of precedence
}

type rule struct {
	pattern
	allow bool
}

// Parse returns the rules for the crawler that sends userAgent. Like every
// crawler it skips lines that make no sense, and what lies past
// [limit.RobotsBytes]. Its only error is a *limit.Error.
func Parse(file []byte, userAgent string) (*Rules, error) {
	product := productToken(userAgent)
	var ours, anyone Rules
	var named, forUs, forAnyone, inRules bool
	for line := range strings.FieldsFuncSeq(wholeLines(file), isLineEnd) {
		switch key, value := record(line); key {
		case "user-agent":
			if inRules {
				forUs, forAnyone, inRules = false, false, false
			}
			forAnyone = forAnyone || strings.HasPrefix(value+" ", "* ")
			forUs = forUs || product != "" && strings.EqualFold(productToken(value), product)
			named = named || forUs
		case "allow", "disallow", "crawl-delay":
			// Other records must not end a group's list of agents (section 2.2.4).
			inRules = inRules || key != "crawl-delay"
			if forUs {
				ours.add(key, value)
			} else if forAnyone {
				anyone.add(key, value)
			}
		}
	}
	if named {
		return ours.finish()
	}
	return anyone.finish()
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// wholeLines drops a line that the limit cut, since half an Allow allows more.
func wholeLines(file []byte) string {
	text := string(file[:min(len(file), limit.RobotsBytes+1)])
	if len(text) > limit.RobotsBytes {
		text = text[:strings.LastIndexFunc(text, isLineEnd)+1]
	}
	return strings.TrimPrefix(text, "\ufeff")
}

func record(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, found := strings.Cut(line, ":")
	if !found {
		return "", ""
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t")
}

// productToken returns the name that s starts with, as in "name/1.0" (section 2.2.1).
func productToken(s string) string {
	end := strings.IndexFunc(s+" ", func(r rune) bool {
		return r != '-' && r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	return s[:end]
}

func (r *Rules) add(key, value string) {
	if key != "crawl-delay" {
		if value != "" {
			r.rules = append(r.rules, rule{compile(value), key == "allow"})
		}
	} else if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		r.Delay = max(r.Delay, time.Duration(min(seconds, (24*time.Hour).Seconds())*float64(time.Second)))
	}
}

// finish puts the longest pattern first, and Allow first among equals (section 2.2.2).
func (r *Rules) finish() (*Rules, error) {
	wildcards := 0
	for _, rule := range r.rules {
		if rule.searches() {
			wildcards++
		}
	}
	if wildcards > limit.RobotsWildcards {
		return nil, limit.Exceeded("wildcard rules in robots.txt", limit.RobotsWildcards)
	}
	slices.SortFunc(r.rules, func(a, b rule) int { return cmp.Compare(b.rank(), a.rank()) })
	return r, nil
}

func (r rule) rank() int {
	if r.allow {
		return 2*r.length + 1
	}
	return 2 * r.length
}

// Allows reports whether a path, with its query, may be crawled.
func (r *Rules) Allows(path string) bool {
	if path = normalize(path); path == Path {
		return true
	}
	for _, rule := range r.rules {
		if rule.matches(path) {
			return rule.allow
		}
	}
	return true
}
