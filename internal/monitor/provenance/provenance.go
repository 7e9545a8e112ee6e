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

// Ledger is not safe for concurrent use. Its zero value is ready, and its gob
// encoding is a stored format.
type Ledger struct {
	// User and Fields hold the values that may be trusted, oldest first. They are
	// apart so that no result can push out what the user said.
	User, Fields []uint64
	// Carried holds the untrusted values that the agent has put into a call. A
	// later result that repeats one is an echo, and cannot vouch for it.
	Carried []uint64
	Texts   []Text // oldest first
	// Overflowed is set once a text was forgotten, so that a value of unknown
	// origin may have come from it.
	Overflowed bool
}

// Text is what is kept of the prose of one result.
type Text struct {
	Source string // a description that is safe to show
	Filter []byte
}

func push(list []uint64, keys []string, capacity int) []uint64 {
	if len(keys) == 0 {
		return list
	}
	have := make(map[uint64]bool, len(keys))
	for _, key := range keys {
		have[hash(key)] = true
	}
	list = slices.DeleteFunc(list, func(h uint64) bool { return have[h] })
	for _, key := range keys {
		if h := hash(key); have[h] {
			list, have[h] = append(list, h), false
		}
	}
	return list[max(0, len(list)-capacity):]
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
func (l *Ledger) Approve(hashes []uint64) {
	l.User = append(l.User, hashes...)
	l.User = l.User[max(0, len(l.User)-limit.UserValues):]
}

// Trusts reports whether the user or a structured field gave key.
func (l *Ledger) Trusts(key string) bool {
	return l.FromUser(key) || slices.Contains(l.Fields, hash(key))
}

// UserGave trusts keys as the user's own.
func (l *Ledger) UserGave(keys ...string) { l.User = push(l.User, keys, limit.UserValues) }

// FromUser reports whether the user gave key.
func (l *Ledger) FromUser(key string) bool { return slices.Contains(l.User, hash(key)) }

// Vouch trusts keys that came from structured fields or the user's own files.
func (l *Ledger) Vouch(keys []string) {
	carried := make(map[uint64]bool, len(l.Carried))
	for _, h := range l.Carried {
		carried[h] = true
	}
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return carried[hash(key)] })
	l.Fields = push(l.Fields, keys, limit.FieldValues)
}

// Carry notes that the agent put untrusted values into a call.
func (l *Ledger) Carry(keys []string) { l.Carried = push(l.Carried, keys, limit.UserValues) }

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
	l.Texts = append(l.Texts, Text{Source: source, Filter: f})
	l.forgetOldest()
}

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
	size := 0
	for i, text := range slices.Backward(l.Texts) {
		size += len(text.Filter) + len(text.Source)
		if size > limit.ProseBytes {
			l.Texts, l.Overflowed = slices.Delete(l.Texts, 0, i+1), true
			return
		}
	}
}

// Marked returns the source of the first text that has mark, or "".
func (l *Ledger) Marked(mark string) string {
	return l.first(func(f filter) bool { return f.hasKey(mark) })
}

// FirstMarked returns the source of the first text whose marks satisfy match, or "".
func (l *Ledger) FirstMarked(match func(has func(mark string) bool) bool) string {
	return l.first(func(f filter) bool { return match(f.hasKey) })
}

func (l *Ledger) first(matches func(filter) bool) string {
	for _, text := range l.Texts {
		if matches(text.Filter) {
			return text.Source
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
	return func(f filter) bool {
		return folded != "" && slices.ContainsFunc(spellings, func(s string) bool {
			return (len(s) >= minRunBytes || anywhere) && f.hasRun(s) || len(s) < minRunBytes && f.hasKey(s)
		})
	}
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
