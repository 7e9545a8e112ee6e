//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// processes measures the built command: its cold start, and how it scales.
func processes(pages []page) error {
	dir, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	at := func(name string) string { return filepath.Join(dir, name) }

	// Real pages end to end: 0.5 MB of them, and the same ten times over.
	var half strings.Builder
	for _, p := range slices.Backward(pages) {
		if half.Len()+len(p.html) <= 500_000 {
			half.WriteString(p.html)
		}
	}
	var prose strings.Builder
	for i := 0; prose.Len() < 500_000; i++ {
		fmt.Fprintf(&prose, "<p class=c%d>Entry %d lists <a href=/e/%d>one more thing</a> that the archive <em>has kept</em> since then.</p>\n", i%50, i, i)
	}
	for name, content := range map[string]string{
		"empty.go":    "package main\nfunc main() {}\n",
		"real.html":   half.String(),
		"real10.html": strings.Repeat(half.String(), 10),
		"text.html":   prose.String(),
		"text10.html": strings.Repeat(prose.String(), 10),
	} {
		if err := os.WriteFile(at(name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	for binary, source := range map[string]string{"plainview": "./cmd/plainview", "empty": at("empty.go")} {
		build := exec.Command("go", "build", "-o", at(binary), source)
		build.Dir, build.Env, build.Stderr = "../..", append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return err
		}
	}

	fmt.Println("| process | CPU ms | peak MB |\n|---|---|---|")
	clean := func(file string) []string {
		return []string{at("plainview"), "clean", "--max-chars=0", "--charset=utf-8", "--timeout=5m", file}
	}
	for _, c := range []struct {
		name string
		runs int
		argv []string
	}{
		{"an empty Go program", 31, []string{at("empty")}},
		{"clean, a small page", 31, clean("../../examples/hostile.html")},
		{"clean, 0.5 MB of real pages", 5, clean(at("real.html"))},
		{"clean, the same ten times", 3, clean(at("real10.html"))},
		{"clean, 0.5 MB of short paragraphs", 5, clean(at("text.html"))},
		{"clean, the same ten times", 3, clean(at("text10.html"))},
	} {
		cpu, err := medianCPU(c.runs, c.argv)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		peak, err := peakMB(c.argv, at("peak"))
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Printf("| %s | %.1f | %.0f |\n", c.name, cpu.Seconds()*1000, peak)
	}
	return nil
}

func medianCPU(runs int, argv []string) (time.Duration, error) {
	var times []time.Duration
	for range runs {
		cmd := exec.Command(argv[0], argv[1:]...)
		if err := cmd.Run(); err != nil {
			return 0, err
		}
		times = append(times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(times)
	return times[runs/2], nil
}

// peakMB goes through GNU time, because Linux starts a direct child's peak at our own size.
func peakMB(argv []string, scratch string) (float64, error) {
	if err := exec.Command("time", append([]string{"-f", "%M", "-o", scratch}, argv...)...).Run(); err != nil {
		return 0, err
	}
	out, err := os.ReadFile(scratch)
	if err != nil {
		return 0, err
	}
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return kib * 1024 / 1e6, err
}
