package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/hook"
	"example.com/plainview/internal/frontend/mcpproxy"
	"example.com/plainview/internal/frontend/settings"
)

func wrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap [flags] -- COMMAND [ARG...]",
		Short: "Guard another MCP server that uses standard input and output",
		Long: `Run another MCP server, and relay its messages. Its results are scanned and fenced,
and a call that only untrusted text asked for waits for the user.
plainview setup HOST --wrap does this for all of a host's servers.`,
		Example: "  plainview wrap -- npx -y @modelcontextprotocol/server-everything",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().SetInterspersed(false)
	options := mcpproxy.Options{Log: os.Stderr}
	cmd.Flags().StringVar(&options.Name, "name", "", "the host's `NAME` for the server")
	cmd.Flags().StringVar(&options.Host, "host", "", "share what is remembered with the other wrappers of this `HOST`")
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		return withGate(cmd.Context(), flags, func(gate *plainview.Gate, s settings.Settings) error {
			hookOptions := hook.OptionsFrom(s)
			if hookOptions.Problem != nil {
				return hookOptions.Problem
			}
			s.NoClassifier, s.Guard, s.Judge = true, false, ""
			rules, err := s.Open(cmd.Context())
			if err != nil {
				return err
			}
			options.Command, options.Gate, options.Rules, options.Policy = command, gate, rules.Gate, hookOptions.Policy
			return errors.Join(mcpproxy.Run(cmd.Context(), options, os.Stdin, os.Stdout), rules.Close())
		})
	}
	return cmd
}

func allowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "allow CODE",
		Short: "Allow a call that plainview wrap refused",
		Long: `Allow a call that plainview wrap refused, because its host cannot ask you.
Read the refusal in the host first: it says why, and gives the code.`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := mcpproxy.Allow(args[0]); err != nil {
				return err
			}
			_, err := fmt.Println("Allowed. Have the agent repeat the call.")
			return err
		},
	}
}
