package main

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/settings"
)

func rootCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plainview URL...",
		Short: "Read the web for an LLM agent: only what a person would see, scanned and fenced as data",
		Long: `plainview fetches pages for an LLM agent. It prints only what a person would see,
as Markdown, scanned for prompt injection and fenced as data.

Exit status: 0 delivered, 1 failed, 2 blocked.`,
		Example: `  plainview https://example.com
  plainview --content main --json https://example.com/a https://example.com/b
  plainview clean saved.html`,
		Version:       plainview.Version,
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,

		SuggestionsMinimumDistance: 2,
		ValidArgsFunction:          cobra.NoFileCompletions,
	}
	cmd.SetVersionTemplate("plainview {{.Version}}\n")
	cmd.SetFlagErrorFunc(flagError)

	out := bindOutput(cmd)
	query := bindQuery(cmd)
	flags := bindSettings(cmd)
	asMCP := cmd.Flags().Bool("mcp", false, "the same as the mcp command")
	cmd.RunE = func(cmd *cobra.Command, urls []string) error {
		if *asMCP {
			if len(urls) > 0 {
				return errors.New("--mcp takes no URL")
			}
			return serveMCP(cmd, flags)
		}
		if err := checkURLArguments(cmd, urls); err != nil {
			return err
		}
		defer tuneCollector()()
		return withGate(cmd.Context(), flags, func(gate *plainview.Gate, s settings.Settings) error {
			noteUnusedProxy(s)
			gate.Conversation().UserGave(urls...)
			return out.printAll(cmd.Context(), gate.ReadAll(cmd.Context(), urls, *query), len(urls))
		})
	}

	cmd.AddCommand(
		cleanCommand(),
		checkCommand(),
		explainCommand(),
		crawlCommand(),
		mcpCommand(),
		wrapCommand(),
		allowCommand(),
		serveCommand(),
		pipeCommand(),
		watchCommand(),
		logCommand(),
		hookCommand(),
		setupCommand(),
		doctorCommand(),
	)
	for _, each := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
		each.Args = checkArguments(each.Args)
	}
	return cmd
}
