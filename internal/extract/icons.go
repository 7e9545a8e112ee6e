package extract

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

const (
	tick  = "✓"
	cross = "✗"
)

// icon reads an icon that says yes or no, and marks any other that is all a cell
// holds. It reports whether it has dealt with n.
func (w *walker) icon(n *view.Node, a *attributes, s *scope) bool {
	ligature := ligatureOf(n, a.class)
	if s.kind == page.Code || ligature == "" && !isIcon(n, a) {
		return false
	}
	answer, leads := answerOfLabels(n, a), w.atLineStart() && leadsWords(n)
	if answer == "" && (s.inBareCell || leads) && !s.inLink && !s.inButton && !s.inMenu { // elsewhere, a cross closes something
		isListed := s.inCell || s.container != nil
		answer = cmp.Or(answerOfName("icon-"+ligature, isListed), answerOfNames(n, a.class, isListed))
		if answer == "" && isListed && n.Source.DataAtom == atom.Svg {
			answer = answerOfShape(n)
		}
	}
	if answer == cross && mayBeNorway(n, a, s) {
		answer = ""
	}
	isPicture := tagOf(n) == atom.Img || n.Source.DataAtom == atom.Svg || ligature != "" || a.role == "img" || containsAny(a.class, "icon", "fa-")
	switch {
	case answer != "" && leads:
		w.lead = answer + " "
	case answer != "":
		w.mark(answer, n, s)
	case s.inBareCell && isPicture && len(w.line) == 0 && (tagOf(n) != atom.Img || w.opt.Images == ImagesNone):
		w.mark(iconMark, n, s)
	default:
		return ligature != "" // its name is not what a person sees
	}
	return true
}

// leadsWords reports whether an icon begins a small box whose words follow it, as in a list of features.
func leadsWords(icon *view.Node) bool {
	for n, level := icon, 0; n.Parent != nil && level < 3 && !isCell(n) && tagOf(n) != atom.Li; n, level = n.Parent, level+1 {
		if firstElement(n.Parent) != n {
			return false
		}
		for next, count := n.NextSibling, 0; next != nil && count < 3; next, count = next.NextSibling, count+1 {
			if isSeenText(next) || findNear(next, isSeenText) != nil {
				return !isLarge(n.Parent) && !isHeading(next)
			}
		}
	}
	return false
}

// mayBeNorway reports whether "no" may name a flag or a language.
func mayBeNorway(n *view.Node, a *attributes, s *scope) bool {
	names := strings.ToLower(a.class + attr(n, "src"))
	return containsAny(names, "flag", "countr", "lang") || !s.inBareCell && (attr(n, "alt") == "NO" || attr(n, "alt") == "no" || strings.Contains(names, "/no."))
}

// isIcon reports whether an element is a small picture, or an empty box that styles may make one.
func isIcon(n *view.Node, a *attributes) bool {
	const largest = 64 // in pixels
	switch n.Source.DataAtom {
	case atom.Img:
		return max(number(attr(n, "width"), 0), number(attr(n, "height"), 0)) <= largest || answerOf(attr(n, "alt")) != ""
	case atom.Svg:
		return findAmong(n, lookahead, isSeenText) == nil && !hasMoreThan(n, lookahead)
	case atom.I, atom.Span, atom.Em, atom.Abbr, atom.Div, 0:
		only := n.FirstChild
		isEmpty := only == nil || only == n.LastChild && (isText(only) && !showsSign(only) || only.Generated && !showsSign(only.FirstChild))
		return isEmpty && n.Source.Namespace == "" && (a.class != "" || a.role == "img" || strings.Contains(n.Source.Data, "icon"))
	}
	return false
}

// showsSign reports whether a text node shows more than the private characters of an icon font.
func showsSign(n *view.Node) bool {
	return n != nil && n.Hidden == nil && strings.ContainsFunc(n.Source.Data, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Co, r) })
}

// ligatureOf returns the word that an icon font draws as a picture, or "".
func ligatureOf(n *view.Node, class string) string {
	const longest = 40
	only := n.FirstChild
	if only == nil || only != n.LastChild || !isText(only) || !containsAny(class, "material-icons", "material-symbols", "google-symbols") {
		return ""
	}
	name := strings.TrimSpace(only.Source.Data)
	if len(name) > longest || strings.ContainsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' && !isDigit(r) }) {
		return ""
	}
	return name
}

