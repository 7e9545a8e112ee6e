package leak

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/plainview/internal/network/policy"
)

// A credential is recognised by its issuer's prefix and its shape. Patterns are
// matched against lower case, because a host name has no other.
type credential struct {
	name     string
	keywords []string // one of which the pattern needs, so that few are ever compiled
	pattern  func() *regexp.Regexp
	// signs is true for the public half of a key, which signed links state.
	signs bool
	// home lists where the key is meant to be sent, as maps embedded in pages do.
	home []string
}

func shape(name, keywords, pattern string) credential {
	return credential{
		name: name, keywords: strings.Fields(keywords),
		pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }),
	}
}

// Short prefixes also end ordinary words, as in "task-".
const start, end = `(?:^|[^a-z0-9])`, `(?:$|[^a-z0-9])`

// JSON Web Tokens are absent on purpose: they are how many links are signed.
var credentials = sync.OnceValue(func() []credential {
	aws := shape("an AWS access key id", "akia asia", start+`a[ks]ia[a-z2-7]{16}`+end)
	aws.signs = true
	google := shape("a Google API key", "aizasy", `aizasy[\w-]{33}`)
	google.home = []string{"google.com", "googleapis.com"}
	return []credential{
		shape("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `gh[pousr]_[a-z0-9]{30}|github_pat_[a-z0-9]{20,}_[a-z0-9]{20}`),
		shape("a GitLab token", "glpat-", `glpat-[\w-]{20}`),
		shape("an Anthropic key", "sk-ant-", `sk-ant-[a-z]{3,5}\d\d-[\w-]{20}`),
		shape("an API key", "sk-", `sk-(?:proj|svcacct|admin|or-v1)-[\w-]*[a-z0-9]{20}|`+start+`sk-[a-z0-9]{32}`),
		shape("a Slack token", "xox xapp-", `xox[abeprs]-\d[a-z0-9-]{18}|xapp-\d-[a-z0-9-]{20}`),
		shape("a Stripe key", "k_live_ k_test_ whsec_", `[sr]k_(?:live|test)_[a-z0-9]{20}|whsec_[a-z0-9]{30}`),
		shape("a Google OAuth secret", "ya29. gocspx-", `ya29\.[\w.-]{40}|gocspx-[\w-]{28}`),
		shape("an npm token", "npm_", `npm_[a-z0-9]{36}`),
		shape("a PyPI token", "pypi-age", `pypi-age[\w-]{50}`),
		shape("a Hugging Face token", "hf_", start+`hf_[a-z0-9]{34}`+end),
		shape("a Groq key", "gsk_", `gsk_[a-z0-9]{48}`),
		shape("an xAI key", "xai-", `xai-[a-z0-9]{70}`),
		shape("a SendGrid key", "sg.", start+`sg\.[\w-]{22}\.[\w-]{43}`),
		shape("a DigitalOcean token", "_v1_", `do[opr]_v1_[a-f0-9]{64}`),
		shape("a Docker token", "dckr_pat_", `dckr_pat_[\w-]{27}`),
		shape("a Shopify token", "shpat_ shpss_ shpca_", `shp(?:at|ss|ca)_[a-f0-9]{32}`),
		shape("a Vault token", "hvs.", start+`hvs\.[\w-]{90}`),
		shape("an age key", "age-secret-key-1", `age-secret-key-1[a-z0-9]{58}`),
		shape("an Azure storage key", "accountkey=", `accountkey=[a-z0-9+/]{86}`),
		shape("an AWS secret key", "secret_access_key secretaccesskey", `secret_?access_?key["' +]*[=:]["' +]*[a-z0-9+/]{40}`),
		shape("a private key", "private", `-----begin[a-z0-9 +_]*private[ +_]?key(?:[ +_]block)?-----[\s+]*[a-z0-9/]{4}`),
		shape("a database password", "postgres mysql mongodb redis amqp", `(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?)://[^\s:/@]*:[^\s/@]{8,}@`),
		aws, google,
	}
})

// A host name must be cut into labels, so dots count for nothing, like spaces.
var joiner = strings.NewReplacer(".", "", " ", "", "\t", "", "\n", "", "\r", "")

func findCredential(url string, readings []string, signed bool) (name string, found bool) {
	for _, reading := range readings {
		lower := strings.ToLower(reading)
		joined := joiner.Replace(lower)
		for _, c := range credentials() {
			if c.signs {
				// Only its case tells a key id from a word such as "asiapacificbusinesses".
				if !signed && c.matches(lower) && awsKeyID().MatchString(reading) {
					return c.name, true
				}
			} else if (c.matches(lower) || c.matches(joined)) && !c.isGoingHome(url) {
				return c.name, true
			}
		}
	}
	return "", false
}

var awsKeyID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`A[KS]IA[A-Z2-7]{16}|akia[a-z]*[2-7]`)
})

func (c credential) matches(text string) bool {
	return slices.ContainsFunc(c.keywords, func(k string) bool { return strings.Contains(text, k) }) && c.pattern().MatchString(text)
}

func (c credential) isGoingHome(url string) bool {
	u, err := policy.Parse(url)
	return err == nil && slices.ContainsFunc(c.home, func(domain string) bool {
		return strings.HasSuffix("."+u.Host().String(), "."+domain)
	})
}

// isSignedLink knows S3's two query signatures, which compatible stores share.
func isSignedLink(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "signature=") && (strings.Contains(text, "-credential=") || strings.Contains(text, "accesskeyid="))
}
