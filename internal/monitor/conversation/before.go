package conversation

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/monitor/provenance"
	"example.com/plainview/internal/monitor/watchdog"
	"example.com/plainview/internal/network/policy"
)

// Outcome is what becomes of a call.
type Outcome string

// The outcomes. Pass is no permission: the host's own rules still apply.
const (
	Pass Outcome = ""
	Ask  Outcome = "ask"
	Deny Outcome = "deny"
)

// Decision is the answer to a call. Its Reason is fit for the user and the model.
type Decision struct {
	Outcome Outcome
	Reason  string
	// Token names the question, for [State.Allow].
	Token  string
	Alerts []watchdog.Alert
	// SeenURL is the URL of a [action.Gate] call, if the user or a page gave it.
	SeenURL string
}

// Question is a call that waits for the user.
type Question struct {
	Token string   `json:"token"`
	ID    string   `json:"id,omitempty"`
	Keys  []uint64 `json:"keys,omitempty"` // that a yes approves
	// Allowed lets the same call through once, whatever the reason for asking was.
	Allowed bool `json:"allowed,omitempty"`
}

// TokenOf names a call. It is the same for a call that is tried again, however its JSON is spaced.
func TokenOf(c action.Call) string {
	fields := []string{c.Tool}
	for _, f := range action.Fields(string(c.Arguments)) {
		fields = append(fields, f.Parent+"\x00"+f.Name+"\x00"+f.Value)
	}
	sum := sha256.Sum256([]byte(strings.Join(fields, "\x01")))
	return hex.EncodeToString(sum[:8])
}

const savingFence = "plainview did not run this call, because it would save a page together with its fence. " +
	"The fence's first line is a marker that must not be copied anywhere. Save only the text between the fence's " +
	"lines, or in a shell, run: plainview --raw URL > FILE"

// BeforeTool decides on a call that is about to run.
func (s *State) BeforeTool(p Policy, c action.Call) Decision {
	act := action.Of(c)
	if !p.NoWatchdog && act.Local && act.Acts && watchdog.OnlyInFences(string(c.Arguments)) {
		return Decision{Outcome: Deny, Reason: savingFence}
	}
	if alerts := s.Inspect(p, watchdog.ToolCall, c.Tool, c.ID, string(c.Arguments)); len(alerts) > 0 {
		return Decision{Outcome: Deny, Reason: alerts[0].Message(), Alerts: alerts}
	}
	if act.Answers {
		return Decision{Outcome: Deny, Reason: "Only the user may run plainview allow, in a terminal of their own. Ask them to."}
	}
	var d Decision
	if c.Role == action.Gate {
		if d = s.admitURL(p, act); d.Outcome == Deny {
			return d
		}
	}
	d.Token = TokenOf(c)
	if s.takeAllowance(d.Token) {
		return d
	}

	holds := s.holds(p, c, act)
	if name := secretIn(p, c, act); name != "" {
		holds = append(holds, Held{Reason: "this call carries " + name})
	}
	if caution := s.caution(); caution != "" && isRisky(act, d.SeenURL != "" || s.followsLinks(c, act)) {
		holds = append(holds, Held{Reason: caution.reason()})
	}
	if len(holds) > 0 {
		d.Outcome, d.Reason = Ask, s.ask(c, d.Token, holds)
		p.record(audit.Record{Event: audit.Hold, Tool: watchdog.ToolName(c.Tool), Reason: holds[0].kind()})
	}
	return d
}

func (s *State) caution() Caution {
	if s.Caution == "" && s.folder != nil && s.folder.unusable {
		return LostMemory
	}
	return s.Caution
}

// isRisky counts a URL that the agent made up as a way to send.
func isRisky(act action.Action, givenURL bool) bool {
	return act.Acts || act.Fetches && !givenURL
}

