package view

import "context"

type wantRulesKey struct{}

// WantRules asks for the Rule and Sheet of each [Cause] even where they are
// costly to find, as they are in a browser.
func WantRules(ctx context.Context) context.Context {
	return context.WithValue(ctx, wantRulesKey{}, true)
}

// RulesWanted reports whether ctx comes from [WantRules].
func RulesWanted(ctx context.Context) bool { return ctx.Value(wantRulesKey{}) != nil }
