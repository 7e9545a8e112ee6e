package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/plainview/internal/frontend/doctor"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [URL]",
		Short: "Say which protections are in force here",
		Long: `Say which protections are in force here, and try the optional parts that are turned on.
With a URL, also look its host up, which shows fake-IP DNS. Exits with 1 if anything is broken.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := cmd.Flags().Bool("json", false, "print the checks as JSON")
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := flags.Load()
		if err != nil {
			return err
		}
		checks := doctor.Examine(cmd.Context(), s, strings.Join(args, ""))
		if *asJSON {
			err = printJSON(checks)
		} else {
			err = printChecks(checks)
		}
		if err == nil && slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.State == doctor.Broken }) {
			return exitStatus(statusFailed)
		}
		return err
	}
	return cmd
}

func printChecks(checks []doctor.Check) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, c := range checks {
		fmt.Fprintf(table, "%s\t%s\t%s\n", c.Name, c.State, printable(strings.ReplaceAll(c.Detail, "\n", "; ")))
	}
	return table.Flush()
}
