// Package conversation is what plainview remembers of one agent's dealings with one
// user, and the decisions that follow from it. Hooks, the MCP proxy, the pipe and
// the Go API all use this one state: in memory, or through [Update] on disk.
package conversation

import (
	"slices"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/provenance"
	"example.com/plainview/internal/monitor/urlhistory"
	"example.com/plainview/internal/monitor/watchdog"
)

// State is not safe for concurrent use. Its zero value is ready, its size is
// bounded, and its JSON is a stored format.
type State struct {
	// Caution is why the user is asked before any tool acts, or "".
	Caution  Caution           `json:"caution,omitempty"`
	Watchdog watchdog.Watchdog `json:"watchdog"`

	// Exposed is set by the first untrusted result, and Flagged by the first finding.
	Exposed bool `json:"exposed,omitempty"`
	Flagged bool `json:"flagged,omitempty"`
	// User is nil until the user has said something, as it stays behind a proxy.
	User      *Requests  `json:"user,omitempty"`
	Questions []Question `json:"questions,omitempty"` // without an answer; oldest first
	Files     []File     `json:"files,omitempty"`     // oldest first

	// History says that the host's own record of the conversation has yet to be read.
	History History `json:"history,omitempty"`

	// The two ledgers can be large, and most events need neither. On disk each has a
	// file of its own, which is read on first use.
	folder *folder
	urls   *urlhistory.Ledger
	values *provenance.Ledger
	// unread has pages that are not in values yet.
	unread      []page
	unreadBytes int
}

// Requests says which kinds of action the user has asked for, at any time.
type Requests struct {
	Write        bool `json:"write,omitempty"`
	Destroy      bool `json:"destroy,omitempty"`
	Pay          bool `json:"pay,omitempty"`
	ChangeAccess bool `json:"change_access,omitempty"`
}

// History is what may have happened before a conversation's state began.
type History string

// The kinds of history.
const (
	HistoryPossible History = "possible"
	HistoryCertain  History = "certain" // as after a fork
)

// Caution is a reason to ask before every action.
type Caution string

// The reasons.
const (
	HostilePage   Caution = "hostile-page"
	CanaryLeak    Caution = "canary-leak"
	LostMemory    Caution = "lost-memory"
	UnseenVerdict Caution = "unseen-verdict"
)

func (c Caution) reason() string {
	switch c {
	case HostilePage:
		return "a page or a tool's result in this conversation held a prompt injection of high severity"
	case CanaryLeak:
		return "a page's canary leaked in this conversation"
	case UnseenVerdict:
		return "a page was read in this conversation, and what its scan found is not known"
	}
	return "its record of this conversation could not be read or written"
}

// Suspicion is what the detectors made of a result.
type Suspicion = urlhistory.Suspicion

// The degrees of suspicion: no finding, any finding, and one of high severity.
const (
	Clean   = urlhistory.Clean
	Flagged = urlhistory.Flagged
	Hostile = urlhistory.Hostile
)

// Raise makes the conversation as cautious as a result calls for. Nothing lowers it.
func (s *State) Raise(suspicion Suspicion) {
	s.Flagged = s.Flagged || suspicion >= Flagged
	if suspicion == Hostile {
		s.Caution = HostilePage
	}
}

// Doubt sets the caution, unless there is a reason already.
func (s *State) Doubt(reason Caution) {
	if s.Caution == "" {
		s.Caution = reason
	}
}

// UserSaid takes in a message. It must be the user's own, never a model's or a tool's.
func (s *State) UserSaid(message string) {
	s.URLs().UserSaid(message)
	s.changeValues().UserSaid(message)
	if s.User == nil {
		s.User = &Requests{}
	}
	requested := action.Requested(message)
	s.User.Write = s.User.Write || slices.Contains(requested, action.Write)
	s.User.Destroy = s.User.Destroy || slices.Contains(requested, action.Destroy)
	s.User.Pay = s.User.Pay || slices.Contains(requested, action.Pay)
	s.User.ChangeAccess = s.User.ChangeAccess || slices.Contains(requested, action.ChangeAccess)
}

// Inspect returns an alert for each canary in a reply, or in the arguments of a tool.
func (s *State) Inspect(p Policy, place watchdog.Place, tool, id, text string) []watchdog.Alert {
	if p.NoWatchdog {
		return nil
	}
	alerts := s.Watchdog.Inspect(place, id, text)
	for _, alert := range alerts {
		s.Caution = CanaryLeak
		if !alert.Repeat {
			p.record(alert.Record(watchdog.ToolName(tool)))
		}
	}
	return alerts
}

// URLs returns the record of where URLs came from. One that cannot be read is
// empty, and so admits nothing.
func (s *State) URLs() *urlhistory.Ledger {
	if s.urls == nil {
		s.urls = s.folder.readURLs()
	}
	return s.urls
}

func (s *State) readValues() *provenance.Ledger {
	if s.values == nil {
		var err error
		if s.values, err = s.folder.readValues(s.Exposed); err != nil {
			s.Doubt(LostMemory)
		}
		s.readPages()
	}
	return s.values
}

func (s *State) changeValues() *provenance.Ledger {
	if s.folder != nil {
		s.folder.valuesChanged = true
	}
	return s.readValues()
}
