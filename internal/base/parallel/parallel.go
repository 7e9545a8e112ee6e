// Package parallel runs work concurrently and yields the results in order.
package parallel

import (
	"context"
	"iter"
	"sync"
)

// Map yields f's results for inputs, with at most width of them running or
// waiting to be yielded. When the loop ends early, the rest are cancelled and
// waited for.
func Map[In, Out any](ctx context.Context, inputs []In, width int, f func(context.Context, In) (Out, error)) iter.Seq2[Out, error] {
	type result struct {
		out Out
		err error
	}
	return func(yield func(Out, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		// The goroutines are kept from one input to the next, with the stacks that they grew.
		jobs := make(chan func(), width)
		defer close(jobs)
		for range min(width, len(inputs)) {
			running.Go(func() {
				for job := range jobs {
					job()
				}
			})
		}

		var queue []chan result
		for next := 0; next < len(inputs) || len(queue) > 0; queue = queue[1:] {
			for ; next < len(inputs) && len(queue) < width; next++ {
				input, done := inputs[next], make(chan result, 1)
				queue = append(queue, done)
				jobs <- func() {
					out, err := f(ctx, input)
					done <- result{out, err}
				}
			}
			if r := <-queue[0]; !yield(r.out, r.err) {
				return
			}
		}
	}
}
