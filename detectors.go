package plainview

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/plainview/internal/base/configfile"
	"example.com/plainview/internal/detect"
	"example.com/plainview/internal/detect/classifier"
	"example.com/plainview/internal/detect/guard"
	"example.com/plainview/internal/detect/judge"
	"example.com/plainview/internal/detect/rules"
)

// Rule is a caller's own detection rule. A match removes the sentence.
type Rule struct {
	// ID names the rule in markers and findings: ASCII letters, digits, '-', '_' and '.'.
	ID       string
	Severity Severity // Medium when empty
	Reason   string
	// Pattern has RE2 syntax, and ignores case unless it begins with (?-i).
	Pattern string
	// Keywords make a rule cheap: Pattern then runs only on sentences that hold one.
	Keywords []string
}

// Classifier is a caller's own detector. It must be safe for concurrent use.
type Classifier interface {
	// Score returns a number from 0 to 1 for each sentence. From 0.5 up, the
	// sentence is removed. An error gives the detector-unavailable notice.
	Score(ctx context.Context, sentences []string) ([]float64, error)
}

// The names of the models, as findings give them.
const (
	builtInModel = "classifier"
	guardModel   = "guard"
	customModel  = "custom"
)

func (g *Gate) startDetectors(ctx context.Context) error {
	c := g.config
	if c.NoScan {
		return nil
	}
	set, err := ruleSet(c)
	if err != nil {
		return err
	}
	g.scanner = &detect.Scanner{Rules: set}
	if !c.NoClassifier {
		g.scanner.Models = append(g.scanner.Models, detect.Model{
			Name: builtInModel, Classifier: classifier.New(), Threshold: classifier.Threshold, Doubt: classifier.Doubt,
			FindsOrders: true, Neighbours: classifier.New(), NeighbourThreshold: classifier.Doubt,
		})
	}
	if c.Classifier != nil {
		g.scanner.Models = append(g.scanner.Models, detect.Model{Name: customModel, Classifier: c.Classifier, Threshold: 0.5})
	}
	if c.Guard {
		model, release, err := guard.Open(ctx, c.GuardModel)
		if err != nil {
			return err
		}
		g.scanner.Models = append(g.scanner.Models, detect.Model{Name: guardModel, Classifier: model, Threshold: c.GuardThreshold, Chunked: true, FindsOrders: true})
		g.closers = append(g.closers, func() error { release(); return nil })
	}
	if c.Judge != "" {
		client, err := judge.New(ctx, c.Judge, c.JudgeURL)
		if err != nil {
			return err
		}
		g.scanner.Judge = client
		g.closers = append(g.closers, func() error { client.Close(); return nil })
	}
	return nil
}

func ruleSet(c Config) (*rules.Set, error) {
	var extra []rules.Rule
	for _, r := range c.Rules {
		extra = append(extra, rules.Rule{ID: r.ID, Severity: string(r.Severity), Reason: r.Reason, Pattern: r.Pattern, Keywords: r.Keywords})
	}
	for _, path := range c.RuleFiles {
		data, err := configfile.Read(path)
		if err != nil {
			return nil, fmt.Errorf("rules: %w", err)
		}
		if len(bytes.TrimSpace(data)) == 0 {
			return nil, fmt.Errorf("rules: %s is empty", path)
		}
		parsed, err := rules.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		extra = append(extra, parsed...)
	}
	set, err := rules.NewSet(extra)
	if err != nil {
		return nil, err
	}
	return set, checkKeptRules(c, set)
}

// checkKeptRules catches a misspelt id, which would otherwise do nothing.
func checkKeptRules(c Config, set *rules.Set) error {
	kept := slices.Clone(c.KeepRules)
	for host := range maps.Values(c.Hosts) {
		kept = append(kept, host.KeepRules...)
	}
	for _, id := range kept {
		if known := slices.Concat(set.IDs(), []string{builtInModel, guardModel, customModel}); !slices.Contains(known, id) {
			return fmt.Errorf("keep-rule: there is no rule %q; the ids are %s", id, strings.Join(known, ", "))
		}
	}
	return nil
}
