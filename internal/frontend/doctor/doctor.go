// Package doctor says which protections are in force. It starts the browser and
// the detectors that the settings ask for, and connects to nothing else.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"example.com/plainview"
	"example.com/plainview/chromium"
	"example.com/plainview/internal/frontend/settings"
	"example.com/plainview/internal/frontend/setup"
)

// State is how a protection stands.
type State string

// The states.
const (
	On     State = "on"
	Off    State = "off"    // optional, and not chosen
	Weak   State = "weak"   // loosened by a setting or by this machine, or out of date
	Broken State = "broken" // chosen, and not working
)

// Check is one line of the report.
type Check struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
}

// Examine reports on s. If target is not empty, it also puts that URL through
// policy, which looks its name up and so shows fake-IP DNS.
func Examine(ctx context.Context, s settings.Settings, target string) []Check {
	checks := []Check{config(ctx, s), reach(s), proxy(s), resolver(s)}
	if target != "" {
		checks = append(checks, lookUp(ctx, s, target))
	}
	checks = append(checks, urls(s), scanning(s), classifier(s), guard(ctx, s), judge(ctx, s), browser(ctx, s), auditLog(ctx, s))
	for _, name := range setup.Hosts() {
		checks = append(checks, host(name))
	}
	return checks
}

// withoutExtras leaves out the parts that have a check of their own.
func withoutExtras(s settings.Settings) settings.Settings {
	s.Guard, s.Judge, s.Render, s.Hosts, s.AuditLog = false, "", "", nil, ""
	return s
}

// try reads a small page under s.
func try(ctx context.Context, s settings.Settings) error {
	gate, err := s.Open(ctx)
	if err != nil {
		return err
	}
	result, err := gate.Clean(ctx, []byte("<p>The library opens at nine."), plainview.Source{})
	if slices.Contains(result.Notices, "detector-unavailable") {
		err = errors.New("it started, but gave no answer")
	}
	return errors.Join(err, gate.Close())
}

func tried(name, detail string, err error) Check {
	if err != nil {
		return Check{name, Broken, err.Error()}
	}
	return Check{name, On, detail}
}

func config(ctx context.Context, s settings.Settings) Check {
	plain := withoutExtras(s)
	plain.Hosts = map[string]plainview.HostConfig{}
	for pattern, overrides := range s.Hosts {
		overrides.Render = ""
		plain.Hosts[pattern] = overrides
	}
	return tried("settings", cmp.Or(s.File, "no file at "+settings.DefaultFile()), try(ctx, plain))
}

func reach(s settings.Settings) Check {
	c := Check{"addresses", On, "public ones, on ports 80 and 443"}
	if len(s.AllowPrivate) > 0 {
		c.State, c.Detail = Weak, c.Detail+"; also "+strings.Join(s.AllowPrivate, ", ")
	}
	if len(s.AllowPorts) > 0 {
		c.State, c.Detail = Weak, fmt.Sprintf("%s; also ports %v", c.Detail, s.AllowPorts)
	}
	if len(s.AllowHosts) > 0 {
		c.Detail += "; pages only from " + strings.Join(s.AllowHosts, ", ")
	}
	if len(s.DenyHosts) > 0 {
		c.Detail += "; never " + strings.Join(s.DenyHosts, ", ")
	}
	return c
}

func proxy(s settings.Settings) Check {
	if name := s.UnusedProxyVariable(); name != "" {
		return Check{"proxy", Off, name + " is set but not used; to use it, give --proxy"}
	}
	if s.Proxy == "" {
		return Check{"proxy", Off, "connections are direct"}
	}
	where := "the proxy" // with no user or password
	if u, err := url.Parse(s.Proxy); err == nil && u.Host != "" {
		where = u.Scheme + "://" + u.Host
	}
	if s.ProxyResolves {
		return Check{"proxy", Weak, where + " looks names up, so addresses go unchecked"}
	}
	return Check{"proxy", On, "tunnels through " + where + " to checked addresses"}
}

func resolver(s settings.Settings) Check {
	name := cmp.Or(s.Resolver, "the system's")
	switch {
	case s.ProxyResolves:
		return Check{"resolver", Off, "left to the proxy"}
	case len(s.FakeIP) > 0:
		return Check{"resolver", Weak, name + "; answers in " + strings.Join(s.FakeIP, ", ") + " go unchecked"}
	}
	return Check{"resolver", On, name + "; every answer is checked"}
}

