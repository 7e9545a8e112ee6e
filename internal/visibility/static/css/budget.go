package css

import (
	"context"

	"example.com/plainview/internal/base/limit"
)

// ErrTooDeep returns the error for nesting past the limit.
func ErrTooDeep() error { return limit.Exceeded("levels of nesting in CSS", limit.StyleNesting) }

// ErrTooManyTokens returns the error for a value or selector list past the limit.
func ErrTooManyTokens() error {
	return limit.Exceeded("tokens in one CSS value or selector list", limit.StyleTokens)
}

// What work costs, in steps.
const (
	StepsPerNode      = 1   // to pass over a node or an entry
	StepsPerBox       = 2   // to pass over a box and read its style
	StepsPerTest      = 4   // to test a rectangle, a vertex or a rule
	StepsPerItem      = 8   // to work on a box, a run of text, a track or a token
	StepsPerPoint     = 16  // to compute a point of a path, or the result of a filter
	StepsPerColor     = 24  // to blend one colour of a gradient
	StepsPerLayout    = 30  // to lay out a box
	StepsPerArea      = 64  // to place an item or a tile, or to cut one area out of another
	StepsPerTransform = 400 // to multiply a box's matrices
	// StepsPerToken is the price of a token that is kept. It bounds memory as well as time.
	StepsPerToken = 100
	// BytesPerStep is how much text one step reads.
	BytesPerStep = 8
)

// stepsPerCheck is how often a budget looks at its context.
const stepsPerCheck = 1 << 16

// Budget is the work that styling one page may take. Its first error sticks, so
// deep code can simply stop, and the caller asks once whether the answer counts.
// A step is a few nanoseconds of work.
type Budget struct {
	ctx       context.Context
	spent     int
	nextCheck int
	err       error
}

// NewBudget returns a full budget that also ends with ctx.
func NewBudget(ctx context.Context) *Budget { return &Budget{ctx: ctx} }

// Spend takes steps from the budget, and reports whether work may go on.
func (b *Budget) Spend(steps int) bool {
	b.spent += steps
	return b.spent < b.nextCheck || b.check()
}

func (b *Budget) check() bool {
	if b.spent > limit.StyleSteps {
		b.Fail(limit.Exceeded("steps of selector matching and styling", limit.StyleSteps))
	}
	b.Fail(b.ctx.Err())
	if b.err != nil {
		return false
	}
	b.nextCheck = b.spent + stepsPerCheck
	return true
}

// Spent returns how many steps have been taken.
func (b *Budget) Spent() int { return b.spent }

// Fail ends the budget with err, unless err is nil or it has already ended.
func (b *Budget) Fail(err error) {
	if err != nil && b.err == nil {
		b.err, b.nextCheck = err, 0
	}
}

// Err returns why the budget ended, or nil.
func (b *Budget) Err() error { return b.err }

// Tokenize is [Tokenize], paid from the budget. It returns nil when that ends.
func (b *Budget) Tokenize(text string) []Token {
	tokens, err := Tokenize(text)
	b.Fail(err)
	if !b.Spend(len(text)/BytesPerStep + Count(tokens)*StepsPerToken) {
		return nil
	}
	return tokens
}
