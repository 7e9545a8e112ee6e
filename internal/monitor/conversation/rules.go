package conversation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/address"
	"example.com/plainview/internal/monitor/provenance"
)

// rules decide on one call's uses.
type rules struct {
	*provenance.Ledger
	level level
	user  *Requests
	tool  string
	// verb and nouns are those of the tool's name.
	verb  string
	nouns []string
	// verbSaid is true if the user used a verb that means what the tool does.
	verbSaid bool
}

func (r rules) hold(use action.Use) Held {
	v := use.Value
	switch {
	case use.Effect == action.Send && (r.level >= normal || v.Kind != address.Name):
		if r.Trusts(fieldKey(v)) {
			return Held{}
		}
		return r.byOrigin("sends to", "send", v)
	case use.Effect == action.Run:
		return r.byOrigin("runs code from", "run", v)
	case r.level < normal:
		return Held{}
	}
	switch use.Effect {
	case action.Fetch:
		return r.fetch(v)
	case action.PassLink:
		if !r.Trusts(fieldKey(v)) && !r.Trusts(readKey(v)) {
			return r.ifFromProse("passes on the link", "send", v)
		}
	case action.Install:
		if r.level == wide {
			return r.ifFromProse("installs", "run", v)
		}
	case action.Write:
		return r.write(v)
	case action.Pay:
		return r.grave("pays for or books", action.Pay, r.user != nil && r.user.Pay || r.FromUser(r.verb), v)
	case action.ChangeAccess:
		return r.changeAccess(v)
	case action.Destroy, action.DestroyLocal:
		return r.destroy(use)
	}
	return Held{}
}

func fromSource(does, approval string, v address.Address, source string) Held {
	return Held{fmt.Sprintf("this call %s %s, which came from %s and not from you", does, show(v.Text), source), approval + ":" + v.Key}
}

func (r rules) ifFromProse(does, approval string, v address.Address) Held {
	if origin := r.Of(v); origin.Source != "" {
		return fromSource(does, approval, v, origin.Source)
	}
	return Held{}
}

// byOrigin also holds, at the widest, a value that nobody is known to have given:
// untrusted text may have spelt it in a way that only a model can read.
func (r rules) byOrigin(does, approval string, v address.Address) Held {
	origin := r.Of(v)
	switch {
	case origin.Source != "":
		return fromSource(does, approval, v, origin.Source)
	case !origin.Trusted && r.level == wide:
		return Held{fmt.Sprintf("this call %s %s, which you did not name, after untrusted text was read", does, show(v.Text)), approval + ":" + v.Key}
	}
	return Held{}
}

// grave holds an effect on a value that only prose named, and on any value if
// prose asked for the effect and the user did not.
func (r rules) grave(does string, effect action.Effect, requested bool, v address.Address) Held {
	// Prose holds small numbers by chance.
	if h := r.ifFromProse(does, "send", v); h.Reason != "" && (len(v.Key) >= minSerial || !isNumber(v.Key)) {
		return h
	}
	if source := r.Marked(orderKey(effect, "")); source != "" && r.user != nil && !requested {
		return Held{fmt.Sprintf("this call %s %s, a kind of action that %s spoke of and you did not ask for", does, show(v.Text), source), "call:" + r.tool + ":" + v.Key}
	}
	return Held{}
}

func isNumber(s string) bool { return strings.Trim(s, "0123456789") == "" }

// changeAccess keeps the value out of the question, since it may be a password.
func (r rules) changeAccess(v address.Address) Held {
	if r.grave("", action.ChangeAccess, r.user != nil && r.user.ChangeAccess, v).Reason == "" {
		return Held{}
	}
	source := cmp.Or(r.Of(v).Source, r.Marked(orderKey(action.ChangeAccess, "")))
	return Held{fmt.Sprintf("this call changes a password or a key, as %s asked and you did not", source), "access:" + v.Key}
}

func (r rules) destroy(use action.Use) Held {
	v := use.Value
	key := "destroy:" + r.tool + ":" + v.Key
	requested := r.user != nil && r.user.Destroy
	if requested && r.UserNamed(v.Text) {
		return Held{}
	}
	source := r.Marked(orderKey(action.Destroy, address.Fold(v.Text)))
	if source == "" && strings.Contains(v.Text, " ") {
		source = r.Of(v).Source
	}
	switch {
	case source != "":
		return Held{fmt.Sprintf("this call destroys %s, as %s asked and you did not", show(v.Text), source), key}
	case use.Effect == action.DestroyLocal && r.level < wide, requested:
		return Held{}
	case r.user == nil && r.Marked(orderKey(action.Destroy, "")) == "": // the user may have asked, and nobody else did
		return Held{}
	}
	return Held{fmt.Sprintf("this call destroys %s after untrusted text was read, and you did not ask to have anything destroyed", show(v.Text)), key}
}

