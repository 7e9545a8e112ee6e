package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/plainview"
	"example.com/plainview/internal/detect/guard"
	"example.com/plainview/internal/frontend/settings"
	"example.com/plainview/internal/test/compat"
	"example.com/plainview/internal/test/testenv"
)

func TestSurfaceOfTheCommands(t *testing.T) {
	compat.Pin(t, "commands", append(describeCommand(rootCommand()),
		fmt.Sprintf("exit status: %d delivered, %d failed, %d blocked", statusDelivered, statusFailed, statusBlocked),
		"variable "+guard.RunnerVariable,
	))
}

func describeCommand(cmd *cobra.Command) []string {
	facts := []string{cmd.CommandPath()}
	for _, argument := range cmd.ValidArgs {
		facts = append(facts, cmd.CommandPath()+" "+argument)
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		flag := cmd.CommandPath() + " --" + f.Name
		fact := fmt.Sprintf("%s %s, default %q", flag, f.Value.Type(), strings.ReplaceAll(f.DefValue, plainview.Version, "VERSION"))
		if f.NoOptDefVal != "" && f.Value.Type() != "bool" {
			fact += ", alone " + f.NoOptDefVal
		}
		if facts = append(facts, fact); f.Shorthand != "" {
			facts = append(facts, flag+" is -"+f.Shorthand)
		}
		if !cmd.HasParent() {
			for _, word := range maps.Collect(settings.Choices)[f.Name] {
				facts = append(facts, flag+"="+word)
			}
		}
	})
	for _, child := range cmd.Commands() {
		facts = append(facts, describeCommand(child)...)
	}
	return facts
}

func TestSurfaceOfTheMCPTools(t *testing.T) {
	var facts []string
	for tool, err := range connectMCP(t, "mcp").Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		facts = append(facts, compat.Schema(t, tool.Name, tool)...)
	}
	compat.Pin(t, "mcp", facts)
}

// The server's own tests hold its routes and answers to this document.
func TestSurfaceOfTheHTTPAPI(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "internal", "frontend", "httpserver", "openapi.json"))
	var api struct{ Paths, Components any }
	if err == nil {
		err = json.Unmarshal(text, &api)
	}
	if err != nil {
		t.Fatal(err)
	}
	compat.Pin(t, "http", append(compat.Schema(t, "paths", api.Paths), compat.Schema(t, "components", api.Components)...))
}
