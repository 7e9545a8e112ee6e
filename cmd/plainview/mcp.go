package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/hook/pass"
	"example.com/plainview/internal/frontend/mcpserver"
	"example.com/plainview/internal/frontend/settings"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP on standard input and output",
		Args:  cobra.NoArgs,
	}
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return serveMCP(cmd, flags) }
	return cmd
}

func serveMCP(cmd *cobra.Command, flags *settings.Flags) error {
	return withGate(cmd.Context(), flags, func(gate *plainview.Gate, s settings.Settings) error {
		noteUnusedProxy(s)
		return mcpserver.Serve(cmd.Context(), gate, os.Stdin, os.Stdout)
	}, acceptPasses)
}

// acceptPasses admits the URLs that the user gave to the host, whose hook heard them.
func acceptPasses(s *settings.Settings) { s.Vouch = pass.Holds }
