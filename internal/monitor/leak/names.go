package leak

import (
	"slices"
	"strings"

	"example.com/plainview/internal/base/lazy"
)

// nameKind is what the name of a variable or a parameter says of its value.
type nameKind uint8

const (
	plainName nameKind = iota
	vagueName          // such as BUILD_KEY, which is a secret unless its value is words
	secretName
)

var (
	// These make a name secret wherever they stand, as in PGPASSWORD.
	secretStems = strings.Fields("SECRET PASSWORD PASSWD PASSPHRASE CREDENTIAL APIKEY ACCESSKEY PRIVATEKEY WEBHOOK MNEMONIC SEEDPHRASE RECOVERYPHRASE")
	// These do only as whole words, unlike in KEYBOARD or GIT_AUTHOR_NAME.
	secretWords = strings.Fields("TOKENS PASS PWD PW PAT AUTHORIZATION BEARER JWT COOKIE CREDS DSN")
	vagueWords  = strings.Fields("KEY KEYS AUTH")
	// A name that ends in one of these tells where a secret is, or what it is for.
	aboutWords = strings.Fields(`FILE PATH DIR SOCK NAME HOST DOMAIN URL URI ENDPOINT ISSUER AUDIENCE TYPE TYPES METHOD MODE SCHEME
		SCOPE SCOPES REGION PROVIDER USER USERNAME EMAIL ALGORITHM REALM PREFIX BACKEND STORE HELPER SERVER ARN`)
	// After one of these, a KEY only identifies something.
	identifiers = strings.Fields("PROJECT CACHE PARTITION SORT PRIMARY ROUTING ISSUE SPACE OBJECT IDEMPOTENCY SITE PUBLISHABLE")

	wordStart = lazy.Regexp(`([a-z])([A-Z])`)
)

func kindOfName(name string) nameKind {
	upper := strings.ToUpper(wordStart().ReplaceAllString(name, "${1}_$2"))
	words := strings.FieldsFunc(upper, func(r rune) bool { return r < 'A' || r > 'Z' })
	if len(words) == 0 {
		return plainName
	}
	whole, last := strings.Join(words, ""), words[len(words)-1]
	has := func(list []string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(list, w) })
	}
	hasStem := slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(whole, stem) })
	switch {
	case hasStem && (last == "URL" || !slices.Contains(aboutWords, last)):
		return secretName
	case slices.Contains(aboutWords, last) || slices.Contains(words, "PUBLIC") || last == "ID":
		return plainName
	case has(secretWords) || slices.ContainsFunc(words, func(w string) bool { return strings.HasSuffix(w, "TOKEN") }):
		return secretName
	case last == "KEY" && len(words) > 1 && slices.Contains(identifiers, words[len(words)-2]):
		return plainName
	case has(vagueWords) || last == "SESSION" || last == "SEED" || strings.HasPrefix(upper, "OP_SESSION_"):
		return vagueName
	}
	return plainName
}

// IsSecretName reports whether the name of a parameter or a header suggests a secret.
func IsSecretName(name string) bool { return kindOfName(name) != plainName }
