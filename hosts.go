package plainview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/plainview/internal/network/policy"
)

type hostOverride struct {
	pattern policy.Pattern
	config  HostConfig
}

// parseOverrides orders patterns from general to specific, so that the closest match wins.
func parseOverrides(hosts map[string]HostConfig) ([]hostOverride, error) {
	specificity := func(s string) int { return len(strings.TrimPrefix(s, "*.")) }
	names := slices.SortedFunc(maps.Keys(hosts), func(a, b string) int {
		return cmp.Or(specificity(a)-specificity(b), strings.Compare(a, b))
	})
	var overrides []hostOverride
	for _, name := range names {
		pattern, err := policy.ParsePattern(name)
		if err != nil {
			return nil, fmt.Errorf("hosts: %w", err)
		}
		overrides = append(overrides, hostOverride{pattern, hosts[name]})
	}
	return overrides, nil
}

// settingsFor returns what applies to content served from u, which is nil for
// content at hand. It is the final URL, so that a trusted host's open redirect
// lends its trust to nobody.
func (g *Gate) settingsFor(u *policy.URL) HostConfig {
	settings := g.config.ownHostConfig()
	for _, o := range g.overrides {
		if u != nil && o.pattern.Matches(u.Host()) {
			settings.KeepRules = slices.Concat(settings.KeepRules, o.config.KeepRules)
			settings.OnInjection = cmp.Or(o.config.OnInjection, settings.OnInjection)
			settings.AllowMissingStylesheets = settings.AllowMissingStylesheets || o.config.AllowMissingStylesheets
			settings.Render = cmp.Or(o.config.Render, settings.Render)
		}
	}
	return settings
}
