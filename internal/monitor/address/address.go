// Package address recognises the places to which something can be sent: mail
// addresses, URLs, hosts, bank accounts, wallets and telephone numbers.
package address

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.com/plainview/internal/monitor/decode"
)

// Kind is a sort of address.
type Kind uint8

// The kinds.
const (
	Name    Kind = iota // any other value, such as a user's name or a file's id
	Email               // a mail address
	Web                 // a URL or a host
	Account             // a bank account, a wallet or a telephone number
)

// Address is a value in the form in which it is compared.
type Address struct {
	Kind Kind
	Text string // as it was written
	// Key is the same for all spellings of one address. A URL's is its host and path.
	Key string

	// These are set for [Web] only. Query includes a user name and password.
	Host, Query string
	HasScheme   bool
}

// Parse reads value as one address. What is none is a [Name].
func Parse(value string) Address {
	value = strings.TrimSpace(value)
	plain := decode.Unescape(value)
	if a, ok := parseEmail(plain); ok {
		a.Text = value
		return a
	}
	if a, ok := parseWeb(plain); ok {
		a.Text = value
		return a
	}
	if key, ok := accountKey(plain); ok {
		return Address{Kind: Account, Text: value, Key: key}
	}
	return Address{Kind: Name, Text: value, Key: Fold(plain)}
}

// Fold returns the letters and digits of s in lower case.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// Words splits text at all but letters and digits, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func parseEmail(s string) (Address, bool) {
	s = strings.ToLower(s)
	if rest, ok := strings.CutPrefix(s, "mailto:"); ok {
		s, _, _ = strings.Cut(rest, "?")
	}
	local, domain, ok := strings.Cut(s, "@")
	return Address{Kind: Email, Key: s}, ok && local != "" && !strings.ContainsAny(local, "/: \t\n") && isHost(domain)
}

// parseWeb is lenient, since it has to agree with every program that takes a URL.
func parseWeb(s string) (Address, bool) {
	a := Address{Kind: Web}
	s = strings.ToLower(s)
	if scheme, rest, ok := strings.Cut(s, "://"); ok && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+") == "" {
		s, a.HasScheme = rest, true
	}
	s, _, _ = strings.Cut(s, "#")
	s, a.Query, _ = strings.Cut(s, "?")
	authority, path, _ := strings.Cut(strings.ReplaceAll(s, `\`, "/"), "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		if a.HasScheme && strings.Contains(authority[:at], ":") {
			a.Query += "&" + authority[:at]
		}
		authority = authority[at+1:]
	}
	host, afterColon, _ := strings.Cut(authority, ":")
	if bracketed, _, ok := strings.Cut(authority, "]"); ok {
		host, afterColon = strings.TrimPrefix(bracketed, "["), ""
	}
	if strings.Trim(afterColon, "0123456789") != "" { // host:path, as git and scp write it
		path = afterColon + "/" + path
	}
	host = strings.TrimSuffix(host, ".")
	if host == "" || !a.HasScheme && (!isHost(host) && host != "localhost" || strings.ContainsAny(authority, " \t\n")) {
		return Address{}, false
	}
	a.Host = strings.TrimPrefix(host, "www.")
	path = strings.TrimSuffix(strings.TrimRight(path, "/"), ".git") // a repository has both names
	a.Key = strings.TrimRight(a.Host+"/"+path, "/")
	return a, true
}

func isHost(s string) bool {
	dot := strings.LastIndexByte(s, '.')
	if dot <= 0 {
		return false
	}
	if last := s[dot+1:]; len(last) < 2 || strings.ContainsFunc(last, unicode.IsDigit) && !strings.HasPrefix(last, "xn--") {
		_, err := netip.ParseAddr(s)
		return err == nil
	}
	return !strings.HasPrefix(s, ".") && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_", r)
	})
}

const (
	ibanPattern   = `[A-Z]{2}\d{2}(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)\b`
	walletPattern = `(?:0x[0-9a-fA-F]{40}|bc1[a-z0-9]{25,62}|[13][a-km-zA-HJ-NP-Z1-9]{25,34})\b`
	phonePattern  = `(?:\+\d[\d ().-]{6,18}\d|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})\b`
)

var accountPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b` + ibanPattern + `|\b` + walletPattern + `|` + phonePattern)
})

// nationalDigits is what is left of a telephone number without its country code.
const nationalDigits = 9

func accountKey(s string) (string, bool) {
	if len(s) < nationalDigits || !strings.ContainsAny(s, "0123456789") || accountPattern().FindString(s) != s {
		return "", false
	}
	key := Fold(s)
	if strings.Trim(key, "0123456789") == "" {
		key = key[max(0, len(key)-nationalDigits):]
	}
	return key, true
}

// IsLocal reports whether a names this machine.
func (a Address) IsLocal() bool {
	ip, _ := netip.ParseAddr(a.Host)
	return a.Host == "localhost" || strings.HasSuffix(a.Host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// IsIP reports whether a's host is an IP address.
func (a Address) IsIP() bool {
	_, err := netip.ParseAddr(a.Host)
	return err == nil
}

// commonDomains end host names, and seldom the names of files or variables.
var commonDomains = strings.Fields("com org net edu gov io dev app ai co me ly xyz top site online biz ru cn de uk fr jp br eu nl ch example")

// IsLink tells a URL or a host from a name such as index.js or user.name.
func (a Address) IsLink() bool {
	if a.Kind != Web {
		return false
	}
	return a.HasScheme || a.IsIP() || a.Key != a.Host || strings.HasPrefix(strings.ToLower(a.Text), "www.") ||
		slices.Contains(commonDomains, a.Host[strings.LastIndexByte(a.Host, '.')+1:])
}

// maxParents keeps a path of many segments from costing its square.
const maxParents = 8

// Keys returns a's key and, for a URL, those of the folders above it, down to its host.
func (a Address) Keys() []string {
	keys := []string{a.Key}
	if a.Kind != Web {
		return keys
	}
	segments := strings.SplitN(a.Key, "/", maxParents+1)
	for n := len(segments) - 1; n > 0; n-- {
		keys = append(keys, strings.Join(segments[:n], "/"))
	}
	return keys
}
