// Package settings reads the operator's choices. Each has one name, which is a
// flag, a PLAINVIEW_ variable and a key of the TOML file, in that order of rank.
package settings

import (
	"errors"

	"example.com/plainview"
)

// Settings lists every setting. The tags give its name and help text, and mark
// paths, which the file states relative to itself.
type Settings struct {
	AllowHost    []string `toml:"allow-host" help:"read pages only from this ~HOST~ (*.example.com for subdomains; repeatable)"`
	DenyHost     []string `toml:"deny-host" help:"send no request to this ~HOST~ (repeatable)"`
	AllowPrivate []string `toml:"allow-private" help:"open a non-public ~HOST:PORT|CIDR~ (repeatable)"`
	AllowPort    []int    `toml:"allow-port" help:"open port ~N~ besides 80 and 443 (repeatable)"`
	URLs         string   `toml:"urls" help:"~any|seen~ URLs; seen is only those from the user, from pages already read, or on allowed hosts"`
	Timeout      Duration `toml:"timeout" help:"deadline for a whole request"`
	MaxBytes     Size     `toml:"max-bytes" help:"refuse a page that, with all it loads, is larger after decompression"`
	CrawlDelay   Duration `toml:"crawl-delay" help:"the least time between a crawl's pages from one host"`
	UserAgent    string   `toml:"user-agent" help:"the User-Agent header's ~TEXT~"`

	Proxy         string   `toml:"proxy" help:"tunnel through this http, https or socks5 ~URL~"`
	ProxyResolves bool     `toml:"proxy-resolves" help:"let the proxy look names up, which leaves addresses unchecked"`
	CAFile        string   `toml:"ca-file" path:"true" help:"also trust the certificates in this PEM ~FILE~"`
	Resolver      string   `toml:"resolver" help:"ask this DNS ~SERVER~: IP, IP:PORT or tls://IP"`
	FakeIP        []string `toml:"fake-ip" help:"accept DNS answers in this ~CIDR~, as fake-IP proxies give (repeatable)"`

	Format       string `toml:"format" help:"output as ~markdown|text~"`
	Content      string `toml:"content" help:"return ~all|main~ content"`
	MaxChars     int    `toml:"max-chars" help:"return at most ~N~ characters; 0 is no cap"`
	Images       string `toml:"images" help:"what to keep of images: ~none|alt|same-site|all~"`
	KeepDataURIs bool   `toml:"keep-data-uris" help:"let data: image links through"`
	Strict       bool   `toml:"strict" help:"withhold collapsed and deferred text too"`
	Render       Render `toml:"render" help:"run the page in a throwaway Chromium: always, or auto where scripts build it or may hide text"`
	Chromium     string `toml:"chromium" path:"true" help:"the browser's ~PATH~, if it is not found by itself"`

	NoDocuments      bool `toml:"no-documents" help:"refuse PDF, mail and Word as downloads"`
	MaxDocumentBytes Size `toml:"max-document-bytes" help:"refuse a PDF, mail or Word file that is larger"`
	OCR              bool `toml:"ocr" help:"pass the OCR layer of a scanned PDF, labelled, though it cannot be verified"`

	OnInjection  string   `toml:"on-injection" help:"~remove|flag~ what is found; flag removes and blocks nothing"`
	PageBlock    int      `toml:"page-block" help:"drop a page at ~N~ high-severity hits, or at one in concealed text; 0 is never"`
	Rules        []string `toml:"rules" path:"true" help:"add the rules in this TOML ~FILE~ (repeatable)"`
	KeepRule     []string `toml:"keep-rule" help:"let the matches of this rule ~ID~ through (repeatable)"`
	Excerpts     bool     `toml:"excerpts" help:"quote withheld and removed text in the findings of JSON results, which no model should then read"`
	NoClassifier bool     `toml:"no-classifier" help:"turn off the built-in classifier"`
	NoScan       bool     `toml:"no-scan" help:"turn off all detection"`
	Judge        string   `toml:"judge" help:"have this local LLM ~MODEL~ rule on suspicious sentences"`
	JudgeURL     string   `toml:"judge-url" help:"the judge's OpenAI-compatible ~URL~ (default: Ollama's)"`

	Hold      string   `toml:"hold" help:"which tool calls wait for the user after untrusted text: ~off|narrow|normal|wide~"`
	TrustTool []string `toml:"trust-tool" help:"treat the results of this ~TOOL~ as the user's own (* for any characters; repeatable)"`

	AuditLog string `toml:"audit-log" path:"true" help:"keep the audit log in this ~FILE~"`

	Guard          bool    `toml:"guard" help:"also run a Hugging Face classifier, through plainview-guard"`
	GuardModel     string  `toml:"guard-model" help:"the guard's ~MODEL~: a name on the hub, or a folder"`
	GuardThreshold float64 `toml:"guard-threshold" help:"remove a sentence from this ~SCORE~ of the guard up"`

	// Hosts has no help text, so it is set only in the file.
	Hosts map[string]Host `toml:"hosts"`

	Server
	// WorkMemory is set by the command that serves many clients.
	WorkMemory int `toml:"-"`

	// File is the file that was read, or "".
	File string `toml:"-"`
	// Vouch is for a front end to set: see [plainview.Config].
	Vouch func(url string) bool `toml:"-"`
}

