package conversation

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/network/policy"
)

// Policy is the operator's part in a decision. Its zero value is the default.
type Policy struct {
	Hold Hold
	// TrustedTools are the names of tools whose results count as the user's own. A
	// * stands for any characters.
	TrustedTools []string

	// NoWatchdog leaves canaries unwatched.
	NoWatchdog bool

	OnlySeen bool // --urls seen
	Allowed  []policy.Pattern

	Secrets *leak.Checker // nil looks for none
	Log     *audit.Log
	// Report is told when the log cannot be written, which must not stop a decision.
	Report func(error)
}

// Hold says how much waits for the user once untrusted text has been read.
type Hold string

// The settings. Any other means [HoldNormal].
const (
	HoldOff    Hold = "off"
	HoldNarrow Hold = "narrow"
	HoldNormal Hold = "normal"
	HoldWide   Hold = "wide"
)

// Validate reports a setting that is misspelt.
func (p Policy) Validate() error {
	var errs []error
	if !slices.Contains([]Hold{"", HoldOff, HoldNarrow, HoldNormal, HoldWide}, p.Hold) {
		errs = append(errs, errors.New("hold must be one of off, narrow, normal, wide"))
	}
	for _, pattern := range p.TrustedTools {
		if _, err := path.Match(pattern, ""); err != nil {
			errs = append(errs, fmt.Errorf("trust-tool %q: %w", pattern, err))
		}
	}
	return errors.Join(errs...)
}

func (p Policy) trusts(tool string) bool {
	return slices.ContainsFunc(p.TrustedTools, func(pattern string) bool {
		whole, _ := path.Match(pattern, tool)
		short, _ := path.Match(pattern, action.ToolName(tool))
		return whole || short
	})
}

// MustClean reports whether a call's result is a stranger's text that has not
// been through the gate.
func (p Policy) MustClean(c action.Call) bool {
	return c.Role != action.Gate && !p.trusts(c.Tool) && action.Of(c).Result >= action.Service
}

func (p Policy) record(r audit.Record) {
	if err := p.Log.Write(r); err != nil && p.Report != nil {
		p.Report(err)
	}
}
