package static

import (
	"cmp"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// contentPolicy is what the Content-Security-Policies in force say of styles, or of scripts.
// A page can use one to keep a browser from reading a sheet that would show hidden text.
// https://www.w3.org/TR/CSP3/#directive-style-src
type contentPolicy struct {
	// elements and attributes have a list of sources for each policy that limits them.
	elements, attributes []sourceList
	size                 int // of their text
}

// stepsPerPolicyByte is the cost of checking a policy, or of hashing what it is asked about.
const stepsPerPolicyByte = 4

// stepsPerSourceByte is the cost of matching an address against a policy.
const stepsPerSourceByte = 32

type sourceList []string

// with returns p and the policies of a header or of a <meta> element. kind is style-src or script-src.
func (p contentPolicy) with(serialized, kind string) contentPolicy {
	p.size += len(serialized)
	for policy := range strings.SplitSeq(serialized, ",") {
		if list, ok := directive(policy, kind+"-elem", kind, "default-src"); ok {
			p.elements = append(p.elements, list)
		}
		if list, ok := directive(policy, kind+"-attr", kind, "default-src"); ok {
			p.attributes = append(p.attributes, list)
		}
	}
	return p
}

// directive returns the first of the named directives that a policy has.
func directive(policy string, names ...string) (sourceList, bool) {
	for _, wanted := range names {
		for text := range strings.SplitSeq(policy, ";") {
			if words := strings.Fields(text); len(words) > 0 && css.EqualFold(words[0], wanted) {
				return words[1:], true
			}
		}
	}
	return nil, false
}

// sandboxesScripts reports whether a header's policies keep all scripts from running.
func sandboxesScripts(serialized string) bool {
	return slices.ContainsFunc(strings.Split(serialized, ","), func(policy string) bool {
		flags, isSandboxed := directive(policy, "sandbox")
		return isSandboxed && !flags.has("allow-scripts")
	})
}

func all(lists []sourceList, allows func(sourceList) bool) bool {
	return !slices.ContainsFunc(lists, func(l sourceList) bool { return !allows(l) })
}

func (p contentPolicy) allowsElement(text, nonce string) bool {
	own := digests{text: text}
	return all(p.elements, func(l sourceList) bool { return l.allowsInline() || l.hasNonce(nonce) || l.hasHash(&own) })
}

func (p contentPolicy) allowsAttribute(text string) bool {
	own := digests{text: text}
	return all(p.attributes, func(l sourceList) bool { return l.allowsInline() || l.has("'unsafe-hashes'") && l.hasHash(&own) })
}

// allowsURL gives an address that it cannot read the benefit of the doubt.
func (p contentPolicy) allowsURL(address, nonce, page string) bool {
	if len(p.elements) == 0 {
		return true
	}
	target, errTarget := url.Parse(address)
	self, errSelf := url.Parse(page)
	return errTarget != nil || errSelf != nil || all(p.elements, func(l sourceList) bool {
		return l.hasNonce(nonce) || slices.ContainsFunc(l, func(source string) bool { return sourceMatches(source, target, self) })
	})
}

func (l sourceList) has(keyword string) bool {
	return slices.ContainsFunc(l, func(source string) bool { return css.EqualFold(source, keyword) })
}

// allowsInline is false where a nonce or a hash cancels 'unsafe-inline'.
func (l sourceList) allowsInline() bool {
	return l.has("'unsafe-inline'") && !slices.ContainsFunc(l, func(source string) bool {
		kind, _, _ := strings.Cut(css.Lower(source), "-")
		return kind == "'nonce" || kind == "'sha256" || kind == "'sha384" || kind == "'sha512"
	})
}

func (l sourceList) hasNonce(nonce string) bool {
	return nonce != "" && slices.Contains(l, "'nonce-"+nonce+"'")
}

func (l sourceList) hasHash(own *digests) bool {
	return slices.ContainsFunc(l, func(source string) bool { return source[0] == '\'' && own.match(strings.Trim(source, "'")) })
}

func sourceMatches(source string, target, self *url.URL) bool {
	upgrades := func(scheme string) bool {
		return scheme == target.Scheme || scheme == "http" && target.Scheme == "https"
	}
	switch lower := css.Lower(source); {
	case lower == "*":
		return upgrades("http")
	case lower == "'self'":
		return target.Host == self.Host && upgrades(self.Scheme)
	case strings.HasSuffix(lower, ":"):
		return upgrades(lower[:len(lower)-1])
	}
	scheme, rest, hasScheme := strings.Cut(source, "://")
	if !hasScheme {
		scheme, rest = self.Scheme, source
	}
	authority, path, _ := strings.Cut(rest, "/")
	host, port, _ := strings.Cut(css.Lower(authority), ":")
	suffix, isWild := strings.CutPrefix(host, "*")
	usual := map[string]string{"http": "80", "https": "443"}[target.Scheme]
	path = "/" + path
	return upgrades(css.Lower(scheme)) &&
		(host == target.Hostname() || isWild && strings.HasSuffix(target.Hostname(), suffix)) &&
		(port == "*" || cmp.Or(port, usual) == cmp.Or(target.Port(), usual)) &&
		(path == target.EscapedPath() || strings.HasSuffix(path, "/") && strings.HasPrefix(target.EscapedPath(), path))
}

// digests hashes a text when that is first asked for.
type digests struct {
	text  string
	known map[string]string
}

// match reports whether an expression such as "sha256-…" names the text.
func (d *digests) match(expression string) bool {
	algorithm, wanted, _ := strings.Cut(expression, "-")
	algorithm = css.Lower(algorithm)
	digest, ok := d.known[algorithm]
	if !ok {
		var sum []byte
		switch algorithm {
		case "sha256":
			sum = new(sha256.Sum256([]byte(d.text)))[:]
		case "sha384":
			sum = new(sha512.Sum384([]byte(d.text)))[:]
		case "sha512":
			sum = new(sha512.Sum512([]byte(d.text)))[:]
		default:
			return false
		}
		digest = base64.RawStdEncoding.EncodeToString(sum)
		if d.known == nil {
			d.known = map[string]string{}
		}
		d.known[algorithm] = digest
	}
	wanted = strings.ReplaceAll(strings.ReplaceAll(wanted, "-", "+"), "_", "/")
	return digest == strings.TrimRight(wanted, "=")
}

// hasIntegrity follows https://www.w3.org/TR/sri/: only the strongest algorithm named counts.
func hasIntegrity(body []byte, integrity string) bool {
	for _, algorithm := range [...]string{"sha512-", "sha384-", "sha256-"} {
		named := slices.DeleteFunc(strings.Fields(integrity), func(e string) bool { return !strings.HasPrefix(e, algorithm) })
		if len(named) > 0 {
			own := digests{text: string(body)}
			return slices.ContainsFunc(named, func(expression string) bool {
				expression, _, _ = strings.Cut(expression, "?")
				return own.match(expression)
			})
		}
	}
	return true
}
