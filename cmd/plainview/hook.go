package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/frontend/hook"
	"example.com/plainview/internal/frontend/settings"
	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/leak"
	"example.com/plainview/internal/network/policy"
)

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook claude-code",
		Short: "Answer one hook event of an agent host",
		Long: `Answer one hook event of an agent host, given as JSON on standard input.
It prints nothing when it has no objection. plainview setup installs it.`,
		ValidArgs: []string{"claude-code"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
	}
	flags := bindSomeSettings(cmd, "urls", "allow-host", "audit-log")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		// Go exits with 2 on a panic, which the host would take for a decision.
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error in the hook: %v", fault)
			}
		}()
		defer paceCollector()()
		event, err := io.ReadAll(io.LimitReader(stdin(cmd.Context()), limit.EventBytes+1))
		if err != nil {
			return err
		}
		if len(event) > limit.EventBytes {
			return eventTooLarge() // 2 on purpose: padding must not carry a call past the hook
		}
		answer, err := hook.ClaudeCode(event, hookOptions(flags))
		if answer != nil {
			_, err = fmt.Printf("%s\n", answer)
		}
		return err
	}
	return cmd
}

// hookOptions keeps whatever it can read of the settings, since a hook that
// fails lets every call through.
func hookOptions(flags *settings.Flags) hook.Options {
	s, err := flags.Load()
	// Any word but "any", even a mistyped one, shows the wish for a restriction.
	options := hook.Options{OnlySeen: s.URLs != string(plainview.URLsAny), Problem: err}
	if options.OnlySeen && s.URLs != string(plainview.URLsSeen) {
		options.Problem = errors.Join(options.Problem, errors.New("urls must be one of any, seen"))
	}
	for _, host := range s.AllowHost {
		if pattern, err := policy.ParsePattern(host); err != nil {
			options.Problem = errors.Join(options.Problem, fmt.Errorf("allow-host: %w", err))
		} else {
			options.Allowed = append(options.Allowed, pattern)
		}
	}
	options.Log, err = audit.Open(s.AuditLog, leak.NewChecker(os.Environ()))
	options.Problem = errors.Join(options.Problem, err)
	return options
}
