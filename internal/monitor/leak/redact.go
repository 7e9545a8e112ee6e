package leak

import (
	"net/url"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/network/policy"
)

// Redacted stands where a secret may have been.
const Redacted = "[redacted]"

var (
	userinfo  = lazy.Regexp(`^(\s*[A-Za-z][\w+.-]*:[/\\]+|\s*(?i:https?):)[^/\\?#]*@`)
	parameter = lazy.Regexp(`[?&;#][^?&;#=]+=[^?&;#]*`)
)

// Withhold returns raw without its user name and password. If raw carries a
// secret, it returns only as much of the host as plays no part in that, since a
// encoding leaves no telling where the secret stands.
func (c *Checker) Withhold(raw string) string {
	if strings.Contains(raw, "@") {
		raw = userinfo().ReplaceAllString(raw, "${1}"+Redacted+"@")
	}
	if len(raw) > limit.URLBytes {
		return Redacted
	}
	if c.Check(raw) == nil {
		return raw
	}
	u, err := policy.Parse(raw)
	if err != nil {
		return Redacted
	}
	scheme, host := u.Request().Scheme+"://", u.Host().String()
	if c.isBystander(host, raw) {
		return scheme + u.Request().Host + "/" + Redacted
	}
	labels := strings.Split(host, ".")
	if domain := strings.Join(labels[max(0, len(labels)-2):], "."); c.isBystander(domain, raw) {
		return scheme + "redacted." + domain + "/" + Redacted
	}
	return Redacted
}

// isBystander reports whether name holds no secret, and raw has a whole one
// before or after it.
func (c *Checker) isBystander(name, raw string) bool {
	before, after, found := strings.Cut(raw, name)
	return found && c.Check(name) == nil && (c.Check(before) != nil || c.Check(after) != nil)
}

// Redact is [Checker.Withhold] for what is stored. It also drops the values of
// parameters that grant access, such as a signed link's signature.
func (c *Checker) Redact(raw string) string {
	return parameter().ReplaceAllStringFunc(c.Withhold(raw), func(p string) string {
		name, value, _ := strings.Cut(p, "=")
		if grantsAccess(name[1:]) || holdsGrant(value) {
			return name + "=" + Redacted
		}
		return p
	})
}

func grantsAccess(name string) bool {
	if plain, err := url.QueryUnescape(name); err == nil {
		name = plain
	}
	name = strings.ToLower(name)
	switch name {
	case "sig", "code", "sid", "hmac", "otp", "pin", "passcode", "ticket":
		return true
	}
	return IsSecretName(name) || strings.Contains(name, "signature") || strings.Contains(name, "session") || strings.Contains(name, "accesskey")
}

// holdsGrant looks into a value for a JSON Web Token, or a nested URL's parameters.
func holdsGrant(value string) bool {
	plain, _ := url.QueryUnescape(value)
	for _, p := range parameter().FindAllString(plain, -1) {
		if name, _, _ := strings.Cut(p[1:], "="); grantsAccess(name) {
			return true
		}
	}
	return strings.HasPrefix(value, "eyJ")
}
