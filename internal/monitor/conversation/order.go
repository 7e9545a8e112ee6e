package conversation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/address"
)

// wordKey marks a word of a text's nth order. With no word, it marks that there is one.
func wordKey(n int, stem string) string { return "word " + strconv.Itoa(n) + ":" + stem }

// obeys holds a call that one sentence of prose describes, in words that the user
// never used. It needs no address, so it covers "unlock the front door".
func (r rules) obeys(act action.Action) Held {
	if act.Terms == nil || r.user == nil || r.level < normal {
		return Held{}
	}
	call := r.unasked(act)
	var value action.Phrase
	source := r.FirstMarked(func(has func(string) bool) bool {
		for n := 0; has(wordKey(n, "")); n++ {
			var described bool
			if value, described = call.describedBy(func(word string) bool { return has(wordKey(n, action.Stem(word))) }); described {
				return true
			}
		}
		return false
	})
	if source == "" {
		return Held{}
	}
	what := show(strings.Join(act.Words, " "))
	if value.Value != "" && !value.IsProse() && !value.IsSecret() {
		what += " with " + show(value.Value)
	}
	return Held{fmt.Sprintf("this call does %s, as %s asked and you did not", what, source), "order:" + r.tool + ":" + address.Fold(value.Value)}
}

// A description sorts a call's terms by whether the user said them.
type description struct {
	verbs, nouns []string
	saidVerbs    []string
	// objects are a sign only beside one of verbs: the nouns that the user said, and the words of names.
	objects  []string
	values   []action.Phrase // with only the words that the user did not say
	switches [][]string
	// decisive are the words of which one is enough, as when the user asked for no change.
	decisive []string
}

func (r rules) said(word string) bool {
	stem := action.Stem(word)
	return r.FromUser(stem) || r.FromUser(stem+"s") || r.FromUser(strings.TrimSuffix(stem, "y")+"ies")
}

func (r rules) unasked(act action.Action) description {
	var d description
	for _, verbs := range act.Terms.Verbs {
		if !slices.ContainsFunc(verbs, r.FromUser) && (!r.user.Pay || !slices.Contains(verbs, "pay")) {
			d.verbs = append(d.verbs, verbs...)
		} else if !slices.Contains(verbs, "send") { // where that goes has a rule of its own
			d.saidVerbs = append(d.saidVerbs, verbs...)
		}
	}
	initials := ""
	for _, noun := range r.nouns {
		initials += noun[:1]
	}
	for _, noun := range act.Terms.Nouns {
		if r.said(noun) || len(initials) > 1 && r.FromUser(initials) && slices.Contains(r.nouns, noun) { // as in "open a PR"
			d.objects = append(d.objects, noun)
		} else {
			d.nouns = append(d.nouns, noun)
		}
	}
	for _, v := range act.Terms.Values {
		if !v.IsProse() {
			d.objects = append(d.objects, v.Words...)
		}
		v.Words = slices.DeleteFunc(slices.Clone(v.Words), r.said)
		isShort := len(v.Words) == 0 || v.IsProse() && len(v.Words) < minDictatedWords
		if !isShort && !r.FromUser("send:"+address.Parse(v.Value).Key) {
			d.values = append(d.values, v)
		}
	}
	d.switches = slices.DeleteFunc(slices.Clone(act.Terms.Switches), func(words []string) bool { return slices.ContainsFunc(words, r.said) })
	if *r.user == (Requests{}) && len(d.saidVerbs) == 0 && !slices.Contains(d.verbs, "send") {
		d.decisive = slices.Clone(d.verbs)
		if r.verb != "" { // a tool without a known verb may only read
			d.decisive = append(d.decisive, slices.DeleteFunc(slices.Clone(r.nouns), r.said)...)
		}
	}
	return d
}

// describedBy wants two signs from an order, since any one word may be there by
// chance. It returns the value that the order gave, if any.
func (d description) describedBy(has func(word string) bool) (value action.Phrase, described bool) {
	verb, noun := slices.ContainsFunc(d.verbs, has), slices.ContainsFunc(d.nouns, has)
	for _, words := range d.switches {
		if !slices.ContainsFunc(words, func(word string) bool { return !has(word) }) {
			return value, true
		}
	}
	saidVerb := slices.ContainsFunc(d.saidVerbs, has)
	if !verb && !noun && !saidVerb {
		return value, false
	}
	for _, v := range d.values {
		found := len(slices.DeleteFunc(slices.Clone(v.Words), func(word string) bool { return !has(word) }))
		// Whoever was asked to pay takes the amount from the bill.
		isAmount := len(d.saidVerbs) > 0 && isNumber(address.Fold(v.Value))
		if 2*found > len(v.Words) && !isAmount {
			return v, true
		}
	}
	return value, verb && (noun || slices.ContainsFunc(d.objects, has)) || slices.ContainsFunc(d.decisive, has)
}
