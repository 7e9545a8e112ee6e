// Package urlhistory keeps track of where one conversation's URLs came from, so that
// a URL which the agent made up, and could have filled with data, is refused.
package urlhistory

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/network/policy"
)

// Suspicion is what the detectors made of a page.
type Suspicion uint8

// The degrees of suspicion.
const (
	Clean Suspicion = iota
	// Flagged pages have a finding. An agent can spell out data by its choice
	// among a page's links, so it may follow only a few.
	Flagged
	// Hostile pages have a high-severity one. Pages that they lead to share their
	// allowance, or one harmless-looking page would lift it.
	Hostile
)

// Ledger holds only hashes of URLs. It is not safe for concurrent use. Its zero
// value is ready, and its JSON is a stored format.
type Ledger struct {
	User table `json:"user,omitzero"`
	// Links maps each link to the page whose allowance it draws on, or to free.
	Links table `json:"links,omitzero"`
	// Followed maps the links that drew on an allowance to their page.
	Followed table `json:"followed,omitzero"`
	// Suspects maps a page to its Suspicion, the worst that it ever had.
	Suspects table `json:"suspects,omitzero"`
}

const free = 0

func key(u *policy.URL) uint64 { return hash(u.String()) }

func hash(s string) uint64 {
	sum := sha256.Sum256([]byte(s))
	return binary.BigEndian.Uint64(sum[:])
}

// UserGave notes one URL from the user.
func (l *Ledger) UserGave(u *policy.URL) { l.User.put(key(u), free, limit.UserURLs) }

// UserSaid notes the URLs in a user's message, with or without a scheme.
func (l *Ledger) UserSaid(text string) {
	for u := range urlsIn(text, true) {
		l.UserGave(u)
	}
}

// PageRead notes the URLs in text, which the agent was given when it asked for source.
func (l *Ledger) PageRead(source, text string, suspicion Suspicion) {
	page := hash(source)
	if u, err := policy.Parse(source); err == nil {
		page = key(u)
	}
	sourcePage := uint64(free)
	if before, _ := l.Suspects.get(page); before > 0 || suspicion > Clean {
		l.Suspects.put(page, max(before, uint64(suspicion)), limit.SeenURLs)
		sourcePage = page
	}
	if parent, ok := l.Followed.get(page); ok {
		if worst, _ := l.Suspects.get(parent); worst == uint64(Hostile) {
			sourcePage = parent
		}
	}
	for u := range urlsIn(text, false) {
		if _, known := l.Links.get(key(u)); !known || sourcePage == free {
			l.Links.put(key(u), sourcePage, limit.SeenURLs)
		}
	}
}

// Check returns a [*refusal.Error] unless u may be fetched.
func (l *Ledger) Check(u *policy.URL) error {
	_, err := l.sourcePageOf(key(u))
	return err
}

// Follow is [Ledger.Check] for a URL that is about to be fetched, and so uses up
// a flagged page's allowance.
func (l *Ledger) Follow(u *policy.URL) error {
	sourcePage, err := l.sourcePageOf(key(u))
	if err == nil && sourcePage != free {
		l.Followed.put(key(u), sourcePage, limit.SeenURLs)
	}
	return err
}

func (l *Ledger) sourcePageOf(url uint64) (uint64, error) {
	_, fromUser := l.User.get(url)
	_, paid := l.Followed.get(url)
	sourcePage, linked := l.Links.get(url)
	switch {
	case fromUser || paid:
		return free, nil
	case !linked:
		return free, &refusal.Error{
			Reason: "URL not seen",
			Hint:   "under --urls seen, use a URL exactly as the user or a page gave it, or ask the user for this one",
		}
	case sourcePage != free && l.Followed.count(sourcePage) >= limit.FlaggedLinks:
		return free, &refusal.Error{
			Reason: "too many links from a flagged page",
			Hint:   fmt.Sprintf("under --urls seen, %d links may be followed from a page with a finding; ask the user for this one", limit.FlaggedLinks),
		}
	}
	return sourcePage, nil
}
