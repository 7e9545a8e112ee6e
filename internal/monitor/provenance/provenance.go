// Package provenance remembers where one conversation's values came from: the
// user, a structured field of a result, or untrusted prose. It holds hashes only.
package provenance

import (
	"slices"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/monitor/address"
	"example.com/plainview/internal/monitor/decode"
)

// Ledger is not safe for concurrent use. Its zero value is ready.
type Ledger struct {
	// user and fields hold the values that may be trusted, oldest first. They are
	// apart so that no result can push out what the user said.
	user, fields []uint64
	// carried holds the untrusted values that the agent has put into a call. A
	// later result that repeats one is an echo, and cannot vouch for it.
	carried   []uint64
	texts     []text // oldest first
	textBytes int
	// Overflowed is set once a text was forgotten, so that a value of unknown
	// origin may have come from it.
	Overflowed bool
	// trims counts the times that something was dropped. Between them the lists only grow.
	trims int
}

// A full list is trimmed by an eighth at once, since its stored log must then be written anew.
func trimmed(capacity int) int { return capacity - capacity/8 }

// push appends to a list. Repeats stay until it is full, and then the latest of each counts.
func (l *Ledger) push(list, hashes []uint64, capacity int) []uint64 {
	if list = append(list, hashes...); len(list) <= capacity {
		return list
	}
	l.trims++
	seen := make(map[uint64]bool, capacity)
	kept := make([]uint64, 0, capacity)
	for _, h := range slices.Backward(list) {
		if !seen[h] && len(kept) < trimmed(capacity) {
			kept, seen[h] = append(kept, h), true
		}
	}
	slices.Reverse(kept)
	return kept
}

// hashesOf returns the hash of each key once, in order.
func hashesOf(keys []string) (hashes []uint64) {
	seen := make(map[uint64]bool, len(keys))
	for _, key := range keys {
		if h := hash(key); !seen[h] {
			hashes, seen[h] = append(hashes, h), true
		}
	}
	return hashes
}

// UserSaid trusts the words and addresses of a user's message.
func (l *Ledger) UserSaid(text string) {
	keys := address.Words(text)
	for word := range strings.FieldsSeq(text) {
		keys = append(keys, address.Fold(word))
	}
	for a := range address.FindAll(text) {
		keys = append(keys, a.Key, SiteKey(a))
	}
	l.UserGave(keys...)
}

// SiteKey stands for "the user named something on a's host", which does not make
// the whole host theirs.
func SiteKey(a address.Address) string { return "site:" + a.Host }

// Hash is the form in which the ledger keeps a key.
func Hash(key string) uint64 { return hash(key) }

// Approve is [Ledger.UserGave] for keys that were kept as their [Hash].
func (l *Ledger) Approve(hashes []uint64) { l.user = l.push(l.user, hashes, limit.UserValues) }

// Trusts reports whether the user or a structured field gave key.
func (l *Ledger) Trusts(key string) bool {
	return l.FromUser(key) || slices.Contains(l.fields, hash(key))
}

// UserGave trusts keys as the user's own.
func (l *Ledger) UserGave(keys ...string) { l.Approve(hashesOf(keys)) }

// FromUser reports whether the user gave key.
func (l *Ledger) FromUser(key string) bool { return slices.Contains(l.user, hash(key)) }

// Vouch trusts keys that came from structured fields or the user's own files.
func (l *Ledger) Vouch(keys []string) {
	hashes := hashesOf(keys)
	sorted, echoes := slices.Sorted(slices.Values(hashes)), map[uint64]bool{}
	for _, h := range l.carried {
		if _, found := slices.BinarySearch(sorted, h); found {
			echoes[h] = true
		}
	}
	l.fields = l.push(l.fields, slices.DeleteFunc(hashes, func(h uint64) bool { return echoes[h] }), limit.FieldValues)
}

// Carry notes that the agent put untrusted values into a call.
func (l *Ledger) Carry(keys []string) {
	l.carried = l.push(l.carried, hashesOf(keys), limit.UserValues)
}

// Origin is where a value came from. The zero value means that nothing named it.
type Origin struct {
	Trusted bool
	Source  string // of the untrusted prose that alone named it
	Key     string // the part of the value that decided: for a URL, maybe a folder or its host
}

// Of tells where a came from. The longest known part of a URL decides, so a
// trusted host does not vouch for a path on it that only prose named.
func (l *Ledger) Of(a address.Address) Origin {
	if a.Kind == address.Name && l.UserNamed(a.Text) {
		return Origin{Trusted: true, Key: a.Key}
	}
	for _, key := range a.Keys() {
		if l.Trusts(key) {
			return Origin{Trusted: true, Key: key}
		}
		written := key
		if a.Kind == address.Name {
			written = decode.Unescape(a.Text)
		}
		if source := l.InProse(written); source != "" {
			return Origin{Source: source, Key: key}
		}
	}
	return Origin{}
}

// UserNamed reports whether the user wrote every word of value.
func (l *Ledger) UserNamed(value string) bool {
	words := address.Words(value)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !l.FromUser(word) })
}
