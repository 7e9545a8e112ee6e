package fetch

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/plainview/internal/base/limit"
)

// Kind is the stable name of a way to fail.
type Kind string

// The ways to fail.
const (
	DNS         Kind = "dns"
	Connection  Kind = "connection"
	TLS         Kind = "tls"
	Proxy       Kind = "proxy"
	Timeout     Kind = "timeout"
	NotFound    Kind = "not-found"
	RateLimited Kind = "rate-limited"
	BotWall     Kind = "bot-wall"
	HTTP        Kind = "http"
)

// Failure is a request that was allowed and did not work. It wraps nothing:
// the errors of net/http and crypto/tls quote the server.
type Failure struct {
	Kind       Kind
	Message    string
	Hint       string // what to do next
	Status     int
	RetryAfter time.Duration
	// Body is what the server sent with an error's status, or nil. It is unscanned.
	Body *Document
}

func (f *Failure) Error() string { return f.Message }

// TimedOut is the failure for a deadline that passed.
func TimedOut() *Failure {
	return &Failure{Kind: Timeout, Message: "timed out", Hint: "try once more; an operator can raise --timeout"}
}

func dnsFailure(err error) *Failure {
	if dns, ok := errors.AsType[*net.DNSError](err); err == nil || ok && dns.IsNotFound {
		return &Failure{Kind: DNS, Message: "DNS has no address for the host", Hint: "check the spelling of the URL"}
	}
	return &Failure{Kind: DNS, Message: "the DNS look-up failed", Hint: "check the network or --resolver, then try again"}
}

// reword turns a transport's error into our own words.
func reword(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if exceeded, ok := errors.AsType[*limit.Error](err); ok {
		return exceeded
	}
	if failure := tlsFailure(err); failure != nil {
		return failure
	}
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return TimedOut()
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return &Failure{Kind: Connection, Message: "the connection was refused, or there is no route to the host", Hint: "the site may be down; try again later"}
	}
	return &Failure{Kind: Connection, Message: "the server broke off or sent a malformed response", Hint: "try again later"}
}

func tlsFailure(err error) *Failure {
	const avoid = "the site cannot be verified; use another source"
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return &Failure{Kind: TLS, Message: "the TLS certificate is from an unknown authority", Hint: "an operator can trust a private one with --ca-file"}
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return &Failure{Kind: TLS, Message: "the TLS certificate is for another host", Hint: avoid}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Failure{Kind: TLS, Message: "the TLS certificate has expired or is not valid", Hint: avoid}
	}
	// crypto/tls gives most handshake errors no type.
	if strings.HasPrefix(strings.TrimPrefix(err.Error(), "remote error: "), "tls: ") {
		return &Failure{Kind: TLS, Message: "the TLS handshake failed", Hint: "the server may not speak https on this port"}
	}
	return nil
}

func statusFailure(resp *http.Response, body *Document) *Failure {
	status := resp.StatusCode
	f := &Failure{Kind: HTTP, Status: status, Body: body, Message: strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))}
	switch {
	case isBotWall(resp, body):
		f.Kind, f.Hint = BotWall, "the site turns programs away; use another source, or ask the user to open the page"
		f.Message, f.Body = f.Message+": a bot wall", nil
	case status == http.StatusNotFound || status == http.StatusGone:
		f.Kind, f.Hint = NotFound, "check the URL, or look for the page from the site's front page"
	case status == http.StatusTooManyRequests:
		f.Kind, f.Hint = RateLimited, "wait a minute before asking this site again"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		f.Hint = "the page is not public; use another source, or an operator can bind a token to this host with its headers setting"
	case status >= 500:
		f.Hint = "the server has a fault; try again later"
	}
	if f.RetryAfter = retryAfter(resp.Header.Get("Retry-After")); f.RetryAfter > 0 && f.Kind != BotWall {
		f.Hint = fmt.Sprintf("wait %d seconds before asking this site again", f.RetryAfter/time.Second)
	}
	return f
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at).Round(time.Second), 0)
	}
	return 0
}

// challengeMarks are found in the refusal pages of the common bot defences.
var challengeMarks = []string{
	"captcha", "challenge-platform", "cf-chl", "cf_chl", "just a moment", "checking your browser",
	"you are human", "are you a robot", "_incapsula_resource", "datadome", "anubis_challenge", "ddos-guard",
}

func isBotWall(resp *http.Response, body *Document) bool {
	if isChallenge(resp.Header) {
		return true
	}
	switch resp.StatusCode {
	case http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable:
	default:
		return false
	}
	// An API that speaks of a captcha is explaining its error.
	if body == nil || strings.HasSuffix(body.MediaType, "json") {
		return false
	}
	head := bytes.ToLower(body.Body[:min(len(body.Body), 32<<10)])
	for _, mark := range challengeMarks {
		if bytes.Contains(head, []byte(mark)) {
			return true
		}
	}
	return false
}

// isChallenge knows the headers by which Cloudflare and AWS declare one.
func isChallenge(h http.Header) bool {
	return h.Get("Cf-Mitigated") == "challenge" || h.Get("X-Amzn-Waf-Action") != ""
}
