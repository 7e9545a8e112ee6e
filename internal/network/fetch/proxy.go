package fetch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"

	"example.com/plainview/internal/base/limit"
)

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

// parseProxy never quotes raw, which may hold a password.
func parseProxy(raw string, resolves bool) (*url.URL, error) {
	if raw == "" {
		if resolves {
			return nil, errors.New("proxy-resolves needs a proxy")
		}
		return nil, nil
	}
	if !strings.Contains(raw, "://") {
		raw = "http://" + raw
	}
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || proxyPorts[u.Scheme] == "" {
		return nil, errors.New("proxy: write http://HOST:PORT, https://HOST:PORT or socks5://HOST:PORT")
	}
	u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), proxyPorts[u.Scheme]))
	return u, nil
}

// dialProxy connects to the operator's proxy.
func (c *Client) dialProxy(ctx context.Context) (net.Conn, error) {
	conn, err := c.opt.Dial(ctx, "tcp", c.proxy.Host)
	if err != nil {
		return nil, &Failure{Kind: Proxy, Message: "the proxy cannot be reached", Hint: "check --proxy"}
	}
	if c.proxy.Scheme == "https" {
		config := c.tls.Clone()
		config.ServerName = c.proxy.Hostname()
		return tls.Client(conn, config), nil
	}
	return conn, nil
}

// tunnel connects to address through the proxy. Plain http is tunnelled too:
// given a URL, the proxy would look its name up again.
func (c *Client) tunnel(ctx context.Context, address string) (net.Conn, error) {
	conn, err := c.dialProxy(ctx)
	if err != nil {
		return nil, err
	}
	open := c.connect
	if c.proxy.Scheme == "socks5" {
		open = c.socks
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	tunnelled, err := open(conn, address)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		if _, worded := errors.AsType[*Failure](err); !worded {
			err = &Failure{Kind: Proxy, Message: "the proxy did not open a tunnel", Hint: "check --proxy, its scheme and its password"}
		}
		return nil, err
	}
	return tunnelled, nil
}

func (c *Client) connect(conn net.Conn, address string) (net.Conn, error) {
	req := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address,
		Header: http.Header{"User-Agent": {c.opt.UserAgent}},
	}
	if user := c.proxy.User; user != nil {
		password, _ := user.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return nil, err
	}
	// The far end speaks only when spoken to, so the buffer holds nothing of its.
	resp, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, limit.HeaderBytes)), req) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	return conn, tunnelError(resp.StatusCode)
}

func tunnelError(status int) error {
	hint := "the site may be down, or the proxy may forbid CONNECT to an address or to this port; if it takes only names, an operator can set --proxy-resolves"
	switch status {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired, http.StatusUnauthorized:
		hint = "give its user and password in --proxy"
	}
	return &Failure{Kind: Proxy, Message: fmt.Sprintf("the proxy refused the tunnel with HTTP %d", status), Hint: hint}
}

func (c *Client) socks(conn net.Conn, address string) (net.Conn, error) {
	dialer, err := proxy.FromURL(c.proxy, dialed{conn})
	if err != nil {
		return nil, err
	}
	return dialer.Dial("tcp", address)
}

// dialed hands the SOCKS client a connection that is already open.
type dialed struct{ conn net.Conn }

func (d dialed) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }
