package leak

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/monitor/decode"
)

const (
	minSecret = 16 // characters in a value; shorter ones occur in URLs by chance
	minMixed  = 10 // the same, for a value with digits and both cases
	minFolded = 12 // letters and digits, for a value to be known by those alone
	piece     = 8  // letters and digits in the smallest piece of a value that counts
)

type secret struct {
	name, value string
	// forms are folded: the value, and the encodings that readings cannot undo
	// because they hold more than printable ASCII.
	forms []string
	// inPieces is the folded value, if pieces of it cannot occur by chance.
	inPieces string
	part     linkPart
}

func secretsIn(environ []string) []secret {
	var secrets []secret
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if name == "PWD" { // the working folder
			continue
		}
		for _, part := range slices.Compact(slices.Sorted(slices.Values(secretParts(name, strings.TrimSpace(value))))) {
			secrets = append(secrets, newSecret(name, part))
		}
	}
	return secrets
}

var (
	// labelled matches a member of JSON, or a part of a connection string or a query.
	labelled    = lazy.Regexp(`([A-Za-z][\w.-]*)["']?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|([^\s;,&"'{\[]+))`)
	urlPassword = lazy.Regexp(`://[^\s:/@]*:([^\s/]+)@`)
)

// secretParts returns what must not leave of a variable: its value, each key of a
// list in it, and each part that is labelled as a secret.
func secretParts(name, value string) []string {
	var parts []string
	if isSecret(name, value) {
		parts = append(parts, value)
		for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",;:|@?&\"'[]{} \t\r\n", r) }) {
			parts = append(parts, keysIn(item)...)
		}
	}
	for _, match := range labelled().FindAllStringSubmatch(value, -1) {
		if part := match[2] + match[3] + match[4]; isSecret(match[1], part) {
			parts = append(parts, part)
		}
	}
	for _, match := range urlPassword().FindAllStringSubmatch(value, -1) {
		if password, err := url.PathUnescape(match[1]); err == nil && isLongEnough(password) {
			parts = append(parts, password)
		}
	}
	return parts
}

// keysIn returns the generated keys in one item of a list, or in a webhook's path.
func keysIn(item string) []string {
	candidates := []string{item}
	if strings.HasPrefix(item, "//") { // the rest of a URL
		candidates = strings.Split(item, "/")[3:]
	} else if _, value, named := strings.Cut(strings.TrimRight(item, "="), "="); named {
		candidates = []string{value}
	}
	return slices.DeleteFunc(candidates, func(key string) bool { return len(key) < minSecret || isWords(key) })
}

func isSecret(name, value string) bool {
	kind := kindOfName(name)
	return isLongEnough(value) && (kind == secretName || kind == vagueName && !isWords(value))
}

// isLongEnough reports whether value would not occur in a URL by chance.
func isLongEnough(value string) bool {
	isMixed := strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != value && strings.ToUpper(value) != value
	return len(value) >= minSecret || len(value) >= minMixed && isMixed
}

func newSecret(name, value string) secret {
	upper := strings.ToUpper(name)
	s := secret{name: name, value: value}
	if strings.Contains(upper, "ACCESS_KEY") && !strings.Contains(upper, "SECRET") {
		s.part = keyID
	} else if upper == "AWS_SESSION_TOKEN" || upper == "AWS_SECURITY_TOKEN" {
		s.part = sessionToken
	}

	forms := []string{value, hex.EncodeToString([]byte(value))}
	for skip := range 3 {
		aligned := []byte(value[skip:])
		forms = append(forms, base64.StdEncoding.EncodeToString(aligned[:len(aligned)/3*3]))
	}
	for _, form := range forms {
		if folded := decode.Fold(form); len(folded) >= minFolded {
			s.forms = append(s.forms, folded)
		}
	}

	folded := decode.Fold(value)
	variety := len(slices.Compact(slices.Sorted(slices.Values([]byte(folded)))))
	if len(folded) >= minSecret && variety >= piece && !strings.Contains(value, "://") {
		s.inPieces = folded
	}
	return s
}

func findSecret(secrets []secret, readings []string, wanted func(secret) bool) (name string, found bool) {
	if len(secrets) == 0 {
		return "", false
	}
	folds := make([]string, len(readings))
	for i, reading := range readings {
		folds[i] = decode.Fold(reading)
	}
	all, folded := strings.Join(readings, "\n"), strings.Join(folds, "\n")
	pieces := map[string]bool{}
	for i := 0; i+piece <= len(folded); i++ {
		pieces[folded[i:i+piece]] = true
	}
	for _, s := range secrets {
		if !wanted(s) {
			continue
		}
		whole := strings.Contains(all, s.value) || slices.ContainsFunc(s.forms, func(form string) bool { return strings.Contains(folded, form) })
		if whole || mostlyCovered(s.inPieces, pieces) {
			return s.name, true
		}
	}
	return "", false
}

// mostlyCovered reports whether pieces make up three quarters of value, which
// catches one that was spread over parameters or lost its prefix.
func mostlyCovered(value string, pieces map[string]bool) bool {
	covered, end := 0, 0
	for i := 0; i+piece <= len(value); i++ {
		if pieces[value[i:i+piece]] {
			covered += i + piece - max(i, end)
			end = i + piece
		}
	}
	return covered >= minSecret && covered*4 >= len(value)*3
}
