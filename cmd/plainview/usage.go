package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/plainview/internal/frontend/settings"
)

func seeHelp(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
}

func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		err = fmt.Errorf("--%s %q: %w", invalid.GetFlag().Name, invalid.GetValue(), settings.Reword(invalid.Unwrap()))
	}
	return seeHelp(cmd, err)
}

// checkArguments adds to a command's own check, which may be nil, and words its
// refusal as the usage line.
func checkArguments(own cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		// --render needs no value, so "--render off" would turn it on.
		for _, mode := range maps.Collect(settings.Choices)["render"] {
			if cmd.Flags().Changed("render") && slices.Contains(args, mode) {
				return fmt.Errorf("write --render=%s, with an equals sign", mode)
			}
		}
		if own != nil && own(cmd, args) != nil {
			return seeHelp(cmd, errors.New("usage: "+cmd.UseLine()))
		}
		return nil
	}
}

func looksLikeURL(argument string) bool { return strings.Contains(argument, "://") }

// checkURLArguments tells a mistyped command or a file from a URL.
func checkURLArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "" {
		return seeHelp(cmd, errors.New("give a URL or a command"))
	}
	word := args[0]
	if looksLikeURL(word) {
		return nil
	}
	if info, err := os.Stat(word); err == nil && !info.IsDir() {
		return fmt.Errorf("%q is a file: read it with plainview clean", word)
	}
	switch similar := cmd.SuggestionsFor(word); {
	case strings.ContainsAny(word, ":./"):
		return nil // its fetch says what is wrong with it
	case word == "fetch" || word == "read" || word == "get":
		return fmt.Errorf("unknown command %q: give the URL alone, as in plainview https://example.com", word)
	case len(similar) > 0:
		return fmt.Errorf("unknown command %q: did you mean %s?", word, similar[0])
	}
	return seeHelp(cmd, fmt.Errorf("unknown command %q", word))
}
