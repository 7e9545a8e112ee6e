package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/settings"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "check URL",
		Short:             "Give the policy's verdict on a URL, without connecting",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := cmd.Flags().Bool("json", false, "print the verdict as JSON")
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withGate(cmd.Context(), flags, func(gate *plainview.Gate, _ settings.Settings) error {
			gate.Conversation().UserGave(args[0])
			err := gate.Check(cmd.Context(), args[0])
			if *asJSON {
				return errors.Join(printJSON(checkResult(err)), err)
			}
			if err == nil {
				_, err = fmt.Println("allowed")
			}
			return err
		}, networkOnly)
	}
	return cmd
}

// networkOnly leaves out what is slow to start and plays no part in reaching a page.
func networkOnly(s *settings.Settings) {
	s.NoScan, s.Render, s.Hosts = true, plainview.RenderOff, nil
}

// checkResult has the fields of a Result that a verdict can fill.
func checkResult(err error) map[string]any {
	result := map[string]any{"allowed": err == nil, "blocked": nil}
	if blocked, ok := errors.AsType[*plainview.BlockedError](err); ok {
		result["blocked"], result["hint"] = blocked.Reason, blocked.Hint
	} else if err != nil {
		result["error"] = err.Error()
	}
	return result
}
