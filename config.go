package plainview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"example.com/plainview/internal/detect/guard"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
)

// Config is the operator's policy. The zero value is the recommended default.
// Nothing that a page or a model supplies can change it.
type Config struct {
	// AllowHosts, if not empty, lists the only hosts that pages and redirects
	// may come from. DenyHosts get no request at all. "*.example.com" stands for
	// the subdomains of example.com.
	AllowHosts, DenyHosts []string
	// AllowPrivate opens non-public addresses, each as HOST:PORT or a CIDR, and
	// AllowPorts opens ports besides 80 and 443. A page from elsewhere cannot
	// lead into either.
	AllowPrivate []string
	AllowPorts   []int
	// URLs says whether an agent may ask for a URL that it made up. Under
	// [URLsSeen], Vouch may admit one that the user gave to another process.
	URLs  URLs
	Vouch func(url string) bool

	// Timeout bounds a whole request, processing included. MaxBytes bounds a
	// page and all that it loads, after decompression.
	Timeout   time.Duration
	MaxBytes  int
	UserAgent string
	// MaxDocumentBytes takes the place of MaxBytes for PDF, mail and Word.
	MaxDocumentBytes int
	// CrawlDelay is the least time between a crawl's pages from one host.
	CrawlDelay time.Duration
	// WorkMemory, unless zero, makes concurrent requests take turns so that they
	// need about this many bytes together. One whose Timeout passes while it waits
	// fails with [ErrBusy].
	WorkMemory int

	// Proxy is an http, https or socks5 URL to tunnel through. The environment's
	// proxy variables are never obeyed.
	Proxy string
	// ProxyResolves leaves name look-ups to the proxy, so addresses go unchecked.
	ProxyResolves bool
	// CAFile holds PEM certificates to trust besides the system's.
	CAFile string
	// Resolver is a DNS server to ask: IP, IP:PORT or tls://IP.
	Resolver string
	// FakeIP lists CIDRs that DNS answers, but not URLs, may point into.
	FakeIP []string
	// Network replaces the system's resolver and dialer. Policy still applies.
	Network Network

	Format  Format
	Content Content
	// MaxChars is the size of one page of output, or [Unlimited].
	MaxChars     int
	Images       Images
	KeepDataURIs bool
	// Strict withholds collapsed and deferred text too.
	Strict bool
	// NoDocuments refuses PDF, mail and Word as downloads. OCR passes the OCR
	// layer of a scanned PDF, labelled, though it cannot be verified.
	NoDocuments, OCR bool
	// OnCompile, unless nil, is called before the PDF reader is compiled. That takes
	// seconds, and the result is kept in the user's cache folder.
	OnCompile func()
	// Render says when pages run in Browser.
	Render  Render
	Browser Browser

	OnInjection OnInjection
	// PageBlock is how many high-severity hits drop a page, or [Unlimited].
	PageBlock int
	// Rules and the rules in RuleFiles are added to the built-in ones.
	Rules     []Rule
	RuleFiles []string
	// KeepRules lists rule ids whose matches are reported but let through.
	KeepRules []string
	// Excerpts has findings quote text that was withheld or removed. Leave it off
	// wherever a model may read a [Result]'s fields.
	Excerpts bool
	// NoClassifier turns off the built-in classifier, and NoScan all detection.
	NoClassifier, NoScan bool
	// Classifier is a detector of the caller's, run beside the others.
	Classifier Classifier
	// Guard runs a Hugging Face classifier in a plainview-guard child process.
	// GuardModel is its name or folder, and a score from GuardThreshold up
	// removes a sentence. Gates with the same model share one process.
	Guard          bool
	GuardModel     string
	GuardThreshold float64
	// Judge names a model behind the OpenAI-compatible JudgeURL, which rules on
	// what classifiers suspect.
	Judge, JudgeURL string

	// Hold says which calls [Conversation.BeforeTool] makes wait for the user. The
	// results of TrustedTools count as the user's own; a * stands for any characters.
	Hold         Hold
	TrustedTools []string

	// AuditLog is a file to which every outcome is appended.
	AuditLog string

	// Hosts overrides settings for pages whose final URL matches a host pattern.
	Hosts map[string]HostConfig
}

