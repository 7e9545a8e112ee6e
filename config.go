package plainview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"example.com/plainview/internal/detect/guard"
	"example.com/plainview/internal/model/view"
)

// Config is the operator's policy. The zero value is the recommended default.
// Nothing that a page or a model supplies can change it.
//
// A field's tags declare it as a setting of the command: its name as a flag, a
// variable and a key of the config file, its choices with the default first, and its help.
type Config struct {
	// AllowHosts, if not empty, lists the only hosts that pages and redirects
	// may come from. DenyHosts get no request at all. "*.example.com" stands for
	// the subdomains of example.com.
	AllowHosts []string `toml:"allow-host" help:"read pages only from this ~HOST~ (*.example.com for subdomains; repeatable)"`
	DenyHosts  []string `toml:"deny-host" help:"send no request to this ~HOST~ (repeatable)"`
	// AllowPrivate opens non-public addresses, each as HOST:PORT or a CIDR, and
	// AllowPorts opens ports besides 80 and 443. A page from elsewhere cannot
	// lead into either.
	AllowPrivate []string `toml:"allow-private" help:"open a non-public ~HOST:PORT|CIDR~ (repeatable)"`
	AllowPorts   []int    `toml:"allow-port" help:"open port ~N~ besides 80 and 443 (repeatable)"`
	// URLs says whether an agent may ask for a URL that it made up. Under
	// [URLsSeen], Vouch may admit one that the user gave to another process.
	URLs  URLs `toml:"urls" choices:"any seen" help:"~any|seen~ URLs; seen is only those from the user, from pages already read, or on allowed hosts"`
	Vouch func(url string) bool

	// Timeout bounds a whole request, processing included. MaxBytes bounds a
	// page and all that it loads, after decompression.
	Timeout   time.Duration `toml:"timeout" help:"deadline for a whole request"`
	MaxBytes  int           `toml:"max-bytes" size:"true" help:"refuse a page that, with all it loads, is larger after decompression"`
	UserAgent string        `toml:"user-agent" help:"the User-Agent header's ~TEXT~"`
	// MaxDocumentBytes takes the place of MaxBytes for PDF, mail and Word.
	MaxDocumentBytes int `toml:"max-document-bytes" size:"true" help:"refuse a PDF, mail or Word file that is larger"`
	// CrawlDelay is the least time between a crawl's pages from one host.
	CrawlDelay time.Duration `toml:"crawl-delay" help:"the least time between a crawl's pages from one host"`
	// WorkMemory, unless zero, makes concurrent requests take turns so that they
	// need about this many bytes together. One whose Timeout passes while it waits
	// fails with [ErrBusy].
	WorkMemory int

	// Proxy is an http, https or socks5 URL to tunnel through. The environment's
	// proxy variables are never obeyed.
	Proxy string `toml:"proxy" help:"tunnel through this http, https or socks5 ~URL~"`
	// ProxyResolves leaves name look-ups to the proxy, so addresses go unchecked.
	ProxyResolves bool `toml:"proxy-resolves" help:"let the proxy look names up, which leaves addresses unchecked"`
	// CAFile holds PEM certificates to trust besides the system's.
	CAFile string `toml:"ca-file" path:"true" help:"also trust the certificates in this PEM ~FILE~"`
	// Resolver is a DNS server to ask: IP, IP:PORT or tls://IP.
	Resolver string `toml:"resolver" help:"ask this DNS ~SERVER~: IP, IP:PORT or tls://IP"`
	// FakeIP lists CIDRs that DNS answers, but not URLs, may point into.
	FakeIP []string `toml:"fake-ip" help:"accept DNS answers in this ~CIDR~, as fake-IP proxies give (repeatable)"`
	// Network replaces the system's resolver and dialer. Policy still applies.
	Network Network

	Format  Format  `toml:"format" choices:"markdown text" help:"output as ~markdown|text~"`
	Content Content `toml:"content" choices:"all main" help:"return ~all|main~ content"`
	// MaxChars is the size of one page of output, or [Unlimited].
	MaxChars     int    `toml:"max-chars" help:"return at most ~N~ characters; 0 is no cap"`
	Images       Images `toml:"images" choices:"none alt same-site all" help:"what to keep of images: ~none|alt|same-site|all~"`
	KeepDataURIs bool   `toml:"keep-data-uris" help:"let data: image links through"`
	// Strict withholds collapsed and deferred text too.
	Strict bool `toml:"strict" help:"withhold collapsed and deferred text too, and refuse a page whose stylesheet fails"`
	// NoDocuments refuses PDF, mail and Word as downloads. OCR passes the OCR
	// layer of a scanned PDF, labelled, though it cannot be verified.
	NoDocuments bool `toml:"no-documents" help:"refuse PDF, mail and Word as downloads"`
	OCR         bool `toml:"ocr" help:"pass the OCR layer of a scanned PDF, labelled, though it cannot be verified"`
	// OnCompile, unless nil, is called before the PDF reader is compiled. That takes
	// seconds, and the result is kept in the user's cache folder.
	OnCompile func()
	// Render says when pages run in Browser.
	Render  Render `toml:"render" choices:"off auto always" help:"run the page in a throwaway Chromium: always, or auto where scripts build it or may hide text"`
	Browser Browser

	OnInjection OnInjection `toml:"on-injection" choices:"remove flag" help:"~remove|flag~ what is found; flag removes and blocks nothing"`
	// PageBlock is how many high-severity hits drop a page, or [Unlimited].
	PageBlock int `toml:"page-block" help:"drop a page at ~N~ high-severity hits, or at one in concealed text; 0 is never"`
	// Rules and the rules in RuleFiles are added to the built-in ones.
	Rules     []Rule
	RuleFiles []string `toml:"rules" path:"true" help:"add the rules in this TOML ~FILE~ (repeatable)"`
	// KeepRules lists rule ids whose matches are reported but let through.
	KeepRules []string `toml:"keep-rule" help:"let the matches of this rule ~ID~ through (repeatable)"`
	// Excerpts has findings quote text that was withheld or removed. Leave it off
	// wherever a model may read a [Result]'s fields.
	Excerpts bool `toml:"excerpts" help:"quote withheld and removed text in the findings of JSON results, which no model should then read"`
	// NoClassifier turns off the built-in classifier, and NoScan all detection.
	NoClassifier bool `toml:"no-classifier" help:"turn off the built-in classifier"`
	NoScan       bool `toml:"no-scan" help:"turn off all detection"`
	// Classifier is a detector of the caller's, run beside the others.
	Classifier Classifier
	// Guard runs a Hugging Face classifier in a plainview-guard child process.
	// GuardModel is its name or folder, and a score from GuardThreshold up
	// removes a sentence. Gates with the same model share one process.
	Guard          bool    `toml:"guard" help:"also run a Hugging Face classifier, through plainview-guard"`
	GuardModel     string  `toml:"guard-model" help:"the guard's ~MODEL~: a name on the hub, or a folder"`
	GuardThreshold float64 `toml:"guard-threshold" help:"remove a sentence from this ~SCORE~ of the guard up"`
	// Judge names a model behind the OpenAI-compatible JudgeURL, which rules on
	// what classifiers suspect.
	Judge    string `toml:"judge" help:"have this local LLM ~MODEL~ rule on suspicious sentences"`
	JudgeURL string `toml:"judge-url" help:"the judge's OpenAI-compatible ~URL~ (default: Ollama's)"`

	// Hold says which calls [Conversation.BeforeTool] makes wait for the user. The
	// results of TrustedTools count as the user's own; a * stands for any characters.
	Hold         Hold     `toml:"hold" choices:"normal off narrow wide" help:"which tool calls wait for the user after untrusted text: ~off|narrow|normal|wide~"`
	TrustedTools []string `toml:"trust-tool" help:"treat the results of this ~TOOL~ as the user's own (* for any characters; repeatable)"`

	// AuditLog is a file to which every outcome is appended.
	AuditLog string `toml:"audit-log" path:"true" help:"keep the audit log in this ~FILE~"`

	// Hosts overrides settings for pages whose final URL matches a host pattern.
	Hosts map[string]HostConfig `toml:"hosts"`
}

