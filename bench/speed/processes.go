//go:build unix

package main

import (
	"fmt"
	"math"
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
	jobs := []job{
		{reference, 1, append([]string{w.at("peer")}, files...)},
		{"plainview clean --no-classifier", 1, append(w.clean("--no-classifier"), files...)},
		{"plainview clean", 1, w.clean(files...)},
	}
	best, err := quickestCPU(jobs, rounds, "GOMAXPROCS=1")
	if err != nil {
		return err
	}
	fmt.Printf("| command | CPU s | against %s |\n|---|--:|--:|\n", reference)
	for i, j := range jobs {
		fmt.Printf("| %s | %.2f | %.2f |\n", j.name, best[i].Seconds(), best[i].Seconds()/best[0].Seconds())
	}
	return nil
}

// job is a command to time. A round takes the median of its runs.
type job struct {
	name string
	runs int
	argv []string
}

// quickestCPU returns each job's best round. Rounds are interleaved, so that a slow minute falls on all.
func quickestCPU(jobs []job, rounds int, env ...string) ([]time.Duration, error) {
	best := slices.Repeat([]time.Duration{math.MaxInt64}, len(jobs))
	for range rounds {
		for i, j := range jobs {
			cpu, err := medianCPU(j.runs, j.argv, env...)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", j.name, err)
			}
			best[i] = min(best[i], cpu)
		}
	}
	return best, nil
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

// quickestUsage returns each command's quickest round. It fails unless all deliver.
func (w workshop) quickestUsage(rounds int, commands ...[]string) ([]usage, error) {
	best := make([]usage, len(commands))
	for round := range rounds {
		for i, argv := range commands {
			u, err := w.measure(argv)
			if err != nil {
				return nil, err
			}
			if u.status != 0 {
				return nil, fmt.Errorf("exit status %d: %s", u.status, u.stderr)
			}
			if round == 0 || u.seconds < best[i].seconds {
				best[i] = u
			}
		}
	}
	return best, nil
}

// measure leaves the command's output in the file "stdout". It goes through GNU time,
// because Linux starts a direct child's peak at our own size.
func (w workshop) measure(argv []string) (u usage, err error) {
	stdout, err := os.Create(w.at("stdout"))
	if err != nil {
		return u, err
	}
	defer func() { _ = stdout.Close() }()
	var stderr strings.Builder
	cmd := exec.Command("time", append([]string{"-q", "-f", "%M", "-o", w.at("usage")}, argv...)...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return u, err
	}
	out, err := os.ReadFile(w.at("usage"))
	if err != nil {
		return u, err
	}
	var kib float64
	_, err = fmt.Sscan(string(out), &kib)
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime() // which counts the command that it waited for
	return usage{cpu.Seconds(), kib * 1024 / 1e6, cmd.ProcessState.ExitCode(), stderr.String()}, err
}
