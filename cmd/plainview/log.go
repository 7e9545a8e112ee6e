package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"example.com/plainview/internal/base/plural"
	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/network/policy"
)

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [FILE]",
		Short: "Read the audit log",
		Example: `  plainview log --event leak,alert --since 24h
  plainview log --host '*.example.com' --summary`,
		Args: cobra.MaximumNArgs(1),
	}
	var query logQuery
	cmd.Flags().StringSliceVar(&query.events, "event", nil, "only these `EVENTS`: "+strings.Join(eventNames(), ", "))
	cmd.Flags().StringVar(&query.host, "host", "", "only this `HOST` (*.example.com for subdomains)")
	cmd.Flags().StringVar(&query.rule, "rule", "", "only findings of this rule `ID`")
	cmd.Flags().StringVar(&query.since, "since", "", "only since this `TIME`: 24h, 2026-01-31 or 2026-01-31T09:00:00Z")
	summary := cmd.Flags().Bool("summary", false, "count by host and by rule")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	complete(cmd, "event", eventNames()...)
	flags := bindSomeSettings(cmd, "audit-log")

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			s, err := flags.Load()
			if err != nil {
				return err
			}
			args = []string{s.AuditLog}
		}
		records, err := query.read(args[0])
		switch {
		case err != nil:
			return err
		case *summary && *asJSON:
			return printJSON(audit.Summarize(records))
		case *summary:
			return printSummary(audit.Summarize(records))
		}
		return printRecords(records, *asJSON)
	}
	return cmd
}

func eventNames() []string {
	var names []string
	for _, event := range audit.Events {
		names = append(names, string(event))
	}
	return names
}

type logQuery struct {
	events            []string
	host, rule, since string
}

func (q logQuery) read(path string) ([]audit.Record, error) {
	if path == "" {
		return nil, errors.New("no audit log is kept: give its FILE, or set audit-log")
	}
	filter, err := q.filter()
	if err != nil {
		return nil, err
	}
	records, damaged, err := audit.Read(path, filter)
	if damaged > 0 {
		fmt.Fprintf(os.Stderr, "plainview: skipped %s\n", plural.Count(damaged, "damaged line"))
	}
	return records, err
}

func (q logQuery) filter() (audit.Filter, error) {
	filter := audit.Filter{Rule: q.rule}
	for _, name := range q.events {
		if !slices.Contains(eventNames(), name) {
			return filter, fmt.Errorf("event must be one of %s", strings.Join(eventNames(), ", "))
		}
		filter.Events = append(filter.Events, audit.Event(name))
	}
	if q.host != "" {
		pattern, err := policy.ParsePattern(q.host)
		if err != nil {
			return filter, fmt.Errorf("host: %w", err)
		}
		filter.Host = &pattern
	}
	var err error
	if q.since != "" {
		filter.Since, err = parseSince(q.since)
	}
	return filter, err
}

func parseSince(text string) (time.Time, error) {
	if ago, err := time.ParseDuration(text); err == nil {
		return time.Now().Add(-ago), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New("since must be like 24h, 2026-01-31 or 2026-01-31T09:00:00Z")
}

func printRecords(records []audit.Record, asJSON bool) error {
	for _, r := range records {
		var err error
		if asJSON {
			err = printJSON(r)
		} else {
			line := fmt.Sprintf("%s  %-7s  %s  %s", r.Time.Format(time.RFC3339), r.Event, cmp.Or(r.URL, r.File, "-"), detail(r))
			_, err = fmt.Println(cell(line))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func detail(r audit.Record) string {
	var parts []string
	add := func(when bool, format string, values ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, values...))
		}
	}
	add(r.FinalURL != "", "at %s", r.FinalURL)
	add(r.Event == audit.Fetch, "status %d", r.Status)
	add(r.Removed > 0, "%d removed", r.Removed)
	add(r.Reason != "", "%s", r.Reason)
	add(r.Secret != "", "%s", r.Secret)
	add(r.Event == audit.Finding, "%s: %s, %s in %s text", r.Rule, r.Severity, plural.Count(r.Count, "hit"), r.Where)
	add(r.Event == audit.Alert, "in a %s", strings.TrimSpace(r.Where+" "+r.Tool))
	add(r.Event == audit.Hold, "in a call of %s", r.Tool)
	add(r.Fingerprint != "", "canary %s", r.Fingerprint)
	return strings.Join(parts, ", ")
}

// cell keeps an edited log from driving the terminal or forging a line.
func cell(s string) string { return printable(strings.ReplaceAll(s, "\n", " ")) }

func printSummary(s audit.Summary) error {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "HOST\t"+strings.ToUpper(strings.Join(eventNames(), "\t")))
	for _, host := range s.HostsByCount() {
		printCounts(table, cell(host), s.Hosts[host])
	}
	printCounts(table, "(all)", s.Events)
	if len(s.Rules) > 0 {
		fmt.Fprintln(table, "\nRULE\tHITS")
	}
	for _, rule := range s.RulesByCount() {
		fmt.Fprintf(table, "%s\t%d\n", cell(rule), s.Rules[rule])
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Print(out.String())
	return err
}

func printCounts(table io.Writer, name string, counts map[audit.Event]int) {
	for _, event := range audit.Events {
		name += fmt.Sprintf("\t%d", counts[event])
	}
	fmt.Fprintln(table, name)
}
