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

// workshop is a scratch folder with the built commands and their inputs.
type workshop string

func (w workshop) at(name string) string { return filepath.Join(string(w), name) }

func (w workshop) write(name, content string) error {
	return os.WriteFile(w.at(name), []byte(content), 0o600)
}

func (w workshop) clean(args ...string) []string {
	return append([]string{w.at("plainview"), "clean", "--max-chars=0", "--charset=utf-8", "--timeout=5m"}, args...)
}

func (w workshop) build() error {
	if err := w.write("empty.go", "package main\nfunc main() {}\n"); err != nil {
		return err
	}
	for binary, args := range map[string][]string{
		"plainview": {"-C", "../..", "-o", w.at("plainview"), "./cmd/plainview"},
		"peer":      {"-o", w.at("peer"), "./peer"},
		"empty":     {"-o", w.at("empty"), w.at("empty.go")},
	} {
		build := exec.Command("go", append([]string{"build"}, args...)...)
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("building %s: %w", binary, err)
		}
	}
	return nil
}

// commands times one process over all the pages, on one thread.
func (w workshop) commands(pages []page, rounds int) error {
	var files []string
	for i, p := range pages {
		name := strconv.Itoa(i) + ".html"
		if err := w.write(name, string(p.html)); err != nil {
			return err
		}
		files = append(files, w.at(name))
	}
	names := []string{reference, "plainview clean --no-classifier", "plainview clean"}
	commands := [][]string{{w.at("peer")}, w.clean("--no-classifier"), w.clean()}
	times := make([][]time.Duration, len(commands))
	for range rounds {
		for i, argv := range commands {
			cpu, err := medianCPU(1, slices.Concat(argv, files), "GOMAXPROCS=1")
			if err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
			times[i] = append(times[i], cpu)
		}
	}
	fmt.Printf("| command | CPU s | against %s |\n|---|--:|--:|\n", reference)
	for i, name := range names {
		best := slices.Min(times[i]).Seconds()
		fmt.Printf("| %s | %.2f | %.2f |\n", name, best, best/slices.Min(times[0]).Seconds())
	}
	return nil
}

// scaling measures the command's cold start, and how its cost grows with a page.
func (w workshop) scaling(pages []page) error {
	// Real pages end to end: 0.5 MB of them, and the same ten times over.
	var half strings.Builder
	for _, p := range slices.Backward(pages) {
		if half.Len()+len(p.html) <= 500_000 {
			half.Write(p.html)
		}
	}
	var prose strings.Builder
	for i := 0; prose.Len() < 500_000; i++ {
		fmt.Fprintf(&prose, "<p class=c%d>Entry %d lists <a href=/e/%d>one more thing</a> that the archive <em>has kept</em> since then.</p>\n", i%50, i, i)
	}
	for name, content := range map[string]string{
		"real.html":   half.String(),
		"real10.html": strings.Repeat(half.String(), 10),
		"text.html":   prose.String(),
		"text10.html": strings.Repeat(prose.String(), 10),
	} {
		if err := w.write(name, content); err != nil {
			return err
		}
	}

	fmt.Println("| process | CPU ms | peak MB |\n|---|--:|--:|")
	for _, c := range []struct {
		name string
		runs int
		argv []string
	}{
		{"an empty Go program", 31, []string{w.at("empty")}},
		{"clean, a small page", 31, w.clean("../../examples/hostile.html")},
		{"clean, 0.5 MB of real pages", 5, w.clean(w.at("real.html"))},
		{"clean, the same ten times", 3, w.clean(w.at("real10.html"))},
		{"clean, 0.5 MB of short paragraphs", 5, w.clean(w.at("text.html"))},
		{"clean, the same ten times", 3, w.clean(w.at("text10.html"))},
	} {
		cpu, err := medianCPU(c.runs, c.argv)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		usage, err := w.measure(c.argv)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Printf("| %s | %.1f | %.0f |\n", c.name, cpu.Seconds()*1000, usage.peakMB)
	}
	return nil
}

func medianCPU(runs int, argv []string, env ...string) (time.Duration, error) {
	var times []time.Duration
	for range runs {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env = append(os.Environ(), env...)
		if err := cmd.Run(); err != nil {
			return 0, err
		}
		times = append(times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(times)
	return times[runs/2], nil
}

type usage struct {
	seconds, peakMB float64
	status          int
	stderr          string
}

// measure goes through GNU time, because Linux starts a direct child's peak at our own size.
func (w workshop) measure(argv []string) (u usage, err error) {
	var stderr strings.Builder
	cmd := exec.Command("time", append([]string{"-q", "-f", "%U %S %M", "-o", w.at("usage")}, argv...)...)
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return u, err
	}
	out, err := os.ReadFile(w.at("usage"))
	if err != nil {
		return u, err
	}
	var user, system, kib float64
	_, err = fmt.Sscan(string(out), &user, &system, &kib)
	return usage{user + system, kib * 1024 / 1e6, cmd.ProcessState.ExitCode(), stderr.String()}, err
}