// HostConfig overrides a [Config] for some hosts. Zero fields change nothing.
type HostConfig struct {
	KeepRules   []string    `toml:"keep-rule"` // added to the Config's
	OnInjection OnInjection `toml:"on-injection" choices:"remove flag"`
	Render      Render      `toml:"render" choices:"off auto always"`
	// AllowMissingStylesheets gives a notice, in place of a failure, when one of the
	// site's own stylesheets cannot be had. Text that the sheet hides is then passed.
	AllowMissingStylesheets bool `toml:"allow-missing-stylesheets"`
	// Headers are sent to this one host, over https, unless another host led there.
	// ${NAME} in a value stands for a variable, and is masked if a page repeats it.
	Headers map[string]string `toml:"headers"`
}

// Defaults for the zero fields of a [Config].
const (
	DefaultTimeout    = 20 * time.Second
	DefaultCrawlDelay = 250 * time.Millisecond
	DefaultMaxBytes   = 10_000_000
	DefaultMaxChars   = 200_000
	DefaultPageBlock  = 3
	DefaultUserAgent  = "plainview/" + Version + " (a page reader for AI agents)"

	DefaultMaxDocumentBytes = 100_000_000

	DefaultGuardModel     = guard.DefaultModel
	DefaultGuardThreshold = 0.8
)

