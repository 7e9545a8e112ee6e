package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/plainview/internal/base/configfile"
	"example.com/plainview/internal/network/policy"
)

// Filter selects records. Its zero value selects all.
type Filter struct {
	Events []Event
	Host   *policy.Pattern
	Rule   string
	Since  time.Time
}

func (f Filter) selects(r Record) bool {
	if f.Host != nil {
		u, err := policy.Parse("http://" + bracketed(r.Host))
		if err != nil || !f.Host.Matches(u.Host()) {
			return false
		}
	}
	return (len(f.Events) == 0 || slices.Contains(f.Events, r.Event)) && (f.Rule == "" || f.Rule == r.Rule) && !r.Time.Before(f.Since)
}

func bracketed(host string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}

// Read returns the selected records of the log at path and its predecessor,
// oldest first, and counts the lines that are not records. A record of a later
// version is an error.
func Read(path string, filter Filter) (records []Record, damaged int, err error) {
	older, olderErr := configfile.Read(predecessor(path))
	if olderErr != nil && !errors.Is(olderErr, fs.ErrNotExist) {
		return nil, 0, olderErr
	}
	newer, err := configfile.Read(path)
	// A crash in the middle of a rotation leaves only the predecessor.
	if err != nil && (olderErr != nil || !errors.Is(err, fs.ErrNotExist)) {
		return nil, 0, err
	}
	return parse(slices.Concat(older, []byte("\n"), newer), filter)
}

func parse(log []byte, filter Filter) (records []Record, damaged int, err error) {
	for line := range bytes.Lines(log) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var r Record
		switch err := json.Unmarshal(line, &r); {
		case r.Version > Version:
			return nil, 0, fmt.Errorf("the log has records of format %d, and this plainview reads format %d", r.Version, Version)
		case err != nil || r.Version < 1:
			damaged++
		case filter.selects(r):
			records = append(records, r)
		}
	}
	return records, damaged, nil
}

// Summary counts records. A finding counts once for each of its hits.
type Summary struct {
	Events map[Event]int            `json:"events"`
	Hosts  map[string]map[Event]int `json:"hosts"`
	Rules  map[string]int           `json:"rules"`
}

// Summarize counts records by event, by host and by rule.
func Summarize(records []Record) Summary {
	s := Summary{Events: map[Event]int{}, Hosts: map[string]map[Event]int{}, Rules: map[string]int{}}
	for _, r := range records {
		n := max(r.Count, 1)
		s.Events[r.Event] += n
		if r.Rule != "" {
			s.Rules[r.Rule] += n
		}
		if r.Host != "" {
			if s.Hosts[r.Host] == nil {
				s.Hosts[r.Host] = map[Event]int{}
			}
			s.Hosts[r.Host][r.Event] += n
		}
	}
	return s
}

// HostsByCount returns the hosts, busiest first.
func (s Summary) HostsByCount() []string {
	totals := map[string]int{}
	for host, events := range s.Hosts {
		for _, n := range events {
			totals[host] += n
		}
	}
	return byCount(totals)
}

// RulesByCount returns the rules, busiest first.
func (s Summary) RulesByCount() []string { return byCount(s.Rules) }

func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
