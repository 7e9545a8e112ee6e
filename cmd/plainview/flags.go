package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/settings"
)

func bindSettings(cmd *cobra.Command) *settings.Flags {
	flags := settings.Bind(cmd.Flags())
	for name, words := range settings.Choices {
		complete(cmd, name, words...)
	}
	return flags
}

// bindSomeSettings is for a command that obeys only the named settings.
func bindSomeSettings(cmd *cobra.Command, names ...string) *settings.Flags {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := settings.Bind(all)
	for _, name := range append(names, "config") {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
	return flags
}

func complete(cmd *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func bindQuery(cmd *cobra.Command) *plainview.Query {
	q := &plainview.Query{}
	cmd.Flags().IntVar(&q.Start, "start", 0, "continue at character `N`")
	cmd.Flags().BoolVar(&q.Outline, "outline", false, "list the headings and API entries with their sizes")
	cmd.Flags().IntVar(&q.OutlineDepth, "outline-depth", 0, "list only `N` levels of the outline")
	cmd.Flags().BoolVar(&q.NoLinks, "no-links", false, "leave out the targets of links")
	cmd.Flags().StringVar(&q.Section, "section", "", "return only the section under this `HEADING`")
	cmd.Flags().StringVar(&q.Find, "find", "", "return only the passages that match these `WORDS`")
	return q
}

// withGate runs use with the gate that the operator's settings describe.
func withGate(ctx context.Context, flags *settings.Flags, use func(*plainview.Gate, settings.Settings) error, changes ...func(*settings.Settings)) (err error) {
	s, err := flags.Load()
	if err != nil {
		return err
	}
	for _, change := range changes {
		change(&s)
	}
	gate, err := s.Open(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := gate.Close(); err == nil {
			err = closeErr
		}
	}()
	return use(gate.Gate, s)
}

// noteUnusedProxy is for commands that use the network.
func noteUnusedProxy(s settings.Settings) {
	if name := s.UnusedProxyVariable(); name != "" {
		fmt.Fprintf(os.Stderr, "plainview: %s is set but not used; to use it, give --proxy or set PLAINVIEW_PROXY\n", name)
	}
}
