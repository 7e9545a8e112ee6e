package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/plainview/internal/frontend/setup"
)

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup " + strings.Join(setup.Hosts(), "|"),
		Short: "Wire plainview into an agent host",
		Long: `Wire plainview into an agent host, for this user. It shows each change, keeps
all other settings, and can be repeated.`,
		ValidArgs: setup.Hosts(),
		Args:      cobra.ExactArgs(1),
	}
	var options setup.Options
	cmd.Flags().BoolVar(&options.Undo, "undo", false, "take plainview out again")
	cmd.Flags().BoolVar(&options.Wrap, "wrap", false, "put the host's other MCP servers behind plainview wrap, and change nothing else")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the changes without making them")
	cmd.Flags().StringVar(&options.Profile, "profile", "web", "for dsh, the `PROFILE` to install into")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		host := args[0]
		if options.Executable, err = lastingPath(); err != nil {
			return err
		}
		if !options.Undo && strings.Contains(filepath.ToSlash(options.Executable), "/go-build") {
			return errors.New("go run's program does not last, so a host cannot be given it: run go install ./cmd/plainview first")
		}
		steps, err := setup.Plan(host, options)
		if err != nil {
			return err
		}
		for _, step := range steps {
			fmt.Println(printable(step.Target + "\n  " + strings.Join(step.Lines, "\n  ")))
			if *dryRun {
				continue
			}
			if err := step.Apply(cmd.Context()); err != nil {
				return err
			}
		}
		switch {
		case len(steps) == 0 && options.Undo:
			fmt.Printf("Nothing to undo for %s.\n", host)
		case len(steps) == 0 && options.Wrap:
			fmt.Printf("Nothing to change: %s has no server left to wrap.\n", host)
		case len(steps) == 0:
			fmt.Printf("Nothing to change: %s is set up.\n", host)
		case *dryRun:
			fmt.Println("Nothing was changed.")
		default:
			fmt.Printf("Done. Restart %s for it to take effect.\n", host)
		}
		if !options.Undo && !*dryRun {
			for _, note := range setup.Notes(host, options) {
				fmt.Fprintf(os.Stderr, "plainview: %s\n", printable(note))
			}
		}
		return nil
	}
	return cmd
}

// lastingPath returns this program's absolute path, as a desktop host has its
// own PATH. It prefers the name on PATH, which as a link outlasts an upgrade.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("plainview"); err == nil && sameFile(onPath, self) {
		return filepath.Abs(onPath)
	}
	return self, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
