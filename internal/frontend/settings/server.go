package settings

import "example.com/plainview/internal/frontend/httpserver"

// Server lists the settings that only serve has. Every command accepts them in
// the file, so that one file serves for all.
type Server struct {
	Listen        string   `toml:"listen" help:"listen at this ~HOST:PORT~"`
	PublicHost    []string `toml:"public-host" help:"also answer to this ~NAME~, as behind a reverse proxy (repeatable)"`
	AllowOrigin   []string `toml:"allow-origin" help:"also accept requests with this ~ORIGIN~ (repeatable)"`
	MaxBody       Size     `toml:"max-body" help:"answer 413 to a larger request"`
	MaxConcurrent int      `toml:"max-concurrent" help:"answer 503 past ~N~ requests in progress"`
	Rate          float64  `toml:"rate" help:"answer 429 past ~N~ requests a second; 0 is no limit"`
	Memory        Size     `toml:"work-memory" help:"make pages take turns to stay near this much memory"`
}

func serverDefaults() Server {
	return Server{
		Listen:        "127.0.0.1:8377",
		MaxBody:       httpserver.DefaultMaxBody,
		MaxConcurrent: httpserver.DefaultMaxConcurrent,
		Memory:        400_000_000,
	}
}