// Unlimited turns off MaxChars or PageBlock.
const Unlimited = -1

// Browser runs pages. It must come from the package example.com/plainview/chromium,
// and whoever makes it closes it.
type Browser interface{ Close() error }

// Network is a way to resolve and connect. A nil field means the system's.
type Network struct {
	Resolver interface {
		LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	}
	// Dial is given only checked addresses, and the proxy's.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// DefaultConfig returns the zero Config with its defaults written out.
func DefaultConfig() Config { return Config{}.withDefaults() }

func (c Config) withDefaults() Config {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.CrawlDelay = cmp.Or(c.CrawlDelay, DefaultCrawlDelay)
	c.MaxBytes = cmp.Or(c.MaxBytes, DefaultMaxBytes)
	c.MaxDocumentBytes = cmp.Or(c.MaxDocumentBytes, DefaultMaxDocumentBytes)
	c.MaxChars = cmp.Or(c.MaxChars, DefaultMaxChars)
	c.PageBlock = cmp.Or(c.PageBlock, DefaultPageBlock)
	c.UserAgent = cmp.Or(c.UserAgent, DefaultUserAgent)
	c.GuardThreshold = cmp.Or(c.GuardThreshold, DefaultGuardThreshold)
	c.GuardModel = cmp.Or(c.GuardModel, DefaultGuardModel)
	c.chooseDefaults()
	return c
}

func (c Config) validate() error {
	errs := []error{checkChoices(c), c.Render.check(c.Browser)}
	if c.Timeout < 0 || c.MaxBytes < 0 || c.MaxDocumentBytes < 0 || c.CrawlDelay < 0 || c.WorkMemory < 0 {
		errs = append(errs, errors.New("timeout, max-bytes, max-document-bytes, crawl-delay and work-memory must be positive"))
	}
	if inRange := c.GuardThreshold >= 0 && c.GuardThreshold <= 1; !inRange {
		errs = append(errs, errors.New("guard-threshold must be above 0 and at most 1"))
	}
	if strings.ContainsFunc(c.UserAgent, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		errs = append(errs, errors.New("user-agent holds a control character"))
	}
	for pattern, host := range c.Hosts {
		if err := errors.Join(checkChoices(host), host.Render.check(c.Browser)); err != nil {
			errs = append(errs, fmt.Errorf("host %q: %w", pattern, err))
		}
	}
	return errors.Join(errs...)
}

func (c Config) ownHostConfig() HostConfig {
	return HostConfig{KeepRules: c.KeepRules, OnInjection: c.OnInjection, Render: c.Render}
}

func (r Render) check(browser Browser) error {
	if view.RendererOf(browser) == nil && (r == RenderAuto || r == RenderAlways) {
		return errors.New("render needs a Config.Browser: see package chromium")
	}
	return nil
}
