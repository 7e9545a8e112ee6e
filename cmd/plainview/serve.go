package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/plainview"
	"example.com/plainview/internal/httpserver"
	"example.com/plainview/internal/settings"
)

const (
	defaultListen = "127.0.0.1:8377"
	defaultMemory = 400_000_000
	// cacheMemory is what the process keeps besides its requests.
	cacheMemory = 200_000_000
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve MCP and REST over HTTP",
		Long: `Serve MCP at /mcp and REST at /v1/fetch and /v1/clean, as /openapi.json describes.
Clients send the token in PLAINVIEW_TOKEN, which any address but loopback requires.`,
		Args: cobra.NoArgs,
	}
	var opt httpserver.Options
	maxBody, memory := settings.Size(httpserver.DefaultMaxBody), settings.Size(defaultMemory)
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	listen := own.String("listen", defaultListen, "listen at this `HOST:PORT`")
	own.StringSliceVar(&opt.PublicHosts, "public-host", nil, "also answer to this `NAME`, as behind a reverse proxy (repeatable)")
	own.StringSliceVar(&opt.Origins, "allow-origin", nil, "also accept requests with this `ORIGIN` (repeatable)")
	own.Var(&maxBody, "max-body", "answer 413 to a larger request")
	own.IntVar(&opt.MaxConcurrent, "max-concurrent", httpserver.DefaultMaxConcurrent, "answer 503 past `N` requests in progress")
	own.Float64Var(&opt.Rate, "rate", 0, "answer 429 past `N` requests a second; 0 is no limit")
	own.Var(&memory, "work-memory", "make pages take turns to stay near this much memory")
	cmd.Flags().AddFlagSet(own)
	flags := bindSettings(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if err := readVariables(own); err != nil {
			return err
		}
		if opt.MaxConcurrent < 1 {
			return errors.New("max-concurrent must be at least 1")
		}
		s, err := flags.Load()
		if err != nil {
			return err
		}
		opt.MaxBody, s.WorkMemory = int(maxBody), int(memory)
		// A flag would show the token to every user of the machine.
		opt.Token = strings.TrimSpace(os.Getenv(settings.Variable("token")))
		return serveHTTP(cmd, s, opt, *listen)
	}
	return cmd
}

// readVariables sets each flag that was not given from its PLAINVIEW_ variable.
func readVariables(set *pflag.FlagSet) (err error) {
	set.VisitAll(func(flag *pflag.Flag) {
		name := settings.Variable(flag.Name)
		if text := os.Getenv(name); text != "" && !flag.Changed {
			if invalid := flag.Value.Set(text); invalid != nil {
				err = fmt.Errorf("%s: %w", name, invalid)
			}
		}
	})
	return err
}

func serveHTTP(cmd *cobra.Command, s settings.Settings, opt httpserver.Options, address string) (err error) {
	if plainview.URLs(s.URLs) == plainview.URLsSeen {
		return errors.New("--urls seen needs a conversation, and serve keeps none: use --urls any with --allow-host")
	}
	opt.Log = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	if name := s.UnusedProxyVariable(); name != "" {
		opt.Log.Warn("a proxy variable is set but not used; to use it, give --proxy", "variable", name)
	}
	// Without a target, the collector lets the heap grow to twice what is in use.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(s.WorkMemory) + cacheMemory)
	}
	gate, err := s.Open(cmd.Context())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, gate.Close()) }()
	server, err := httpserver.New(gate.Gate, opt)
	if err != nil {
		return err
	}
	listener, err := server.Listen(address)
	if err != nil {
		return err
	}
	return server.Serve(cmd.Context(), listener)
}
