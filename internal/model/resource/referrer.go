package resource

import "strings"

// ReferrerPolicy is a name from https://w3c.github.io/webappsec-referrer-policy/.
// The zero value stands for browsers' default, strict-origin-when-cross-origin.
type ReferrerPolicy string

// Disclosure is how much of a page's address a request tells.
type Disclosure uint8

// The amounts.
const (
	Nothing Disclosure = iota
	Origin
	WholeURL
)

// disclosures are for a request to the same origin, to another, and from https to http.
var disclosures = map[ReferrerPolicy][3]Disclosure{
	"":                                {WholeURL, Origin, Nothing},
	"strict-origin-when-cross-origin": {WholeURL, Origin, Nothing},
	"no-referrer":                     {Nothing, Nothing, Nothing},
	"no-referrer-when-downgrade":      {WholeURL, WholeURL, Nothing},
	"same-origin":                     {WholeURL, Nothing, Nothing},
	"origin":                          {Origin, Origin, Origin},
	"strict-origin":                   {Origin, Origin, Nothing},
	"origin-when-cross-origin":        {WholeURL, Origin, Origin},
	"unsafe-url":                      {WholeURL, WholeURL, WholeURL},
}

// With returns the last of names that is a policy, or else p.
func (p ReferrerPolicy) With(names ...string) ReferrerPolicy {
	for _, name := range names {
		named := ReferrerPolicy(strings.ToLower(strings.TrimSpace(name)))
		if _, known := disclosures[named]; known && named != "" {
			p = named
		}
	}
	return p
}

// Discloses says what a request under p tells. A downgrade leads from https to http.
func (p ReferrerPolicy) Discloses(sameOrigin, downgrade bool) Disclosure {
	switch {
	case sameOrigin:
		return disclosures[p][0]
	case downgrade:
		return disclosures[p][2]
	}
	return disclosures[p][1]
}