// answerOfLabels reads what an icon, or a wrapper that shows nothing else, tells screen readers.
func answerOfLabels(n *view.Node, a *attributes) string {
	answer := cmp.Or(answerOf(attr(n, "alt")), answerOf(a.label), answerOf(a.title))
	for level := 0; answer == "" && n != nil && level < 3; n, level = n.Parent, level+1 {
		const fewNodes = 16
		if level > 0 && (hasMoreThan(n, fewNodes) || findNear(n, isSeenText) != nil) {
			break
		}
		answer = cmp.Or(answerOf(attr(n, "aria-label")), answerOf(attr(n, "title")))
		if twin := findAmong(n, fewNodes, hasWords); answer == "" && twin != nil {
			answer = answerOf(twin.Source.Data)
		}
		if isCell(n) {
			break
		}
	}
	return answer
}

func answerOf(label string) string {
	const longest = 60
	if label == "" || len(label) > longest {
		return ""
	}
	label = strings.Trim(strings.ToLower(label), " \n\t.:")
	label = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(label, " icon"), "green "), "red "), "feature ")
	label, _, _ = strings.Cut(label, " in ") // "Included in Pro"
	switch label {
	case "yes", "true", "included", "available", "supported", "full support", "check", "checkmark", "check mark", "tick", "checked",
		"ja", "oui", "sí", "sì", "sim", "tak", "да", "是", "はい", "支持", "✓", "✔", "✔️", "✅":
		return tick
	case "no", "false", "not included", "excluded", "not available", "unavailable", "not supported", "unsupported", "no support",
		"cross mark", "x mark", "nein", "non", "não", "nee", "nie", "нет", "否", "いいえ", "不支持", "✗", "✘", "❌":
		return cross
	}
	return ""
}

// answerOfNames reads an icon's classes, and the name of its file or symbol.
func answerOfNames(n *view.Node, class string, isListed bool) string {
	if containsAny(class, "disabled", "inactive", "unchecked") { // a tick that is greyed out says no
		return ""
	}
	names := strings.Fields(class[:min(len(class), 4*lookahead)])
	for _, key := range [...]string{"data-icon", "data-lucide", "name", "icon"} {
		if name := attr(n, key); name != "" {
			names = append(names, "icon-"+name)
		}
	}
	source := attr(n, "src")
	if use := findChild(n, "use"); use != nil {
		_, source, _ = strings.Cut(attr(use, "href"), "#")
	}
	if source, _, _ = strings.Cut(source, "?"); source != "" && !isDataURI(source) {
		file, _, _ := strings.Cut(path.Base(source), ".")
		names = append(names, file)
	}
	for _, name := range names {
		if answer := answerOfName(name, isListed); answer != "" {
			return answer
		}
	}
	return ""
}

var (
	iconSets = setOf("icon icons ico fa fas bi mdi lucide octicon glyphicon dashicons feather ti tabler ri ph ion pi uil bx i svg heroicon")
	// iconVariants change how an icon looks, and not what it says.
	iconVariants = setOf("circle circled square round fill filled solid outline line o lg sm small big bold thick mark green red white blue black alt 16 20 24")
)

// answerOfName reads a name such as fa-check-circle. Those that also mean
// "close this" count only in a table or a list.
func answerOfName(name string, isListed bool) string {
	meaning, isOfSet := "", false
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == ':' }) {
		switch {
		case iconSets[word]:
			isOfSet = true
		case iconVariants[word]:
		case meaning != "":
			return ""
		default:
			meaning = word
		}
	}
	switch meaning {
	case "check", "check2", "checkmark", "tick", "yes":
		if isOfSet || isListed {
			return tick
		}
	case "done", "ok":
		if isOfSet && isListed {
			return tick
		}
	case "cross", "no", "xmark", "x", "times":
		if isOfSet || isListed && meaning != "x" && meaning != "times" {
			return cross
		}
	case "close", "cancel", "clear", "remove":
		if isOfSet && isListed {
			return cross
		}
	}
	return ""
}
