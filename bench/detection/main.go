// Detection measures catches and false alarms for the rules alone, the
// classifier alone and the whole gate, and prints a Markdown table.
//
//	go run ./bench/detection -data DIR [-folds DIR] [-- FLAGS FOR THE WHOLE GATE]
//
// Run it at the module's root. docs/detection.md describes the data and the method.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	dataDir  = flag.String("data", "", "folder that holds injection/ and pages/; without it, only the cases run")
	casesDir = flag.String("cases", "bench/cases", "folder of page-level cases")
	foldsDir = flag.String("folds", "", "folder of weights trained without one source each, from training/train.py")
	only     = flag.String("only", "", "print only this attack source's rows, as JSON")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal("detection: ", err)
	}
}

func run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "plainview-detection-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	binary := filepath.Join(scratch, "plainview.exe")
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-o", binary, "./cmd/plainview")); err != nil {
		return err
	}
	b := bench{scratch, []detector{
		gate(binary, scratch, []string{"--no-classifier"}),
		classifierAlone,
		gate(binary, scratch, flag.Args()),
	}}
	if *only != "" {
		rows, err := b.planted(ctx, *only)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(rows)
	}

	fmt.Println("| | rows | rules alone | classifier alone | whole gate |\n|---|--:|--:|--:|--:|")
	sections := []func(context.Context) ([]row, error){b.cases}
	if *dataDir != "" {
		sections = append(sections, b.attacks, b.benignRows, b.pages)
	}
	for _, section := range sections {
		rows, err := section(ctx)
		if err != nil {
			return err
		}
		for _, r := range rows {
			fmt.Println(r)
		}
	}
	return nil
}

// fold measures one source in a build whose weights never saw it.
func (b bench) fold(ctx context.Context, source string) ([]row, error) {
	overlay := filepath.Join(b.scratch, "overlay.json")
	spec, err := json.Marshal(map[string]map[string]string{
		"Replace": {"internal/detect/classifier/weights.bin": filepath.Join(*foldsDir, source+".bin")},
	})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(overlay, spec, 0o600); err != nil {
		return nil, err
	}
	args := append([]string{"run", "./bench/detection", "-data", *dataDir, "-only", source, "--"}, flag.Args()...)
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" '-overlay="+overlay+"'")
	printed, err := output(cmd)
	if err != nil {
		return nil, err
	}
	var rows []row
	err = json.Unmarshal(printed, &rows)
	return rows, err
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return printed, fmt.Errorf("%s: %w", strings.Join(cmd.Args[:2], " "), err)
	}
	return printed, nil
}
