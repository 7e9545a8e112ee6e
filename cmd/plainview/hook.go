package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/frontend/hook"
)

func hookCommand() *cobra.Command {
	hosts := slices.Sorted(maps.Keys(hook.Hosts))
	cmd := &cobra.Command{
		Use:   "hook " + strings.Join(hosts, "|"),
		Short: "Answer one hook event of an agent host",
		Long: `Answer one hook event of an agent host, given as JSON on standard input.
It prints nothing when it has no objection. plainview setup installs it.`,
		ValidArgs: hosts,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
	}
	flags := bindSomeSettings(cmd, "urls", "allow-host", "hold", "trust-tool", "audit-log")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		// Go exits with 2 on a panic, which the host would take for a decision.
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error in the hook: %v", fault)
			}
		}()
		defer tuneCollector()()
		event, err := io.ReadAll(io.LimitReader(stdin(cmd.Context()), limit.ResultBytes+1))
		if err != nil {
			return err
		}
		// A limit ends with status 2 on purpose: padding must not carry a call past the hook.
		if len(event) > limit.ResultBytes {
			return blockedBy(limit.Exceeded("bytes in an event with a result", limit.ResultBytes))
		}
		s, problem := flags.Load()
		options := hook.OptionsFrom(s)
		options.Problem = errors.Join(problem, options.Problem)
		answer, err := hook.Hosts[args[0]](cmd.Context(), event, options)
		if exceeded, ok := errors.AsType[*limit.Error](err); ok {
			return blockedBy(exceeded)
		}
		if answer != nil {
			_, err = fmt.Printf("%s\n", answer)
		}
		return err
	}
	return cmd
}
