package plainview

import (
	"cmp"
	"context"
	"strings"

	"example.com/plainview/internal/monitor/conversation"
	"example.com/plainview/internal/monitor/urlhistory"
	"example.com/plainview/internal/network/policy"
)

// URLs says which URLs an agent may ask for.
type URLs string

// The choices of URLs.
const (
	URLsAny URLs = "any"
	// URLsSeen admits only URLs from the user, from pages that the conversation
	// has read, or on allowed hosts, and only a few links of a page with a finding.
	URLsSeen URLs = "seen"
)

// Conversation is what a [Gate] remembers of one agent's dealings with one user:
// the canaries that it was given, what the detectors found, and where URLs and
// other values came from. Its memory is bounded, it needs no closing, and it is
// safe for concurrent use.
type Conversation struct {
	gate *Gate // whose conversation is this one
	// watchdog holds the state, of which it shows the part about canaries.
	watchdog *Watchdog
}

func (c *Conversation) use(change func(*conversation.State)) { c.watchdog.use(change) }

// Conversation returns the conversation in which the gate's own methods take part.
func (g *Gate) Conversation() *Conversation { return g.conversation }

// NewConversation returns a conversation that shares the gate's policy,
// connections and caches, and knows nothing of any other.
func (g *Gate) NewConversation() *Conversation {
	view := *g
	view.startConversation()
	return view.conversation
}

// Join returns c as it goes on under this gate's Config. The two share their
// memory, and alerts go to the audit log of the gate that began c.
func (g *Gate) Join(c *Conversation) *Conversation {
	view := *g
	view.conversation = &Conversation{gate: &view, watchdog: c.watchdog}
	return view.conversation
}

func (g *Gate) startConversation() {
	g.conversation = &Conversation{gate: g, watchdog: &Watchdog{log: g.log}}
}

// Fetch is [Gate.Fetch] in this conversation.
func (c *Conversation) Fetch(ctx context.Context, url string) (*Result, error) {
	return c.gate.Fetch(ctx, url)
}

// Read is [Gate.Read] in this conversation.
func (c *Conversation) Read(ctx context.Context, url string, query Query) (*Result, error) {
	return c.gate.Read(ctx, url, query)
}

// Clean is [Gate.Clean] in this conversation.
func (c *Conversation) Clean(ctx context.Context, content []byte, source Source) (*Result, error) {
	return c.gate.Clean(ctx, content, source)
}

// Check is [Gate.Check] in this conversation.
func (c *Conversation) Check(ctx context.Context, url string) error { return c.gate.Check(ctx, url) }

// Watchdog returns the watchdog that has learnt this conversation's canaries.
// Its alerts go to the audit log.
func (c *Conversation) Watchdog() *Watchdog { return c.watchdog }

// UserSaid notes a message, so that [URLsSeen] admits its URLs and
// [Conversation.BeforeTool] trusts its values. Give it only what the user wrote,
// never what a model or a tool did.
func (c *Conversation) UserSaid(message string) {
	c.use(func(s *conversation.State) { s.UserSaid(message) })
}

// UserGave is [Conversation.UserSaid] for URLs that stand alone.
func (c *Conversation) UserGave(urls ...string) {
	for _, url := range urls {
		if u, err := policy.Parse(url); err == nil { // otherwise its fetch says why
			c.use(func(s *conversation.State) { s.URLs().UserGave(u) })
		}
	}
}

// admit parses a URL that a caller is about to fetch, and makes the checks that
// must come before any look-up.
func (g *Gate) admit(url string) (*policy.URL, error) { return g.vet(url, (*urlhistory.Ledger).Follow) }

// wouldAdmit is admit without using up a flagged page's allowance of links.
func (g *Gate) wouldAdmit(url string) (*policy.URL, error) {
	return g.vet(url, (*urlhistory.Ledger).Check)
}

func (g *Gate) vet(url string, consult func(*urlhistory.Ledger, *policy.URL) error) (*policy.URL, error) {
	if err := g.secrets.Check(url); err != nil {
		return nil, err
	}
	u, err := policy.ParseAsked(url)
	if err != nil || g.config.URLs != URLsSeen || g.policy.AllowsHost(u.Host()) {
		return u, err
	}
	// Policy's own refusal says more, and asking the user would not lift it.
	if err := g.policy.CheckURL(policy.Request{URL: u}); err != nil {
		return nil, err
	}
	g.conversation.use(func(s *conversation.State) { err = consult(s.URLs(), u) })
	if err != nil && (g.config.Vouch == nil || !g.config.Vouch(u.String())) {
		return nil, err
	}
	return u, nil
}

// remember notes what the agent was given, or what was found on a page that it was refused.
func (c *Conversation) remember(r *Result) {
	var severities []string
	for _, f := range r.Findings {
		severities = append(severities, string(f.Severity))
	}
	suspicion := conversation.SuspicionOf(severities, "")
	c.use(func(s *conversation.State) {
		s.Watchdog.Learn(r.Canary(), r.envelope.Source)
		s.PageRead(r.envelope.Source, r.body, suspicion)
		if c.gate.config.URLs == URLsSeen {
			s.URLs().PageRead(cmp.Or(r.link, r.envelope.Source), r.body+"\n"+strings.Join(r.links, "\n"), suspicion)
		}
	})
}
