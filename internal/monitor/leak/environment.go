package leak

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/decode"
)

const (
	minSecret = 16 // characters in a value; shorter ones occur in URLs by chance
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
	// signs is true for what a signed link states openly.
	signs bool
}

func secretsIn(environ []string) []secret {
	var secrets []secret
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		value = strings.TrimSpace(value)
		if isSecretName(name) && len(value) >= minSecret {
			secrets = append(secrets, newSecret(name, value))
		}
		if u, err := url.Parse(value); err == nil {
			if password, _ := u.User.Password(); len(password) >= minSecret {
				secrets = append(secrets, newSecret(name, password))
			}
		}
	}
	return secrets
}

func newSecret(name, value string) secret {
	upper := strings.ToUpper(name)
	s := secret{name: name, value: value}
	s.signs = strings.Contains(upper, "ACCESS_KEY") && !strings.Contains(upper, "SECRET") || upper == "AWS_SESSION_TOKEN" || upper == "AWS_SECURITY_TOKEN"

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

var (
	// These make a name secret wherever they stand, as in PGPASSWORD.
	secretStems = []string{"SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "WEBHOOK"}
	// These do only as whole words, unlike in KEYBOARD or GIT_AUTHOR_NAME.
	secretWords = []string{"KEY", "KEYS", "TOKENS", "PASS", "PWD", "PAT", "AUTH", "AUTHORIZATION", "BEARER", "JWT", "COOKIE", "CREDS", "DSN", "PRIVATEKEY", "ACCESSKEY"}
	// A name that ends in one of these tells where a secret is, or what it is for.
	aboutWords = []string{"FILE", "PATH", "DIR", "SOCK", "NAME", "HOST", "DOMAIN", "URL", "URI", "ENDPOINT", "ISSUER", "AUDIENCE"}
)

func isSecretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 'A' || r > 'Z' })
	if len(words) == 0 || name == "PWD" {
		return false
	}
	last := words[len(words)-1]
	if slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(name, stem) }) {
		return last == "URL" || !slices.Contains(aboutWords, last)
	}
	if slices.Contains(aboutWords, last) || slices.Contains(words, "PUBLIC") {
		return false
	}
	return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(secretWords, w) || strings.HasSuffix(w, "TOKEN") })
}

func findSecret(secrets []secret, readings []string, signed bool) (name string, found bool) {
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
		if s.signs && signed {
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
