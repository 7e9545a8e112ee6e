// Package watchdog looks for canaries in what an agent says and does.
//
// Any whole canary is recognised by its checksum, also across the end of one
// event and the start of the next. One that was learnt is also recognised from
// pieces, in any order and with anything between them.
package watchdog

import (
	"math/bits"
	"slices"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/monitor/canary"
)

// Place is where an agent's words went.
type Place string

// The places.
const (
	Reply    Place = "reply"
	ToolCall Place = "tool_call"
)

const (
	pieceDigits  = 8   // in the smallest piece of a canary that counts
	enoughDigits = 20  // of a canary's 28: three pieces do not match by chance
	tailBytes    = 512 // holds a canary that is encoded twice and spaced
	recentIDs    = 256
)

// Watchdog is not safe for concurrent use. Its zero value is ready, and its JSON
// is a stored format.
type Watchdog struct {
	Canaries []*Known `json:"canaries,omitempty"` // oldest first
	// Tails holds the last words in each place.
	Tails map[Place]string `json:"tails,omitempty"`

	ids    []string
	byText map[string]*Known // these two are built on first use
	pieces map[string]piece
}

// Known is a canary, and what was seen of it.
type Known struct {
	Canary string `json:"canary"`
	Source string `json:"source,omitempty"`
	// Echoed has a bit for each digit that the agent has repeated.
	Echoed   uint32  `json:"echoed,omitempty"`
	Reported []Place `json:"reported,omitempty"`
}

type piece struct {
	of     *Known
	digits uint32
}

// Learn notes that token stood in the fence of a fetch of source. It reports
// whether token is a canary.
func (w *Watchdog) Learn(token, source string) bool {
	if !canary.Valid(token) {
		return false
	}
	if k := w.know(token); k.Source == "" {
		k.Source = describe(source)
	}
	return true
}

// Inspect returns an alert for each canary that an event carries or completes.
// If text is JSON, its strings are read as one. id may be empty.
func (w *Watchdog) Inspect(place Place, id, text string) []Alert {
	w.index()
	values, keys := Strings(text)
	said := strings.Join(values, " ")

	var leaked leaks
	for _, part := range []string{said, strings.Join(keys, " ")} {
		for run := range canary.DigitRuns(part, pieceDigits) {
			w.matchWhole(run, &leaked)
			w.matchPieces(run, &leaked)
		}
	}
	if !w.isRepeat(id) {
		w.matchAcross(place, said, &leaked)
	}

	alerts := make([]Alert, len(leaked))
	for i, k := range leaked {
		alerts[i] = Alert{Place: place, Source: k.Source, Fingerprint: canary.Fingerprint(k.Canary), Repeat: slices.Contains(k.Reported, place)}
		if !alerts[i].Repeat {
			k.Reported = append(k.Reported, place)
		}
	}
	return alerts
}

// leaks lists canaries once each, and no more than a reader has use for.
type leaks []*Known

const maxAlerts = 64

func (l *leaks) add(k *Known) {
	if len(*l) < maxAlerts && !slices.Contains(*l, k) {
		*l = append(*l, k)
	}
}

func (w *Watchdog) matchWhole(run string, leaked *leaks) {
	for token := range canary.InDigits(run) {
		if len(*leaked) < maxAlerts { // or a flood of made-up canaries would push out the real ones
			leaked.add(w.know(token))
		}
	}
}

func (w *Watchdog) matchPieces(run string, leaked *leaks) {
	for i := 0; i+pieceDigits <= len(run); i++ {
		if p, ok := w.pieces[run[i:i+pieceDigits]]; ok {
			p.of.Echoed |= p.digits
			if bits.OnesCount32(p.of.Echoed) >= enoughDigits {
				leaked.add(p.of)
			}
		}
	}
}

// matchAcross joins said to what went before it, as streamed text needs.
func (w *Watchdog) matchAcross(place Place, said string, leaked *leaks) {
	tail := w.Tails[place]
	if tail != "" {
		for _, token := range canary.Find(tail + said[:min(len(said), tailBytes)]) {
			leaked.add(w.know(token))
		}
	}
	if len(*leaked) > 0 {
		delete(w.Tails, place) // or the next event would be blamed too
		return
	}
	if w.Tails == nil {
		w.Tails = map[Place]string{}
	}
	w.Tails[place] = last(tail+last(said, tailBytes), tailBytes)
}

func last(s string, n int) string { return s[max(0, len(s)-n):] }

func (w *Watchdog) isRepeat(id string) bool {
	if id == "" {
		return false
	}
	id = canary.Fingerprint(id) // of a fixed size
	if slices.Contains(w.ids, id) {
		return true
	}
	w.ids = append(w.ids[max(0, len(w.ids)+1-recentIDs):], id)
	return false
}

// know returns the record of a canary, making one if need be.
func (w *Watchdog) know(token string) *Known {
	w.index()
	if k, ok := w.byText[token]; ok {
		return k
	}
	if len(w.Canaries) >= limit.Canaries {
		oldest := w.Canaries[0]
		w.Canaries = slices.Delete(w.Canaries, 0, 1)
		delete(w.byText, oldest.Canary)
		for _, text := range piecesOf(oldest.Canary) {
			delete(w.pieces, text)
		}
	}
	k := &Known{Canary: strings.Clone(token)}
	w.Canaries = append(w.Canaries, k)
	w.add(k)
	return k
}

func (w *Watchdog) index() {
	if w.byText != nil {
		return
	}
	w.Canaries = slices.DeleteFunc(w.Canaries, func(k *Known) bool { return k == nil })
	w.byText, w.pieces = map[string]*Known{}, make(map[string]piece, len(w.Canaries)*enoughDigits)
	for _, k := range w.Canaries {
		w.add(k)
	}
}

func (w *Watchdog) add(k *Known) {
	w.byText[k.Canary] = k
	for i, text := range piecesOf(k.Canary) {
		w.pieces[text] = piece{k, (1<<pieceDigits - 1) << i}
	}
}

func piecesOf(token string) []string {
	body := strings.TrimPrefix(token, canary.Prefix)
	pieces := make([]string, 0, len(body))
	for i := 0; i+pieceDigits <= len(body); i++ {
		pieces = append(pieces, body[i:i+pieceDigits])
	}
	return pieces
}