// Host is the table of overrides for one host pattern.
type Host struct {
	KeepRule    []string          `toml:"keep-rule"`
	OnInjection string            `toml:"on-injection"`
	Render      Render            `toml:"render"`
	Headers     map[string]string `toml:"headers"`

	AllowMissingStylesheets bool `toml:"allow-missing-stylesheets"`
}

// Defaults returns the settings of an operator who chose nothing.
func Defaults() Settings {
	return Settings{
		URLs:        string(plainview.URLsAny),
		Timeout:     Duration(plainview.DefaultTimeout.Seconds()),
		CrawlDelay:  Duration(plainview.DefaultCrawlDelay.Seconds()),
		MaxBytes:    plainview.DefaultMaxBytes,
		UserAgent:   plainview.DefaultUserAgent,
		Format:      string(plainview.FormatMarkdown),
		Content:     string(plainview.ContentAll),
		MaxChars:    plainview.DefaultMaxChars,
		Images:      string(plainview.ImagesNone),
		Render:      Render(plainview.RenderOff),
		OnInjection: string(plainview.OnInjectionRemove),
		PageBlock:   plainview.DefaultPageBlock,
		Hold:        string(plainview.HoldNormal),

		MaxDocumentBytes: plainview.DefaultMaxDocumentBytes,

		GuardModel:     plainview.DefaultGuardModel,
		GuardThreshold: plainview.DefaultGuardThreshold,

		Server: serverDefaults(),
	}
}

// Config translates s for the gate, but for the browser, which [Settings.Open] adds.
func (s Settings) Config() (plainview.Config, error) {
	if s.MaxChars < 0 || s.PageBlock < 0 {
		return plainview.Config{}, errors.New("max-chars and page-block must not be negative")
	}
	if s.GuardThreshold == 0 { // which the gate would take for its default
		return plainview.Config{}, errors.New("guard-threshold must be above 0 and at most 1")
	}
	hosts := map[string]plainview.HostConfig{}
	for pattern, h := range s.Hosts {
		hosts[pattern] = plainview.HostConfig{
			KeepRules: h.KeepRule, OnInjection: plainview.OnInjection(h.OnInjection), Render: plainview.Render(h.Render), Headers: h.Headers,
			AllowMissingStylesheets: h.AllowMissingStylesheets,
		}
	}
	return plainview.Config{
		AllowHosts: s.AllowHost, DenyHosts: s.DenyHost, AllowPrivate: s.AllowPrivate, AllowPorts: s.AllowPort,
		Timeout: s.Timeout.Value(), MaxBytes: int(s.MaxBytes), UserAgent: s.UserAgent,
		CrawlDelay: s.CrawlDelay.Value(), WorkMemory: s.WorkMemory,
		Proxy: s.Proxy, ProxyResolves: s.ProxyResolves, CAFile: s.CAFile, Resolver: s.Resolver, FakeIP: s.FakeIP,

		Format: plainview.Format(s.Format), Content: plainview.Content(s.Content), MaxChars: zeroIsUnlimited(s.MaxChars),
		Images: plainview.Images(s.Images), KeepDataURIs: s.KeepDataURIs, Strict: s.Strict, Render: plainview.Render(s.Render),

		NoDocuments: s.NoDocuments, MaxDocumentBytes: int(s.MaxDocumentBytes), OCR: s.OCR, OnCompile: announceCompile,

		OnInjection: plainview.OnInjection(s.OnInjection), PageBlock: zeroIsUnlimited(s.PageBlock),
		RuleFiles: s.Rules, KeepRules: s.KeepRule, Excerpts: s.Excerpts, NoClassifier: s.NoClassifier, NoScan: s.NoScan,
		Guard: s.Guard, GuardModel: s.GuardModel, GuardThreshold: s.GuardThreshold, Judge: s.Judge, JudgeURL: s.JudgeURL,

		URLs: plainview.URLs(s.URLs), Vouch: s.Vouch, AuditLog: s.AuditLog,
		Hold: plainview.Hold(s.Hold), TrustedTools: s.TrustTool,
		Hosts: hosts,
	}, nil
}

func zeroIsUnlimited(n int) int {
	if n == 0 {
		return plainview.Unlimited
	}
	return n
}
