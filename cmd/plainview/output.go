package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/hook"
	"example.com/plainview/internal/frontend/hook/receipt"
)

// output prints results. Standard output carries only the product.
type output struct {
	raw, json bool
	printed   bool
}

func bindOutput(cmd *cobra.Command) *output {
	o := &output{}
	cmd.Flags().BoolVar(&o.raw, "raw", false, "print the text without its fence")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON result a line for each input")
	return o
}

// printAll returns the highest exit status as an error. total is the number of
// inputs, or 0 when that is not known.
func (o *output) printAll(ctx context.Context, results iter.Seq2[*plainview.Result, error], total int) error {
	highest, n := statusDelivered, 0
	for result, err := range results {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// An input is named by its place, since a refused URL may carry a secret.
		which := ""
		if n++; total > 1 {
			which = fmt.Sprintf(" (input %d of %d)", n, total)
		}
		highest = max(highest, report(os.Stderr, err, which))
		receipt.Write(hook.SuspicionOf(result))
		if err := o.print(result); err != nil {
			return err
		}
	}
	return exitStatus(highest)
}

func (o *output) print(result *plainview.Result) error {
	if o.json {
		return printJSON(result)
	}
	if result.Canary() == "" { // nothing was delivered
		return nil
	}
	text := result.Byline() + result.Text
	if !o.raw {
		text = result.Fenced()
	} else if banner := result.Banner(); banner != "" {
		fmt.Fprintln(os.Stderr, banner)
	}
	if o.printed {
		text = "\n" + text
	}
	o.printed = true
	_, err := fmt.Println(strings.TrimSuffix(text, "\n"))
	return err
}

func printJSON(v any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// report words err for standard error, and returns its exit status.
func report(w io.Writer, err error, suffix string) int {
	if err == nil {
		return statusDelivered
	}
	status, message, hint := statusFailed, "plainview: "+err.Error(), ""
	if blocked, ok := errors.AsType[*plainview.BlockedError](err); ok {
		status, message, hint = statusBlocked, blocked.Error(), blocked.Hint
	} else if failed, ok := errors.AsType[*plainview.FetchError](err); ok {
		hint = failed.Hint
	} else if errors.Is(err, context.Canceled) {
		message = "plainview: interrupted"
	}
	fmt.Fprintln(w, printable(message+suffix))
	if hint != "" {
		fmt.Fprintln(w, "hint: "+hint)
	}
	return status
}

// printable keeps a file's name from driving the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, s)
}
