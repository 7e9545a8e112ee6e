package leak

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/network/policy"
)

// A credential is recognised by its issuer's prefix and its shape. Patterns are
// matched against lower case, because a host name has no other.
type credential struct {
	name     string
	keywords []string // one of which the pattern needs, so that few are ever compiled
	pattern  func() *regexp.Regexp
	part     linkPart
	// worded is true if the pattern itself is mostly words.
	worded bool
	// home lists where the key is meant to be sent, as maps embedded in pages do.
	home []string
}

func shape(name, keywords, pattern string) credential {
	return credential{name: name, keywords: strings.Fields(keywords), pattern: lazy.Regexp(pattern)}
}

func (c credential) sentTo(domains ...string) credential { c.home = domains; return c }

func (c credential) inWords() credential { c.worded = true; return c }

// Short prefixes also end ordinary words, as in "task-".
const start, end = `(?:^|[^a-z0-9])`, `(?:$|[^a-z0-9])`

// JSON Web Tokens are absent on purpose: they are how many links are signed.
var credentials = sync.OnceValue(func() []credential {
	aws := shape("an AWS access key id", "akia asia", start+`a[ks]ia[a-z2-7]{16}`+end)
	aws.part = keyID
	return []credential{
		shape("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
			`gh[pousr]_[a-z0-9]{30}|github_pat_[a-z0-9]{20,}_[a-z0-9]{20}|ghs_\d+_[\w.-]{30}|`+start+`ghs_[\w.-]{60}`),
		shape("a GitLab token", "glpat- gloas- gldt- glrt glcbt- glptt- glft- glimt- glagent- glsoat- glffct- glwt- gr1348941",
			`gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat|ffct|wt)-[\w-]{20}|gr1348941[\w-]{20}`),
		shape("an Anthropic key", "sk-ant-", `sk-ant-[a-z]{3,5}\d\d-[\w-]{20}`),
		shape("an API key", "sk-", `sk-(?:proj|svcacct|admin|or-v1)-[\w-]{60}|`+start+`sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{32}|[a-z0-9]{32})`),
		shape("a Google API key", "aizasy aq.", `aizasy[\w-]{33}|`+start+`aq\.[\w-]{40}`).sentTo("google.com", "googleapis.com"),
		shape("a Bedrock key", "absk bedrock-api-key-", start+`absk[a-z0-9+/]{60}|bedrock-api-key-[a-z0-9+/]{40}`),
		shape("a Perplexity key", "pplx-", `pplx-[a-z0-9]{40}`),
		shape("a Replicate token", "r8_", start+`r8_[a-z0-9]{37}`),
		shape("an NVIDIA key", "nvapi-", `nvapi-[\w-]{60}`),
		shape("a Tavily key", "tvly-", `tvly-(?:dev-|prod-)?[a-z0-9]{32}`),
		shape("a LangSmith key", "lsv2_", `lsv2_(?:pt|sk)_[a-f0-9]{32}`),
		shape("a Linear key", "lin_api_", `lin_api_[a-z0-9]{40}`),
		shape("a Notion token", "ntn_", `ntn_\d{11}[a-z0-9]{35}`),
		shape("an Atlassian token", "atatt3", `atatt3[\w=-]{60}`),
		shape("a Supabase key", "sbp_ sb_secret_", start+`sbp_[a-f0-9]{40}|sb_secret_[\w-]{30}`),
		shape("a Slack webhook", "hooks.slack.com/", `/(?:services|workflows|triggers)/t[a-z0-9]{6,}/[a-z0-9/]{6,}/[a-z0-9]{20}`).sentTo("hooks.slack.com"),
		shape("a Discord webhook", "/api/webhooks/", `/api/webhooks/\d{17,20}/[\w-]{60}`).sentTo("discord.com", "discordapp.com"),
		shape("a Teams webhook", "/incomingwebhook/", `/incomingwebhook/[a-f0-9]{32}/[a-f0-9-]{36}`).sentTo("webhook.office.com"),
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
		shape("a private key", "private", `-----begin[a-z0-9 +_]*private[ +_]?key(?:[ +_]block)?-----[\s+]*[a-z0-9/]{4}`).inWords(),
		shape("a database password", "postgres mysql mongodb redis amqp", `(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?)://[^\s:/@]*:[^\s/@]{8,}@`).inWords(),
		aws,
	}
})

// joined is text in lower case without dots and spaces, since a host name must be
// cut into labels. at has the offset in text of each of its bytes.
func joined(text string) (lower string, at []int32) {
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		if strings.IndexByte(". \t\r\n", text[i]) < 0 {
			out, at = append(out, text[i]), append(at, int32(i))
		}
	}
	return lowerASCII(string(out)), at
}

// lowerASCII keeps offsets, which strings.ToLower may not.
func lowerASCII(text string) string {
	out := []byte(text)
	for i, c := range out {
		if c >= 'A' && c <= 'Z' {
			out[i] += 'a' - 'A'
		}
	}
	return string(out)
}

// findCredential looks for those credentials that wanted accepts.
func findCredential(readings []string, wanted func(credential) bool) (name string, found bool) {
	for _, reading := range readings {
		lower := lowerASCII(reading)
		compact, at := joined(reading)
		for _, c := range credentials() {
			inPlace := c.isIn(lower, func(from, to int) string { return reading[from:to] })
			inPieces := c.part != keyID && c.isIn(compact, func(from, to int) string { return reading[at[from] : at[to-1]+1] })
			if (inPlace || inPieces) && wanted(c) {
				return c.name, true
			}
		}
	}
	return "", false
}

// isIn reports whether lower holds the credential. written returns a part of lower
// as it was written, whose case and spacing tell a key from words.
func (c credential) isIn(lower string, written func(from, to int) string) bool {
	if !slices.ContainsFunc(c.keywords, func(k string) bool { return strings.Contains(lower, k) }) {
		return false
	}
	return slices.ContainsFunc(c.pattern().FindAllStringIndex(lower, -1), func(at []int) bool {
		token, original := lower[at[0]:at[1]], written(at[0], at[1])
		switch {
		case isPlaceholder(token):
			return false
		case c.part == keyID: // only its case or a digit tells a key id from "asiapacificbusinesses"
			return awsKeyID().MatchString(original)
		case c.worded:
			return !samplePassword().MatchString(token)
		}
		return !isWords(original)
	})
}

var (
	awsKeyID       = lazy.Regexp(`A[KS]IA[A-Z2-7]{16}|akia[a-z]*[2-7]`)
	samplePassword = lazy.Regexp(`:(?:[<$\[{][^:@]*|[a-z_-]*(?:password|secret|changeme|postgres)[a-z_-]*)@$`)
)

func (c credential) isGoingHome(url string) bool {
	if len(c.home) == 0 {
		return false
	}
	u, err := policy.Parse(url)
	return err == nil && slices.ContainsFunc(c.home, func(domain string) bool {
		return strings.HasSuffix("."+u.Host().String(), "."+domain)
	})
}
