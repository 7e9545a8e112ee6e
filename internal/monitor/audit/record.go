// Package audit writes and reads the audit log: JSON Lines, with no page text
// and no secrets. docs/audit-log.md describes the format.
package audit

import "time"

// Version changes only when a field goes or changes its meaning.
const Version = 1

// Event is what a record is about.
type Event string

// The events.
const (
	Fetch   Event = "fetch"   // a page was delivered
	Clean   Event = "clean"   // content at hand was delivered
	Failure Event = "failure" // the network or the server failed
	Refusal Event = "refusal" // by policy, a verdict or a limit
	Leak    Event = "leak"    // a URL was refused for the secret in it
	Finding Event = "finding" // one rule's hits on one page
	Alert   Event = "alert"   // the watchdog saw a canary
	Hold    Event = "hold"    // a tool call was made to wait for the user
)

// Events lists every event.
var Events = []Event{Fetch, Clean, Failure, Refusal, Leak, Finding, Alert, Hold}

// Record is one line of the log.
type Record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Event   Event     `json:"event"`

	URL      string `json:"url,omitempty"`       // as it was asked for
	FinalURL string `json:"final_url,omitempty"` // if a redirect changed it
	File     string `json:"file,omitempty"`
	Host     string `json:"host,omitempty"` // of the final URL

	Status  int    `json:"status,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
	Removed int    `json:"removed,omitempty"`
	// Fingerprint stands for a canary, and ties an alert or a leak to its fetch.
	Fingerprint string `json:"fingerprint,omitempty"`

	Reason string `json:"reason,omitempty"`
	// Secret is the type of a leaked credential, or the name of a variable.
	Secret string `json:"secret,omitempty"`

	Rule     string `json:"rule,omitempty"`
	Severity string `json:"severity,omitempty"`
	Detector string `json:"detector,omitempty"`
	Count    int    `json:"count,omitempty"`
	// Where is visible or hidden for a finding, and reply or tool_call for an alert.
	Where string `json:"where,omitempty"`
	Tool  string `json:"tool,omitempty"`
}
