package plainview

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/network/policy"
)

// boundHeaders are the operator's headers for single hosts.
type boundHeaders struct {
	byHost map[policy.Host]http.Header
	// secrets are the parts of their values that a server must not pass on to the model.
	secrets []string
}

// leastSecretBytes keeps a short value from being masked wherever it occurs by chance.
const leastSecretBytes = 8

func bindHeaders(hosts map[string]HostConfig) (boundHeaders, error) {
	b := boundHeaders{byHost: map[policy.Host]http.Header{}}
	for name, host := range hosts {
		if len(host.Headers) == 0 {
			continue
		}
		pattern, err := policy.ParsePattern(name)
		only, isOne := pattern.OnlyHost()
		if err != nil || !isOne {
			return b, fmt.Errorf("host %q: headers are bound to one host, so write it without *", name)
		}
		b.byHost[only] = http.Header{}
		for header, template := range host.Headers {
			value, err := b.expand(header, template)
			if err != nil {
				return b, fmt.Errorf("host %q: header %q: %w", name, header, err)
			}
			b.byHost[only].Set(header, value)
		}
	}
	return b, nil
}

// expand fills in ${VARIABLE}, and notes what is secret. Its errors never quote a value.
func (b *boundHeaders) expand(header, template string) (value string, err error) {
	var secrets []string
	value = regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(template, func(reference string) string {
		variable := strings.Trim(reference, "${}")
		secret := strings.TrimSpace(os.Getenv(variable))
		if secret == "" {
			err = fmt.Errorf("the variable %s is not set", variable)
		}
		secrets = append(secrets, secret)
		return secret
	})
	switch {
	case err != nil:
		return "", err
	case !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(value):
		return "", errors.New("it holds a character that headers cannot")
	case slices.Contains([]string{"Host", "Accept-Encoding", "Connection", "Content-Length", "Range", "Transfer-Encoding"}, http.CanonicalHeaderKey(header)):
		return "", errors.New("it would change how the response is read")
	case leak.IsSecretName(header):
		secrets = append(secrets, value[strings.LastIndexByte(value, ' ')+1:]) // without a scheme such as Bearer
	}
	for _, secret := range secrets {
		if len(secret) >= leastSecretBytes {
			b.secrets = append(b.secrets, secret, url.QueryEscape(secret), strings.ReplaceAll(secret, "/", `\/`))
		}
	}
	return value, nil
}

// asVariables has the leak check refuse a URL that carries one of the secrets.
func (b boundHeaders) asVariables() []string {
	var environ []string
	for _, secret := range b.secrets {
		environ = append(environ, "HEADER_SECRET="+secret)
	}
	return environ
}

// mask overwrites each secret with as many asterisks, so that offsets still hold.
func (b boundHeaders) mask(text string) string {
	for _, secret := range b.secrets {
		text = strings.ReplaceAll(text, secret, strings.Repeat("*", len(secret)))
	}
	return text
}

// maskPage masks what a server echoed, before p is scanned or shared.
func (b boundHeaders) maskPage(p *page.Page) {
	if len(b.secrets) == 0 {
		return
	}
	echoed := false
	mask := func(text *string) {
		masked := b.mask(*text)
		*text, echoed = masked, echoed || masked != *text
	}
	for i := range p.Blocks {
		mask(&p.Blocks[i].Text)
		for j := range p.Blocks[i].Spans {
			mask(&p.Blocks[i].Spans[j].Target)
		}
	}
	for i := range p.Anchors {
		mask(&p.Anchors[i].Name)
	}
	if echoed {
		p.Notices = append(p.Notices, page.SecretMasked)
	}
}
