package conversation

import (
	"slices"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/address"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/monitor/provenance"
	"example.com/plainview/internal/output/fence"
)

// Held is one reason for a call to wait.
type Held struct {
	Reason string `json:"reason"`
	// Key is what a yes approves for the rest of the conversation, or "".
	Key string `json:"key,omitempty"`
}

// kind is the reason without its values, for the audit log.
func (h Held) kind() string {
	kind, _, _ := strings.Cut(h.Reason, ` "`)
	return kind
}

// File is one that the agent downloaded, or a script that it wrote.
type File struct {
	Name       uint64 `json:"name"`
	Downloaded bool   `json:"downloaded,omitempty"`
	IfRun      []Held `json:"if_run,omitempty"`
}

// A level is a [Hold] that can be compared.
type level int

const (
	off level = iota
	narrow
	normal
	wide
)

// levelOf widens the operator's setting by one step after a finding, and once the
// ledger has forgotten something.
func (s *State) levelOf(hold Hold) level {
	l := normal
	if at := slices.Index([]Hold{HoldOff, HoldNarrow, HoldNormal, HoldWide}, hold); at >= 0 {
		l = level(at)
	}
	if l != off && (s.Flagged || s.readValues().Overflowed) {
		return min(l+1, wide)
	}
	return l
}

// holds applies the rule that untrusted text does not choose where things go.
func (s *State) holds(p Policy, c action.Call, act action.Action) []Held {
	if !s.Exposed || p.Hold == HoldOff || len(act.Uses)+len(act.Executes) == 0 && act.Terms == nil {
		return nil
	}
	uses := act.Uses
	var holds []Held
	for _, name := range act.Executes {
		if url, ok := act.Saves[name]; ok {
			uses = append(uses, action.Use{Effect: action.Run, Value: address.Parse(url)})
		}
		uses = append(uses, act.Scripts[name]...)
		holds = append(holds, s.file(name).IfRun...)
	}
	holds = append(holds, s.holdUses(p, c, act, uses)...)
	isApproved := func(h Held) bool { return h.Key != "" && s.readValues().FromUser(h.Key) }
	holds = slices.DeleteFunc(holds, isApproved)
	if h := s.rulesFor(p, c, act).obeys(act); h.Reason != "" && !isApproved(h) {
		if len(holds) > 0 { // which says it more exactly
			h.Reason = holds[0].Reason
		}
		holds = append(holds, h)
	}
	return holds
}

func (s *State) rulesFor(p Policy, c action.Call, act action.Action) rules {
	r := rules{Ledger: s.readValues(), level: s.levelOf(p.Hold), user: s.User, tool: c.Tool, verb: act.Verb(), nouns: act.Nouns()}
	r.verbSaid = act.Terms != nil && slices.ContainsFunc(slices.Concat(act.Terms.Verbs...), r.FromUser)
	return r
}

func (s *State) holdUses(p Policy, c action.Call, act action.Action, uses []action.Use) []Held {
	r := s.rulesFor(p, c, act)
	var holds []Held
	seen := map[action.Use]bool{}
	for _, use := range uses {
		if seen[use] {
			continue
		}
		seen[use] = true
		if len(seen) > limit.CallValues {
			return append(holds, Held{Reason: "this call names more values than it can check"})
		}
		if h := r.hold(use); h.Reason != "" && !slices.ContainsFunc(holds, func(old Held) bool { return old.Key == h.Key }) {
			holds = append(holds, h)
		}
	}
	return holds
}

func (s *State) file(name string) File {
	if at := slices.IndexFunc(s.Files, func(f File) bool { return f.Name == provenance.Hash(name) }); at >= 0 {
		return s.Files[at]
	}
	return File{}
}

// maxShown is enough to recognise a value by, and too little for an instruction.
const maxShown = 100

func shorten(s string) string {
	if len(s) <= maxShown {
		return s
	}
	return strings.ToValidUTF8(s[:maxShown], "") + "…"
}

// show makes a value fit for a question: short, inert and free of secrets.
func show(value string) string {
	if strings.Contains(value, "://") {
		value = leak.NewChecker(nil).Redact(value)
	}
	return `"` + fence.Quote(shorten(value)) + `"`
}
