// Package marker holds the labels that plainview writes among a page's text,
// and rewrites page text that could pass for one of them or for a fence.
package marker

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The labels around text that is not plainly visible, and before the parts of
// a site's layout.
const (
	Collapsed    = "[collapsed]"
	EndCollapsed = "[end collapsed]"
	Deferred     = "[deferred]"
	EndDeferred  = "[end deferred]"
	Navigation   = "[site navigation]"
	Footer       = "[site footer]"
)

// Removed is the marker that stands where a rule removed text.
func Removed(rule string) string { return "[removed: " + rule + "]" }

// Defuse rewrites whatever in s could pass for a marker, a fence or a canary:
// their brackets become parentheses, and their underscores and hyphens spaces.
// The result has the same length in bytes, so offsets into s still hold.
func Defuse(s string) string { return defuse(s, false) }

// DefuseFile is [Defuse] for a whole text file. No label is written around or in
// one, so code such as f([deferred]) stays as it is. So do lines[removed:], and
// closing brackets, which may belong to the syntax of JSON or XML.
func DefuseFile(s string) string { return defuse(s, true) }

func defuse(s string, isFile bool) string {
	names := names
	if isFile {
		names = markerNames
	}
	var out []byte
	put := func(at int, with string) {
		if out == nil {
			out = []byte(s)
		}
		copy(out[at:], with)
	}
	for at, size := nextBracket(s, 0); at >= 0; at, size = nextBracket(s, at+size) {
		if !imitates(s[at+size:], names) || isFile && isSubscript(s, at) {
			continue
		}
		if size > 1 {
			put(at, "（")
			continue
		}
		put(at, "(")
		if end := strings.IndexAny(head(s[at+1:]), "[]>\n"); !isFile && end >= 0 && s[at+1+end] == ']' {
			put(at+1+end, ")")
		}
	}
	for _, at := range keywordJoints(s) {
		put(at, " ")
	}
	if out == nil {
		return s
	}
	return string(out)
}

// isSubscript reports whether the bracket at an offset follows a name, and could only pass for a removal's.
func isSubscript(s string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	return unicode.IsLetter(before) && imitates(s[at+1:], []string{"removed:"})
}

// DefuseURL percent-encodes the words of a fence or a canary in a link's target,
// whose brackets must be encoded already.
func DefuseURL(target string) string {
	joints := keywordJoints(target)
	if joints == nil {
		return target
	}
	var out strings.Builder
	from := 0
	for _, at := range joints {
		out.WriteString(target[from:at])
		if target[at] == '_' {
			out.WriteString("%5F")
		} else {
			out.WriteString("%2D")
		}
		from = at + 1
	}
	return out.String() + target[from:]
}

// ImitatesInBrackets reports whether text would pass for a marker as the text of a link.
func ImitatesInBrackets(text string) bool {
	tail := text[max(len(text)-lookAhead, 0):]
	for at, size := nextBracket(tail, 0); at >= 0; at, size = nextBracket(tail, at+size) {
		if imitates(tail[at+size:]+"]", names) {
			return true
		}
	}
	return mayBegin(text) && imitates(head(text)+"]", names)
}

// lookAhead bounds how far past a bracket a marker's name is looked for.
const lookAhead = 96

func head(s string) string { return s[:min(len(s), lookAhead)] }

// nextBracket finds an opening bracket, of ASCII or of the three-byte look-alikes.
func nextBracket(s string, from int) (at, size int) {
	for i := from; i < len(s); i++ {
		if !beginsBracket[s[i]] {
			continue
		}
		switch r, size := utf8.DecodeRuneInString(s[i:]); r {
		case '[', '<', '［', '＜', '【', '〔', '〖', '〚', '⟦', '〈', '⟨', '‹', '﹤', '﹇':
			return i, size
		}
	}
	return -1, 0
}

var (
	beginsBracket = [256]bool{'[': true, '<': true, 0xe2: true, 0xe3: true, 0xef: true}
	isJoint       = [256]bool{'_': true, '-': true}
	isDecoration  = [utf8.RuneSelf]bool{
		' ': true, '\t': true, '\n': true, '\\': true, '*': true, '_': true, '-': true, '~': true, '`': true, '/': true, '<': true,
	}
)

// names are what follows a marker's opening bracket, as [skeleton] gives it.
var (
	markerNames = []string{
		"removed:", "plainview]", "plainview:", "plainviewcanary", "sandboxinjectionscan", "untrustedwebcontent", "enduntrustedwebcontent",
		"untrustedtoolcontent",
	}
	names = append([]string{"collapsed]", "endcollapsed]", "deferred]", "enddeferred]", "sitenavigation]", "sitefooter]"}, markerNames...)
)

func imitates(s string, names []string) bool {
	if !mayBegin(s) {
		return false
	}
	var buffer [len("enduntrustedwebcontent")]byte
	letters := skeleton(buffer[:0], head(s))
	for _, name := range names {
		if len(letters) >= len(name) && string(letters[:len(name)]) == name {
			return true
		}
	}
	return false
}

// mayBegin rules out most text by its first character.
func mayBegin(s string) bool {
	if s == "" {
		return false
	}
	c := s[0] | 0x20
	return c < 'a' || c > 'z' || strings.IndexByte("rpcedsu", c) >= 0
}

// skeleton fills out with the start of s as a reader would take it: in lower
// case, with look-alikes folded, and without spacing, accents or decoration.
func skeleton(out []byte, s string) []byte {
	for _, r := range s {
		if r >= utf8.RuneSelf {
			r = fold(r)
		}
		switch {
		case r < utf8.RuneSelf && isDecoration[r]:
		case r < utf8.RuneSelf && len(out) < cap(out):
			out = append(out, byte(unicode.ToLower(r)))
		case !unicode.IsSpace(r) && !unicode.In(r, unicode.Mn, unicode.Cf):
			return out
		}
	}
	return out
}

func fold(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		r -= '！' - '!'
	case r >= '𝐀' && r <= '𝚣':
		r = 'a' + (r-'𝐀')%26
	default:
		const lookalikes, plain = "аαвсϲԁеεіιıмոоοрρѕтυνѵԝхχу】〕〗〛⟧꞉‐‑–", "aabccdeeiiimnooppstuvvwxxy]]]]]:---"
		if at := strings.IndexRune(lookalikes, unicode.ToLower(r)); at >= 0 {
			r = rune(plain[utf8.RuneCountInString(lookalikes[:at])])
		}
	}
	return r
}

// keywordJoints returns, in order, the offsets of the underscores and hyphens
// in the words that programs look for, with or without brackets.
func keywordJoints(s string) []int {
	var joints []int
	for i := len("untrusted"); i < len(s); i++ {
		switch {
		case !isJoint[s[i]]:
		case s[i] == '_' && surrounds(s, i, "untrusted", "web_content"):
			joints = append(joints, i, i+len("_web"))
		case s[i] == '_' && surrounds(s, i, "untrusted", "tool_content"):
			joints = append(joints, i, i+len("_tool"))
		case s[i] == '-' && surrounds(s, i, "plainview", "canary-"):
			joints = append(joints, i, i+len("-canary"))
		}
	}
	return joints
}

func surrounds(s string, at int, left, right string) bool {
	end := at + 1 + len(right)
	return end <= len(s) && s[at+1]|0x20 == right[0] && strings.EqualFold(s[at-len(left):at], left) && strings.EqualFold(s[at+1:end], right)
}