// HostConfig overrides a [Config] for some hosts. Zero fields change nothing.
type HostConfig struct {
	KeepRules   []string // added to the Config's
	OnInjection OnInjection
	Render      Render
	// AllowMissingStylesheets gives a notice, in place of a failure, when one of the
	// site's own stylesheets cannot be had. Text that the sheet hides is then passed.
	AllowMissingStylesheets bool
	// Headers are sent to this one host, over https, unless another host led there.
	// ${NAME} in a value stands for a variable, and is masked if a page repeats it.
	Headers map[string]string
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

// Format is the form of the output.
type Format string

// The formats. The first is the default, as in each list below.
const (
	FormatMarkdown Format = "markdown"
	FormatText     Format = "text"
)

// Content is how much of a page is returned.
type Content string

// The amounts of content.
const (
	ContentAll  Content = "all" // with site navigation and footers last
	ContentMain Content = "main"
)

// Images is what is kept of images. Each value adds to the one before.
type Images string

// The treatments of images.
const (
	ImagesNone     Images = "none"
	ImagesAlt      Images = "alt"
	ImagesSameSite Images = "same-site"
	ImagesAll      Images = "all"
)

// OnInjection is what a finding leads to.
type OnInjection string

// The responses to a finding.
const (
	OnInjectionRemove OnInjection = "remove"
	OnInjectionFlag   OnInjection = "flag" // removes and blocks nothing
)

// Render is when a page runs in a browser.
type Render string

// The render modes.
const (
	RenderOff    Render = "off"
	RenderAuto   Render = "auto" // only where scripts build the page, or may hide text
	RenderAlways Render = "always"
)

// Browser runs pages. The package example.com/plainview/chromium provides the
// only one, and whoever makes it closes it.
type Browser interface {
	Render(ctx context.Context, page *resource.Response, load resource.Loader) (*view.Document, error)
}

// Network is a way to resolve and connect. A nil field means the system's.
type Network struct {
	Resolver interface {
		LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	}
	// Dial is given only checked addresses, and the proxy's.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

func (c Config) withDefaults() Config {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.CrawlDelay = cmp.Or(c.CrawlDelay, DefaultCrawlDelay)
	c.MaxBytes = cmp.Or(c.MaxBytes, DefaultMaxBytes)
	c.MaxDocumentBytes = cmp.Or(c.MaxDocumentBytes, DefaultMaxDocumentBytes)
	c.MaxChars = cmp.Or(c.MaxChars, DefaultMaxChars)
	c.PageBlock = cmp.Or(c.PageBlock, DefaultPageBlock)
	c.UserAgent = cmp.Or(c.UserAgent, DefaultUserAgent)
	c.GuardThreshold = cmp.Or(c.GuardThreshold, DefaultGuardThreshold)
	c.Images = cmp.Or(c.Images, ImagesNone)
	return c
}

func (c Config) validate() error {
	errs := []error{
		oneOf("urls", c.URLs, URLsAny, URLsSeen),
		oneOf("format", c.Format, FormatMarkdown, FormatText),
		oneOf("content", c.Content, ContentAll, ContentMain),
		oneOf("images", c.Images, ImagesNone, ImagesAlt, ImagesSameSite, ImagesAll),
		c.ownHostConfig().validate(c.Browser),
		c.toolPolicy().Validate(),
	}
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
		if err := host.validate(c.Browser); err != nil {
			errs = append(errs, fmt.Errorf("host %q: %w", pattern, err))
		}
	}
	return errors.Join(errs...)
}

func (c Config) ownHostConfig() HostConfig {
	return HostConfig{KeepRules: c.KeepRules, OnInjection: c.OnInjection, Render: c.Render}
}

func (h HostConfig) validate(browser Browser) error {
	if browser == nil && (h.Render == RenderAuto || h.Render == RenderAlways) {
		return errors.New("render needs a Config.Browser: see package chromium")
	}
	return errors.Join(
		oneOf("on-injection", h.OnInjection, OnInjectionRemove, OnInjectionFlag),
		oneOf("render", h.Render, RenderOff, RenderAuto, RenderAlways),
	)
}

func oneOf[T ~string](name string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, a := range allowed {
		names[i] = string(a)
	}
	return fmt.Errorf("%s must be one of %s", name, strings.Join(names, ", "))
}