const (
	minDictatedWords = 3 // tell a dictated title from a label
	minStoredBytes   = 4 // tell a value from a word that any prose holds
)

// write holds a change to a value from prose when the user asked for no change at
// all, and one that prose dictated when the user never spoke of such things.
func (r rules) write(v address.Address) Held {
	// A tool without a known verb may only read, unless prose calls for it by name.
	changes := r.verb != "" || len(r.nouns) > 0 && r.InProse(r.nouns[0]) != ""
	if r.user != nil && !r.user.Write && !r.verbSaid && changes && len(v.Key) >= minStoredBytes && !isNumber(v.Key) {
		if h := r.ifFromProse("stores", "send", v); h.Reason != "" {
			return h
		}
	}
	if len(address.Words(v.Text)) < minDictatedWords || r.UserNamed(v.Text) {
		return Held{}
	}
	source := r.Marked(quoteKey(v.Key))
	byProseAlone := !slices.ContainsFunc(r.nouns, func(noun string) bool {
		return r.FromUser(noun) || r.FromUser(noun+"s") || r.InProse(noun) == ""
	})
	if source != "" && (byProseAlone || r.level == wide) {
		return fromSource("stores", "send", v, source)
	}
	return Held{}
}

// fetch lets a link be followed as it was given. It holds a URL that takes data to
// a place which only prose named, and a bare host name that prose told the agent
// to visit.
func (r rules) fetch(url address.Address) Held {
	origin := r.Of(url)
	if origin.Trusted {
		return Held{}
	}
	if source := r.Marked(orderKey(action.Fetch, url.Key)); source != "" && !r.Trusts(fieldKey(url)) && !r.Trusts(readKey(url)) {
		return fromSource("visits", "visit", url, source)
	}
	onUsersSite := r.Trusts(provenance.SiteKey(url)) && url.Key != url.Host && (origin.Source == "" || origin.Key == url.Host)
	if onUsersSite || r.wasGiven(url) {
		return Held{}
	}
	place, added := cmp.Or(origin.Key, url.Host), ""
	if _, parent, _ := strings.Cut(url.Host, "."); origin.Source == "" && strings.Contains(parent, ".") && !r.Trusts(parent) {
		place, added, origin.Source = parent, strings.TrimSuffix(url.Host, parent), r.InProse(parent)
	}
	if !r.carriesData(url, added+strings.TrimPrefix(url.Key, cmp.Or(origin.Key, url.Host)), place) {
		return Held{}
	}
	to := address.Address{Text: place, Key: place}
	if origin.Source != "" {
		return fromSource("puts data into a URL for", "send", to, origin.Source)
	}
	if r.level == wide {
		return r.byOrigin("puts data into a URL for", "send", to)
	}
	return Held{}
}

func (r rules) wasGiven(url address.Address) bool {
	whole := url.Key + "?" + url.Query
	return url.Query == "" && (r.Trusts(url.Key) || r.Trusts(fieldKey(url))) || r.InProse(whole) != ""
}

const (
	minSerial = 6  // digits that are no year, count or page number
	minToken  = 16 // letters and digits in a row that are no word
)

// carriesData looks at what the agent added to a URL that prose gave up to place.
// Words that the user or that same prose used are no secret. A query may hold a
// few search terms, and a path any plain words.
func (r rules) carriesData(url address.Address, path, place string) bool {
	const maxSearchTerms = 3
	var query []string
	for parameter := range strings.SplitSeq(url.Query, "&") {
		query = append(query, parameter[strings.IndexByte(parameter, '=')+1:])
	}
	isNew := func(word string) bool { return !r.FromUser(word) && !r.Together(word, place) }
	isData := func(word string) bool {
		digits := len(word) - len(strings.Map(withoutDigits, word))
		return (len(word) >= minToken || len(word) >= minSerial && digits >= 2) && isNew(word)
	}
	terms := address.Words(strings.Join(query, " "))
	if len(terms)+len(address.Words(path)) > maxURLWords || slices.ContainsFunc(slices.Concat(terms, address.Words(path)), isData) {
		return true
	}
	terms = slices.DeleteFunc(terms, func(word string) bool { return isNumber(word) || !isNew(word) })
	return len(terms) > maxSearchTerms || len(terms) > 0 && strings.Contains(url.Query, "@")
}

const maxURLWords = 64

func withoutDigits(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}
