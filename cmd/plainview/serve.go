package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/httpserver"
	"example.com/plainview/internal/frontend/settings"
)

// cacheMemory is what the process keeps besides its requests.
const cacheMemory = 200_000_000

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve MCP and REST over HTTP",
		Long: `Serve MCP at /mcp and REST at /v1/fetch and /v1/clean, as /openapi.json describes.
Clients send the token in PLAINVIEW_TOKEN, which any address but loopback requires.`,
		Args: cobra.NoArgs,
	}
	flags := bindSettings(cmd)
	flags.BindServer()
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withGate(cmd.Context(), flags, func(gate *plainview.Gate, s settings.Settings) error {
			return serveHTTP(cmd.Context(), gate, s)
		}, takeTurns)
	}
	return cmd
}

// takeTurns bounds the memory of concurrent requests, which only a server needs.
func takeTurns(s *settings.Settings) { s.WorkMemory = int(s.Memory) }

func serveHTTP(ctx context.Context, gate *plainview.Gate, s settings.Settings) error {
	switch {
	case s.URLs == plainview.URLsSeen:
		return errors.New("--urls seen needs a conversation, and serve keeps none: use --urls any with --allow-host")
	case s.MaxConcurrent < 1:
		return errors.New("max-concurrent must be at least 1")
	}
	log := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	if name := s.UnusedProxyVariable(); name != "" {
		log.Warn("a proxy variable is set but not used; to use it, give --proxy", "variable", name)
	}
	// Without a target, the collector lets the heap grow to twice what is in use.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(s.WorkMemory) + cacheMemory)
	}
	server, err := httpserver.New(gate, httpserver.Options{
		// A flag would show the token to every user of the machine.
		Token:       settings.Getenv("token"),
		PublicHosts: s.PublicHost, Origins: s.AllowOrigin,
		MaxBody: int(s.MaxBody), MaxConcurrent: s.MaxConcurrent, Rate: s.Rate, Log: log,
	})
	if err != nil {
		return err
	}
	listener, err := server.Listen(s.Listen)
	if err != nil {
		return err
	}
	return server.Serve(ctx, listener)
}
