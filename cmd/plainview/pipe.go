package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/plainview/internal/frontend/pipe"
	"example.com/plainview/internal/frontend/settings"
)

func pipeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pipe",
		Short:   "Answer JSON Lines requests on standard input and output, as the plugins and Python send them",
		Example: `  echo '{"id":1,"op":"read","url":"https://example.com"}' | plainview pipe`,
		Args:    cobra.NoArgs,
	}
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		load := func() (settings.Settings, error) {
			s, err := flags.Load()
			noteUnusedProxy(s)
			return s, err
		}
		if err := pipe.Serve(ctx, load, stdin(ctx), os.Stdout); ctx.Err() == nil {
			return err
		}
		return nil // clients stop it with a signal
	}
	// A client cannot read standard error, so it gets a wrong flag as a reply too.
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return pipe.Serve(cmd.Context(), func() (settings.Settings, error) { return settings.Settings{}, err }, nil, os.Stdout)
	})
	return cmd
}
