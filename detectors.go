package plainview

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/plainview/internal/base/configfile"
	"example.com/plainview/internal/base/lazy"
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

// detectors keeps what is costly to start, for a gate and for every set of
// [Options] that it is used with.
type detectors struct {
	fileRules func() ([]rules.Rule, error)
	builtIn   *classifier.Model
	guards    *lazy.Pool[*guard.Guard]
	judges    *lazy.Pool[*judge.Client]
}

func newDetectors(c Config) *detectors {
	return &detectors{
		fileRules: sync.OnceValues(func() ([]rules.Rule, error) { return readRuleFiles(c.RuleFiles) }),
		builtIn:   classifier.New(),
		guards:    lazy.NewPool(guard.Open),
		judges: lazy.NewPool(func(ctx context.Context, model string) (*judge.Client, func(), error) {
			client, err := judge.New(ctx, model, c.JudgeURL)
			if err != nil {
				return nil, nil, err
			}
			return client, client.Close, nil
		}),
	}
}

func (d *detectors) close() {
	d.guards.Close()
	d.judges.Close()
}

// scanner returns the detectors that c asks for, or nil for none.
func (d *detectors) scanner(ctx context.Context, c Config) (*detect.Scanner, error) {
	if c.NoScan {
		return nil, nil
	}
	set, err := d.ruleSet(c)
	if err != nil {
		return nil, err
	}
	s := &detect.Scanner{Rules: set}
	if !c.NoClassifier {
		s.Models = append(s.Models, detect.Model{
			Name: builtInModel, Classifier: d.builtIn, Threshold: classifier.Threshold, Doubt: classifier.Doubt,
			FindsOrders: true, CodePrefix: classifier.CodePrefix, Neighbours: classifier.ForNeighbours(),
		})
	}
	if c.Classifier != nil {
		s.Models = append(s.Models, detect.Model{Name: customModel, Classifier: c.Classifier, Threshold: 0.5})
	}
	if c.Guard {
		model, err := d.guards.Get(ctx, c.GuardModel)
		if err != nil {
			return nil, err
		}
		s.Models = append(s.Models, detect.Model{Name: guardModel, Classifier: model, Threshold: c.GuardThreshold, Chunked: true, FindsOrders: true})
	}
	if c.Judge != "" {
		if s.Judge, err = d.judges.Get(ctx, c.Judge); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (d *detectors) ruleSet(c Config) (*rules.Set, error) {
	var extra []rules.Rule
	for _, r := range c.Rules {
		extra = append(extra, rules.Rule{ID: r.ID, Severity: string(r.Severity), Reason: r.Reason, Pattern: r.Pattern, Keywords: r.Keywords})
	}
	fromFiles, err := d.fileRules()
	if err != nil {
		return nil, err
	}
	set, err := rules.NewSet(append(extra, fromFiles...))
	if err != nil {
		return nil, err
	}
	return set, checkKeptRules(c, set)
}

func readRuleFiles(paths []string) ([]rules.Rule, error) {
	var all []rules.Rule
	for _, path := range paths {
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
		all = append(all, parsed...)
	}
	return all, nil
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