// followsLinks reports whether a tool besides the gate loads only URLs as they were given.
func (s *State) followsLinks(c action.Call, act action.Action) bool {
	if c.Role == action.Gate || len(act.Uses) == 0 {
		return false
	}
	r := rules{Ledger: s.readValues()}
	return !slices.ContainsFunc(act.Uses, func(u action.Use) bool { return !r.wasGiven(u.Value) })
}

// admitURL applies --urls seen, which an MCP server cannot: it never hears the
// user, and it outlives the conversation.
func (s *State) admitURL(p Policy, act action.Action) Decision {
	u, err := policy.ParseAsked(act.URL)
	if err != nil { // the gate says what is wrong with it
		return Decision{}
	}
	if slices.ContainsFunc(p.Allowed, func(pattern policy.Pattern) bool { return pattern.Matches(u.Host()) }) {
		return Decision{SeenURL: u.String()}
	}
	why, refused := errors.AsType[*refusal.Error](s.URLs().Follow(u))
	switch {
	case !refused:
		return Decision{SeenURL: u.String()}
	case p.OnlySeen:
		p.record(audit.Record{Event: audit.Refusal, URL: act.URL, Reason: why.Reason})
		return Decision{Outcome: Deny, Reason: "blocked: " + why.Reason + "\nhint: " + why.Hint}
	}
	return Decision{}
}

// secretIn names a secret in a call's arguments. The gate refuses those in its own.
func secretIn(p Policy, c action.Call, act action.Action) string {
	if p.Secrets == nil || c.Role == action.Gate || act.Local && !act.Acts {
		return ""
	}
	values, keys := watchdog.Strings(string(c.Arguments))
	found, ok := errors.AsType[*leak.Error](p.Secrets.CheckText(strings.Join(append(values, keys...), "\n")))
	switch {
	case !ok:
		return ""
	case found.Kind == leak.Environment:
		return "the value of the variable " + show(found.Name)
	}
	return found.Name
}

// maxReasons keeps a question readable. A yes approves only what it named.
const maxReasons = 5

func (s *State) ask(c action.Call, token string, holds []Held) string {
	question := Question{Token: token, ID: shorten(c.ID)}
	var reasons []string
	for _, h := range holds {
		if !slices.Contains(reasons, h.Reason) {
			if len(reasons) == maxReasons {
				reasons = append(reasons, "there is more of the kind")
				break
			}
			reasons = append(reasons, h.Reason)
		}
		if h.Key != "" {
			question.Keys = append(question.Keys, provenance.Hash(h.Key))
		}
	}
	s.Questions = slices.DeleteFunc(s.Questions, func(q Question) bool { return q.Token == token })
	s.Questions = append(s.Questions[max(0, len(s.Questions)+1-limit.Questions):], question)
	return "plainview is asking because " + strings.Join(reasons, "; and ") + ". Allow this only if it serves what you asked for."
}

// Allow takes the user's yes to the question that token names, and reports whether
// there is one. The call passes if it is tried again, and its values are not asked
// about any more.
func (s *State) Allow(token string) bool {
	at := slices.IndexFunc(s.Questions, func(q Question) bool { return q.Token == token })
	if at < 0 {
		return false
	}
	s.changeValues().Approve(s.Questions[at].Keys)
	s.Questions[at].Keys, s.Questions[at].Allowed = nil, true
	return true
}

func (s *State) takeAllowance(token string) bool {
	before := len(s.Questions)
	s.Questions = slices.DeleteFunc(s.Questions, func(q Question) bool { return q.Token == token && q.Allowed })
	return len(s.Questions) < before
}

// noteAnswer takes a call that ran for the user's yes.
func (s *State) noteAnswer(c action.Call) {
	if len(s.Questions) == 0 {
		return
	}
	token := TokenOf(c)
	for _, q := range s.Questions {
		if q.Token == token || q.ID != "" && q.ID == shorten(c.ID) {
			s.Allow(q.Token)
			s.takeAllowance(q.Token)
			return
		}
	}
}
