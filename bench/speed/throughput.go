//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	trafilatura "github.com/markusmobius/go-trafilatura"
	"golang.org/x/net/html"

	"example.com/plainview"
)

const reference = "html-to-markdown"

// A round converts every page once, and returns the CPU time for each.
type round func(pages []page) ([]time.Duration, error)

type converter struct {
	name string
	run  round
}

func converters() []converter {
	return []converter{
		{"mdream", inNode("mdream")},
		{"x/net/html parse only", inProcess(func(s []byte) error { _, err := html.Parse(bytes.NewReader(s)); return err })},
		{"plainview --no-scan", clean(plainview.Config{NoScan: true})},
		{"plainview --no-classifier", clean(plainview.Config{NoClassifier: true})},
		{"plainview defaults", clean(plainview.Config{})},
		{reference, inProcess(func(s []byte) error { _, err := htmltomarkdown.ConvertReader(bytes.NewReader(s)); return err })},
		// These two fail on pages without an article, having done their work.
		{"go-readability", inProcess(func(s []byte) error { _, _ = readability.FromReader(bytes.NewReader(s), &url.URL{}); return nil })},
		{"go-trafilatura", inProcess(func(s []byte) error {
			_, _ = trafilatura.Extract(bytes.NewReader(s), trafilatura.Options{})
			return nil
		})},
		{"turndown", inNode("turndown")},
	}
}

func clean(config plainview.Config) round {
	return func(pages []page) ([]time.Duration, error) {
		config.MaxChars = plainview.Unlimited
		gate, err := plainview.New(config) // a new one, so that no round finds the last one's caches
		if err != nil {
			return nil, err
		}
		defer func() { _ = gate.Close() }()
		return inProcess(func(s []byte) error {
			result, err := gate.Clean(context.Background(), s, plainview.Source{Charset: "utf-8"})
			_ = result.Fenced()
			return err
		})(pages)
	}
}

func inProcess(convert func([]byte) error) round {
	return func(pages []page) (times []time.Duration, err error) {
		runtime.GC()
		for _, p := range pages {
			start := cpuTime()
			if err := convert(p.html); err != nil {
				return nil, fmt.Errorf("%s: %w", p.name, err)
			}
			times = append(times, cpuTime()-start)
		}
		return times, nil
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func inNode(peer string) round {
	return func(pages []page) (times []time.Duration, err error) {
		var texts []string
		for _, p := range pages {
			texts = append(texts, string(p.html))
		}
		input, err := json.Marshal(texts)
		if err != nil {
			return nil, err
		}
		cmd := exec.Command("node", "peers.mjs", peer)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("it needs Node.js 22, and npm install --no-package-lock: %w", err)
		}
		err = json.Unmarshal(out, &times)
		return times, err
	}
}

func sum(times []time.Duration) (total time.Duration) {
	for _, t := range times {
		total += t
	}
	return total
}

func throughput(pages []page, rounds int, only []string, profile string) error {
	chosen := slices.DeleteFunc(converters(), func(c converter) bool {
		return !slices.ContainsFunc(only, func(word string) bool { return strings.Contains(c.name, word) })
	})
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	// Rounds are interleaved, so that a slow minute falls on everyone.
	all := map[string][][]time.Duration{}
	for range rounds {
		for _, c := range chosen {
			times, err := c.run(pages)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			all[c.name] = append(all[c.name], times)
		}
	}

	size := 0
	for _, p := range pages {
		size += len(p.html)
	}
	fmt.Printf("%d pages, %.1f MB\n\n| converter | MB/s | time against %s | slowest page against the median, per byte |\n|---|---|---|---|\n", len(pages), float64(size)/1e6, reference)
	for _, c := range chosen {
		total := quickest(all[c.name])
		worst, name := outlier(pages, all[c.name])
		fmt.Printf("| %s | %.1f | %.2f | %.1f (%s) |\n", c.name, float64(size)/1e6/total.Seconds(), total.Seconds()/quickest(all[reference]).Seconds(), worst, name)
	}
	return nil
}

func quickest(rounds [][]time.Duration) (best time.Duration) {
	for _, times := range rounds {
		if total := sum(times); best == 0 || total < best {
			best = total
		}
	}
	return best
}

// outlier compares pages by their best times, which leaves out the luck of a collection.
func outlier(pages []page, rounds [][]time.Duration) (ratio float64, name string) {
	perByte := make([]float64, len(pages))
	for i, p := range pages {
		best := rounds[0][i]
		for _, times := range rounds {
			best = min(best, times[i])
		}
		perByte[i] = float64(best) / float64(len(p.html))
	}
	worst := slices.Max(perByte)
	return worst / slices.Sorted(slices.Values(perByte))[len(pages)/2], pages[slices.Index(perByte, worst)].name
}
