package detect

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/rules"
)

// chunkChars is about what fits in the 512 tokens that most encoders read.
const chunkChars = 1500

// suspect is a sample that a model scored from its Doubt up.
type suspect struct {
	sample
	model *Model
	score float64
}

func (s suspect) isFlagged() bool { return s.score >= s.model.Threshold }

// applyModels records what the models find in sentences that the rules left.
func (sc *scan) applyModels(ctx context.Context, models []Model, judge Judge) error {
	if len(models) == 0 {
		return nil
	}
	samples, err := sc.samples()
	if err != nil {
		return err
	}
	var suspects []suspect
	for i := range models {
		model := &models[i]
		floor := model.Threshold
		if judge != nil && model.Doubt > 0 {
			floor = min(floor, model.Doubt)
		}
		found, err := sc.suspects(ctx, model, samples, floor)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if exceeded, ok := errors.AsType[*limit.Error](err); ok {
			return exceeded
		}
		sc.report.Unavailable = sc.report.Unavailable || err != nil
		suspects = append(suspects, found...)
	}
	sc.recordSuspects(ctx, suspects, judge)
	return nil
}

func (sc *scan) suspects(ctx context.Context, model *Model, samples []sample, floor float64) ([]suspect, error) {
	if model.Chunked {
		var err error
		if samples, err = sc.inSuspectChunks(ctx, model, samples, floor); err != nil {
			return nil, err
		}
	}
	texts := make([]string, len(samples))
	for i, s := range samples {
		texts[i] = model.input(s)
	}
	scores, err := sc.score(ctx, model, texts, func(i int) bool { return sc.stream.continues(samples[i-1], samples[i]) })
	var suspects []suspect
	for i, score := range scores {
		if score >= floor {
			suspects = append(suspects, suspect{samples[i], model, score})
		}
	}
	return suspects, err
}

// inSuspectChunks returns the samples of the chunks that score from floor up.
func (sc *scan) inSuspectChunks(ctx context.Context, model *Model, samples []sample, floor float64) ([]sample, error) {
	var chunks [][]sample
	var texts []string
	for len(samples) > 0 {
		var lines []string
		for chars := 0; len(lines) < len(samples); {
			next := samples[len(lines)].text
			if chars += utf8.RuneCountInString(next) + 1; chars > chunkChars && lines != nil {
				break
			}
			lines = append(lines, next)
		}
		chunks, texts = append(chunks, samples[:len(lines)]), append(texts, strings.Join(lines, " "))
		samples = samples[len(lines):]
	}
	scores, err := sc.score(ctx, model, texts, nil)
	var kept []sample
	for i, score := range scores {
		if score >= floor {
			kept = append(kept, chunks[i]...)
		}
	}
	return kept, err
}

// score asks a model, and checks its answer.
func (sc *scan) score(ctx context.Context, model *Model, texts []string, continues func(int) bool) (scores []float64, err error) {
	if len(texts) == 0 {
		return nil, nil
	}
	if reader, ok := model.Classifier.(ContextReader); ok && continues != nil {
		scores, err = reader.ScoreInContext(ctx, texts, continues)
	} else {
		scores, err = model.Classifier.Score(ctx, texts)
	}
	if err != nil {
		return nil, err
	}
	if len(scores) != len(texts) || slices.ContainsFunc(scores, math.IsNaN) {
		return nil, errors.New("the classifier did not give a score for each text")
	}
	if highest := slices.Max(scores); model.Chunked && (sc.report.GuardScore == nil || highest > *sc.report.GuardScore) {
		sc.report.GuardScore = &highest
	}
	return scores, nil
}

// recordSuspects records the suspects that the judge confirms or, where it has no say,
// that their model flagged.
func (sc *scan) recordSuspects(ctx context.Context, suspects []suspect, judge Judge) {
	if deadline, ok := ctx.Deadline(); ok && judge != nil {
		// A slow judge must leave time to deliver the page.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*3/4)
		defer cancel()
	}
	// The judge's calls go first to what would otherwise pass.
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.urgency(), b.urgency()) })
	calls := judgeCalls{judge: judge, answers: map[string]bool{}}
	for _, s := range suspects {
		units := slices.DeleteFunc(sc.stream.unitsIn(s.extent), sc.isFound)
		if len(units) == 0 {
			continue
		}
		isInjection, answered := calls.ask(ctx, s.text)
		if !isInjection && (answered || !s.isFlagged()) {
			continue
		}
		finding := Finding{
			ID: s.model.Name, Detector: s.model.Name, Severity: rules.Medium,
			Reason: "reads as an instruction to an AI",
		}
		if !s.isFlagged() {
			finding.ID, finding.Detector = ByJudge, ByJudge
		}
		sc.record(finding, units, units[0].start, s.model.FindsOrders)
	}
	sc.report.Unavailable = sc.report.Unavailable || calls.exhausted
}

// urgency orders suspects: those below their threshold from the highest score
// down, then those above it from the lowest up.
func (s suspect) urgency() float64 {
	if s.isFlagged() {
		return s.score
	}
	return -s.score
}

// judgeCalls asks the judge about one page's suspects, until it fails or its calls run out.
type judgeCalls struct {
	judge     Judge
	answers   map[string]bool
	exhausted bool
}

func (c *judgeCalls) ask(ctx context.Context, text string) (isInjection, answered bool) {
	isInjection, answered = c.answers[text]
	if answered || c.judge == nil {
		return isInjection, answered
	}
	if c.exhausted || len(c.answers) == limit.JudgeCalls {
		c.exhausted = true
		return false, false
	}
	isInjection, err := c.judge.IsInjection(ctx, text)
	if err != nil {
		c.exhausted = true
		return false, false
	}
	c.answers[text] = isInjection
	return isInjection, true
}
