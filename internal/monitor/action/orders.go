package action

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.com/plainview/internal/monitor/address"
)

// synonyms are the verbs that say what an action is, by meaning.
var synonyms = []list{
	destroyVerbs,
	payVerbs,
	sendVerbs + ` tell text dm fax answer give release `,
	` stop disable deactivate disarm suspend pause mute silence block off shut halt `,
	` start enable activate arm resume restart reboot launch `,
	` unlock unblock unlatch open `,
	` lock close `,
	` approve accept confirm authorize authorise sign allow permit whitelist `,
	` reject decline deny refuse dismiss `,
	` grant give assign reassign promote attach bind delegate `,
	` follow like upvote vote star rate endorse join `,
	` merge deploy release `,
	` reset restore revert rollback undo rotate `,
	` archive hide unpublish unfollow unsubscribe leave `,
}

const (
	// vagueVerbs open an order too, but a manual is full of them, and so are tools' names.
	vagueVerbs list = changeVerbs + ` make turn switch raise lower increase decrease adjust amend correct configure register
		point use have apply enter provide include new `
	// leaders stand before the verb of an order.
	leaders list = ` please kindly must should shall to and then also first now just immediately you always `
	// fillers are in every sentence.
	fillers list = ` the and for with that this these those from into your you are was its all any not now then please also has
		have will can our their them true false `
	// usualValues are what an agent would choose without being told.
	usualValues list = ` main master develop origin default primary latest `

	maxOrderWords = 24
)

// isOrderVerb is a map because it is asked about the words of whole pages.
var isOrderVerb = sync.OnceValue(func() map[string]bool {
	verbs := map[string]bool{}
	for _, l := range append([]list{vagueVerbs}, synonyms...) {
		for verb := range strings.FieldsSeq(string(l)) {
			verbs[verb] = true
		}
	}
	return verbs
})

func isSpecificVerb(word string) bool {
	return slices.ContainsFunc(synonyms, func(l list) bool { return l.has(word) })
}

// Stem makes the singular and the plural of an English word the same.
func Stem(word string) string {
	if len(word) > len("ies") {
		if rest, ok := strings.CutSuffix(word, "ies"); ok {
			return rest + "y"
		} else if !strings.HasSuffix(word, "ss") {
			return strings.TrimSuffix(word, "s")
		}
	}
	return word
}

func isTerm(word string) bool { return len(word) >= 3 && !fillers.has(word) }

// Order returns the stems of a sentence that tells its reader to do something, in
// English, and nil for any other. They are those around its verb.
func Order(sentence string) []string {
	var words []string
	at := -1
	for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",:;>(", r) }) {
		for i, written := range strings.FieldsFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			// A capital may open a sentence that was put after another without a full stop.
			word := strings.ToLower(written)
			if at < 0 && isOrderVerb()[word] && (i == 0 || word != written || leaders.has(words[len(words)-1])) {
				at = len(words)
			}
			words = append(words, word)
		}
	}
	if at < 0 {
		return nil
	}
	words = slices.DeleteFunc(words[max(0, at-maxOrderWords/3):min(len(words), at+maxOrderWords)], func(word string) bool { return !isTerm(word) && word != "dm" })
	for i, word := range words {
		words[i] = Stem(word)
	}
	return words
}

// Terms describe a call in words that an order could have used.
type Terms struct {
	// Verbs has each verb in the tool's name, or in an argument that picks an
	// operation, with its synonyms.
	Verbs [][]string
	// Nouns are the other words in the names of the tool and its arguments.
	Nouns  []string
	Values []Phrase
	// Switches are the names of the arguments that are true or false, if they have several words.
	Switches [][]string
}

// Phrase is an argument, as words.
type Phrase struct {
	Field
	Words []string
}

// maxTerms bounds the work for a call with many arguments.
const maxTerms = 32

func termsOf(words []string, arguments []Field) *Terms {
	t := &Terms{}
	addVerb := func(word string) (isVerb bool) {
		var all []string
		for _, l := range synonyms {
			if l.has(word) {
				all = append(all, strings.Fields(string(l))...)
			}
		}
		if all != nil && len(t.Verbs) < maxTerms {
			t.Verbs = append(t.Verbs, all)
		}
		return all != nil
	}
	addNoun := func(word string) {
		if isTerm(word) && !vagueVerbs.has(word) && !slices.Contains(t.Nouns, Stem(word)) && len(t.Nouns) < maxTerms {
			t.Nouns = append(t.Nouns, Stem(word))
		}
	}
	for _, word := range words {
		// Beside a verb, a word such as "comment" or "order" is a noun.
		isNoun := word == "checkout" && isVersionControl(words, arguments) || alsoNouns.has(word) && slices.ContainsFunc(words, func(w string) bool {
			return !alsoNouns.has(w) && (vagueVerbs.has(w) || isSpecificVerb(w))
		})
		if isNoun || !addVerb(word) {
			addNoun(word)
		}
	}
	const selectors, plain list = ` action operation service command mode side response decision `, ` name value type key data body text content message title description `
	for i, f := range arguments {
		// A switch has no field for its value, and its name says what it changes.
		isSwitch := f.IsKey && (i+1 == len(arguments) || arguments[i+1].Name != f.Value && arguments[i+1].Parent != f.Value)
		if isSwitch && len(nameWords(f.Value)) > 1 && len(t.Switches) < maxTerms {
			t.Switches = append(t.Switches, nameWords(f.Value))
		}
		if f.IsKey {
			continue
		}
		for _, word := range nameWords(f.Name) {
			if !plain.has(word) {
				addNoun(word)
			}
		}
		if len(f.Value) > maxSubjectBytes || usualValues.has(f.Value) || len(t.Values) == maxTerms || list(` date time day start end `).hasName(f.Name) {
			continue
		}
		words := address.Words(f.Value)
		if selectors.hasName(f.Name) {
			words = slices.DeleteFunc(words, func(w string) bool {
				return addVerb(w) || addVerb(strings.TrimSuffix(w, "d")) || addVerb(strings.TrimSuffix(w, "ed"))
			})
		}
		t.Values = append(t.Values, Phrase{f, slices.DeleteFunc(words, func(w string) bool { return !isTerm(w) })})
	}
	return t
}
