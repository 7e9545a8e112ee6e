// Package provenance remembers where one conversation's values came from: the
// user, a structured field of a result, or untrusted prose. It holds hashes only.
package provenance

import (
	"slices"
	"strings"
	"unicode/utf8"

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

// text is what is kept of the prose of one result.
type text struct {
	source string // a description that is safe to show
	filter filter
}

func (t text) size() int { return len(t.source) + len(t.filter) }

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

// maxTextBytes keeps one text from pushing out all the others, and from taking so
// long that a host gives up on its hook.
const maxTextBytes = limit.ProseBytes / 8

// AddProse remembers untrusted text in all its readings, with the further keys that
// marksOf finds in it, for [Ledger.Marked].
func (l *Ledger) AddProse(source, prose string, marksOf func(string) []string) {
	if len(prose) > maxTextBytes {
		prose, l.Overflowed = prose[:maxTextBytes], true
	}
	readings := append([]string{decode.Unescape(prose)}, slices.Collect(decode.Decoded(prose))...)
	keys, runBytes := map[string]bool{}, 0
	for _, mark := range marksOf(prose) {
		keys[mark] = true
	}
	for i, reading := range readings {
		addShortValues(keys, reading)
		readings[i] = address.Fold(reading)
		runBytes += len(readings[i])
	}
	if runBytes == 0 {
		return
	}
	f := newFilter(runBytes, len(keys))
	for key := range keys {
		f.addKey(key)
	}
	for _, run := range readings {
		f.addRun(run)
	}
	l.addText(text{source, f})
	if l.textBytes > limit.ProseBytes {
		l.forgetOldest()
	}
}

func (l *Ledger) addText(t text) { l.texts, l.textBytes = append(l.texts, t), l.textBytes+t.size() }

// addShortValues keeps whole the words and addresses that are too short to have grams.
func addShortValues(keys map[string]bool, text string) {
	add := func(value string) {
		if len(value) < minRunBytes {
			keys[value] = true
		}
	}
	seen := map[string]bool{}
	for token := range strings.FieldsSeq(text) {
		if seen[token] {
			continue
		}
		seen[token] = true
		words := address.Words(token)
		for _, word := range words {
			add(word)
		}
		if len(words) > 1 {
			add(strings.Join(words, ""))
			for a := range address.Find(token) {
				add(address.Fold(a.Key))
				add(address.Fold(a.Host))
			}
		}
	}
}

func (l *Ledger) forgetOldest() {
	all := l.texts
	for len(all) > 1 && l.textBytes > trimmed(limit.ProseBytes) {
		l.textBytes, all = l.textBytes-all[0].size(), all[1:]
	}
	l.texts, l.Overflowed = nil, true
	l.trims++
	for _, t := range all { // a filter that was read from a log would keep all of that in memory
		l.texts = append(l.texts, text{t.source, slices.Clone(t.filter)})
	}
}

// Marked returns the source of the first text that has mark, or "".
func (l *Ledger) Marked(mark string) string {
	return l.first(keyProbe(mark).isIn)
}

// FirstMarked returns the source of the first text whose marks satisfy match, or "".
func (l *Ledger) FirstMarked(match func(has func(mark string) bool) bool) string {
	return l.first(func(f filter) bool { return match(f.hasKey) })
}

func (l *Ledger) first(matches func(filter) bool) string {
	for _, t := range l.texts {
		if matches(t.filter) {
			return t.source
		}
	}
	return ""
}

// InProse returns the source of the first text that holds value in any spelling, or "".
func (l *Ledger) InProse(value string) string { return l.first(holds(value)) }

// Together reports whether one text holds both values.
func (l *Ledger) Together(a, b string) bool {
	holdsA, holdsB := holds(a), holds(b)
	return l.first(func(f filter) bool { return holdsA(f) && holdsB(f) }) != ""
}

func holds(value string) func(filter) bool {
	folded := address.Fold(value)
	spellings := []string{folded}
	if len(folded) >= gramBytes { // shorter words turn into other words
		at := strings.ReplaceAll(value, "@", "at")
		spellings = append(decode.Turns(folded), address.Fold(at), address.Fold(strings.ReplaceAll(at, ".", "dot")))
	}
	// A short value counts only as a word, unless it has several parts, or is in a
	// script that puts no spaces between words.
	anywhere := len(address.Words(value)) > 1 || utf8.RuneCountInString(folded) <= len(folded)/3
	var probes []probe
	for _, s := range spellings {
		if len(s) >= minRunBytes || anywhere {
			probes = append(probes, runProbe(s))
		}
		if len(s) < minRunBytes && folded != "" {
			probes = append(probes, keyProbe(s))
		}
	}
	return func(f filter) bool { return slices.ContainsFunc(probes, func(p probe) bool { return p.isIn(f) }) }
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
