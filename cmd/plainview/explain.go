package main

import (
	"bytes"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/explain"
	"example.com/plainview/internal/frontend/settings"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain URL|FILE",
		Short: "Show a person what was withheld or removed from a page, and why",
		Long: `explain lists each withheld or removed passage with its cause and the flag that
overrides it. It quotes hidden and hostile text, so do not give its output to a model.`,
		Example: "  plainview explain --html report.html https://example.com",
		Args:    cobra.ExactArgs(1),
	}
	reportFile := cmd.Flags().String("html", "", "also write a self-contained report to `FILE`")
	asJSON := cmd.Flags().Bool("json", false, "print the explanation as JSON")
	source := bindSource(cmd)
	cmd.Flags().StringVar(&source.Query.Section, "section", "", "explain an attachment of a mail file, by its `NAME` such as attachment=1")
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if sameFile(args[0], *reportFile) {
			return errors.New("--html names the input file")
		}
		return withGate(cmd.Context(), flags, func(gate *plainview.Gate, s settings.Settings) error {
			e, outcome := explainInput(cmd.Context(), gate, args[0], *source, s.LargestInput())
			if outcome != nil && (e == nil || len(e.Passages) == 0 && !*asJSON) {
				return outcome
			}
			if err := printExplanation(e, *asJSON); err != nil {
				return err
			}
			if *reportFile != "" && e.Result.Error == "" {
				if err := writeReport(*reportFile, e); err != nil {
					return err
				}
			}
			return outcome
		})
	}
	return cmd
}

// explainInput reads input as a URL if it has a scheme, and otherwise as a file.
func explainInput(ctx context.Context, gate *plainview.Gate, input string, source plainview.Source, maxBytes int) (*plainview.Explanation, error) {
	if looksLikeURL(input) {
		gate.Conversation().UserGave(input)
		return gate.Explain(ctx, input)
	}
	content, err := readInput(ctx, input, maxBytes)
	if err != nil {
		return nil, err
	}
	source.Name = input
	return gate.ExplainContent(ctx, content, source)
}

func printExplanation(e *plainview.Explanation, asJSON bool) error {
	if asJSON {
		return printJSON(e)
	}
	colour := term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return explain.Terminal(os.Stdout, e, colour)
}

func writeReport(name string, e *plainview.Explanation) error {
	var page bytes.Buffer
	if err := explain.HTML(&page, e); err != nil {
		return err
	}
	return os.WriteFile(name, page.Bytes(), 0o600)
}
