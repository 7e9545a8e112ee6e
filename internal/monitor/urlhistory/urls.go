package urlhistory

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/network/policy"
)

// maxCandidates stops parsing once a text has more URLs than a ledger can hold.
const maxCandidates = 2 * limit.SeenURLs

// urlsIn yields the URLs in prose or Markdown. Where it is unclear which
// punctuation belongs to one, it yields each likely reading. With bare, a word
// such as example.com/docs counts too.
func urlsIn(text string, bare bool) iter.Seq[*policy.URL] {
	return func(yield func(*policy.URL) bool) {
		text = strings.ReplaceAll(text, "](", " (")
		left := maxCandidates
		for word := range strings.FieldsFuncSeq(text, endsURL) {
			for _, written := range candidates(word, bare) {
				if left--; left < 0 {
					return
				}
				if u, err := policy.Parse(written); err == nil && !yield(u) {
					return
				}
			}
		}
	}
}

func endsURL(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("<>\"`“”«»「」（）【】，。、；！？", r)
}

func candidates(word string, bare bool) []string {
	at := schemeAt(word)
	if at >= 0 {
		return endings(word[at:])
	}
	if !bare {
		return nil
	}
	var urls []string
	for _, rest := range endings(strings.TrimLeft(word, "([{'*_")) {
		if looksLikeHost(rest) {
			urls = append(urls, "https://"+rest, "http://"+rest)
		}
	}
	return urls
}

func schemeAt(word string) int {
	colon := strings.Index(word, "://")
	for _, scheme := range []string{"https", "http"} {
		if at := colon - len(scheme); at >= 0 && strings.EqualFold(word[at:colon], scheme) {
			return at
		}
	}
	return -1
}

// endings returns the places where a URL that starts word may end.
func endings(word string) []string {
	const trailing = ".,;:!?'*_~|"
	word = unescapeMarkdown(word)
	closed := word[:unmatchedBracket(word)]
	urls := []string{closed, strings.TrimRight(closed, trailing)}
	// Chinese and Japanese put no space between a URL and the next word.
	if at := strings.IndexFunc(closed, func(r rune) bool { return r > unicode.MaxASCII }); at > 0 {
		urls = append(urls, closed[:at])
	}
	return slices.Compact(urls)
}

func unmatchedBracket(s string) int {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(s)
}

// unescapeMarkdown drops backslashes, which a URL has no other use for.
func unescapeMarkdown(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\`, ""), "&amp;", "&")
}

func looksLikeHost(s string) bool {
	if end := strings.IndexAny(s, "/:?#"); end >= 0 {
		s = s[:end]
	}
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && len(s)-dot > 2 && !strings.ContainsFunc(s[dot+1:], func(r rune) bool { return !unicode.IsLetter(r) })
}