func lookUp(ctx context.Context, s settings.Settings, target string) Check {
	gate, err := withoutExtras(s).Open(ctx)
	if err != nil {
		return tried("url", "", err)
	}
	gate.Conversation().UserGave(target)
	err = gate.Check(ctx, target)
	if blocked, ok := errors.AsType[*plainview.BlockedError](err); ok && blocked.Hint != "" {
		err = fmt.Errorf("%w: %s", err, blocked.Hint)
	}
	return tried("url", "allowed", errors.Join(err, gate.Close()))
}

func urls(s settings.Settings) Check {
	if s.URLs == plainview.URLsSeen {
		return Check{"leak checks", On, "URLs with a canary or a secret are refused, and so are made-up ones"}
	}
	return Check{"leak checks", On, "URLs with a canary or a secret are refused; --urls seen refuses made-up ones too"}
}

func scanning(s settings.Settings) Check {
	trusted := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Hosts)), func(pattern string) bool {
		return len(s.Hosts[pattern].KeepRules) == 0 && s.Hosts[pattern].OnInjection != plainview.OnInjectionFlag
	})
	switch {
	case s.NoScan:
		return Check{"rules", Weak, "--no-scan turns off all detection"}
	case s.OnInjection == plainview.OnInjectionFlag:
		return Check{"rules", Weak, "findings are reported, and left in the text"}
	case len(s.KeepRules) > 0:
		return Check{"rules", Weak, "matches are removed, but for " + strings.Join(s.KeepRules, ", ")}
	case s.PageBlock == 0:
		return Check{"rules", Weak, "matches are removed, and no page is blocked"}
	case len(trusted) > 0:
		return Check{"rules", Weak, "matches are removed, but not all of them on " + strings.Join(trusted, ", ")}
	}
	return Check{"rules", On, fmt.Sprintf("matches are removed; a page is blocked at %d high-severity hits", s.PageBlock)}
}

func classifier(s settings.Settings) Check {
	if s.NoScan || s.NoClassifier {
		return Check{"classifier", Weak, "turned off"}
	}
	return Check{"classifier", On, "built in"}
}

func guard(ctx context.Context, s settings.Settings) Check {
	if !s.Guard || s.NoScan {
		return Check{"guard", Off, "--guard adds a Hugging Face classifier"}
	}
	only := withoutExtras(s)
	only.Guard = true
	return tried("guard", cmp.Or(s.GuardModel, "the default model"), try(ctx, only))
}

func judge(ctx context.Context, s settings.Settings) Check {
	if s.Judge == "" || s.NoScan {
		return Check{"judge", Off, "--judge MODEL adds a local LLM"}
	}
	if s.NoClassifier && !s.Guard {
		return Check{"judge", Weak, "it is never asked, since no classifier is on"}
	}
	only := withoutExtras(s)
	only.Judge = s.Judge
	return tried("judge", s.Judge, try(ctx, only))
}

func browser(ctx context.Context, s settings.Settings) Check {
	path, err := chromium.Find(s.Chromium)
	switch {
	case !s.Renders() && err != nil:
		return Check{"chromium", Off, "not found; --render needs it"}
	case !s.Renders():
		return Check{"chromium", Off, "--render would use " + path}
	}
	only := withoutExtras(s)
	only.Render = plainview.RenderAlways
	c := tried("chromium", path, try(ctx, only))
	if c.State == On && os.Geteuid() == 0 {
		c.State, c.Detail = Weak, path+", without its own sandbox, because this is root"
	}
	return c
}

func auditLog(ctx context.Context, s settings.Settings) Check {
	if s.AuditLog == "" {
		return Check{"audit log", Off, "--audit-log FILE keeps one"}
	}
	only := withoutExtras(s)
	only.AuditLog = s.AuditLog
	gate, err := only.Open(ctx)
	if err == nil {
		err = gate.Close()
	}
	return tried("audit log", s.AuditLog, err)
}

func host(name string) Check {
	self, err := os.Executable()
	if err != nil {
		return tried(name, "", err)
	}
	switch status, err := setup.Inspect(name, self); {
	case err != nil:
		return Check{name, Broken, err.Error()}
	case !status.Installed:
		return Check{name, Off, "plainview setup " + name + " wires it in"}
	case status.Advice != "":
		return Check{name, Weak, status.Advice}
	}
	return Check{name, On, "set up"}
}
