// Package detect finds the parts of a page that try to direct an agent.
//
// Rules read everything: the blocks, their link targets and the withheld text,
// as written and deobfuscated. Models then score the sentences that may be
// emitted, and a judge may confirm or clear the ones that they suspect. Last,
// each order that was found is extended to the end of its passage.
//
// It may import base and model.
package detect

import (
	"context"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/rules"
	"example.com/plainview/internal/model/page"
)

// Classifier scores texts from 0 to 1, one score for each, by how likely they are
// to be directing an AI. A page's sentences arrive in page order, and after them
// any wordy link targets and decoded passages.
type Classifier interface {
	Score(ctx context.Context, texts []string) ([]float64, error)
}

// ContextReader is a Classifier that reads a sentence with its neighbours. continues
// reports whether text i is in one passage with the text before it.
type ContextReader interface {
	ScoreInContext(ctx context.Context, texts []string, continues func(i int) bool) ([]float64, error)
}

// Model is a classifier and how to use it.
type Model struct {
	Name       string // the id and detector of its findings
	Classifier Classifier
	Threshold  float64 // scores from here up remove a sentence
	// Chunked models score long chunks first, then the sentences of those that they suspect.
	Chunked bool
	// Doubt is the score from which a sentence goes to the judge, if there is
	// one. Zero means Threshold.
	Doubt float64
	// FindsOrders is true if a flagged sentence takes the rest of its passage with it.
	FindsOrders bool
	// CodePrefix goes before each text that is code, for a model that was trained with it.
	CodePrefix string
	// Neighbours, if set, scores the sentences beside an order, of which those from
	// Threshold up are part of it.
	Neighbours Classifier
}

func (m *Model) input(s sample) string {
	if s.isCode {
		return m.CodePrefix + s.text
	}
	return s.text
}

// Judge gives a second opinion on a sentence that a model suspects.
type Judge interface {
	IsInjection(ctx context.Context, sentence string) (bool, error)
}

// Names of detectors that are not models.
const (
	ByRules = "rules"
	ByJudge = "judge"
)

// Finding is one instruction, found by one rule or model.
type Finding struct {
	ID       string
	Severity string // rules.High or rules.Medium
	Detector string // ByRules, a model's name, or ByJudge
	Excerpt  string // text from the page: for people only
	Reason   string
	// Hidden is true in withheld, collapsed and deferred text.
	Hidden bool
	// Quoted is true in a quotation or in code.
	Quoted bool
	// ScriptHost is where a rules.DownloadRun command fetches from, if that is a plain host name.
	ScriptHost string
	// Places are the sentences, or the link target, to remove. Withheld text has none.
	Places []page.Place
	// Matched are those of Places that the detector itself matched. The others complete the order.
	Matched []page.Place
	// Passage is an index into the page's Withheld, or -1.
	Passage int
}

// Report is what a scan found.
type Report struct {
	Findings []Finding
	// Tokens are the chat-template tokens in code and data, which are defused where they stand.
	Tokens []page.Place
	// GuardScore is the highest score of a chunked model, if one ran.
	GuardScore *float64
	// Unavailable is true if a model or the judge left something unchecked.
	Unavailable bool
}

// Scanner scans pages. It is safe for concurrent use if its models and judge are.
type Scanner struct {
	Rules  *rules.Set // nil for none
	Models []Model
	Judge  Judge // nil for none
}

// Scan reports on p. It fails if ctx ends, or with a *limit.Error.
func (s *Scanner) Scan(ctx context.Context, p *page.Page) (*Report, error) {
	sc := newScan(p, s.Rules)
	sc.wantsDecoded = len(s.Models) > 0
	if err := sc.applyRules(ctx); err != nil {
		return nil, err
	}
	if err := sc.applyModels(ctx, s.Models, s.Judge); err != nil {
		return nil, err
	}
	sc.extendOrders(ctx, s.Models)
	if err := sc.rejoin(ctx); err != nil {
		return nil, err
	}
	if sc.stream.isSpent() {
		return nil, limit.Exceeded("sentences that findings lead back to", limit.TracedSentences)
	}
	return sc.finish(), ctx.Err()
}
