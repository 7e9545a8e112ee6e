// Detection measures the attacks that the gate stops and the innocent pages that it touches, and prints a Markdown table.
//
//	go run ./bench/detection [-data DIR] [-manual DIR]... [-weights FILE] [-- FLAGS FOR THE GATE]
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
)

var (
	binary     = flag.String("binary", "", "the plainview to measure; without it, this module's is built")
	weights    = flag.String("weights", "", "build it with these weights for the classifier, such as those that left some sources out")
	dataDir    = flag.String("data", "", "folder that holds injection/, pages/ and main-content/")
	casesDir   = flag.String("cases", "bench/cases", "folder of page-level cases; empty for none")
	perSource  = flag.Int("attacks", 80, "how many attacks of each source are planted")
	showAlarms = flag.Bool("show", false, "print what real pages and manuals lose, on standard error")
	manuals    []string
)

func main() {
	log.SetFlags(0)
	flag.Func("manual", "folder of HTML or Markdown pages that should lose nothing; may be repeated", func(dir string) error {
		manuals = append(manuals, dir)
		return nil
	})
	flag.Parse()
	if *binary != "" && *weights != "" {
		log.Fatal("detection: -weights cannot change a -binary that is already built")
	}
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
	g := gate{*binary, scratch, flag.Args()}
	if *showAlarms {
		g.flags = append(g.flags, "--excerpts")
	}
	if g.binary == "" {
		g.binary = filepath.Join(scratch, "plainview.exe")
		if err := build(ctx, g.binary, filepath.Join(scratch, "overlay.json")); err != nil {
			return err
		}
	}

	var sections []func(context.Context) ([]row, error)
	if *casesDir != "" {
		sections = append(sections, g.cases)
	}
	if *dataDir != "" {
		sections = append(sections, g.realPages, g.benignRows)
	}
	fmt.Println("| | of | share |\n|---|--:|--:|")
	for _, section := range append(sections, g.manuals) {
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

// build compiles the command. An overlay puts other weights in the place of the package's.
func build(ctx context.Context, binary, overlayFile string) error {
	replace := map[string]string{}
	if *weights != "" {
		replace["internal/detect/classifier/weights.bin"] = *weights
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return err
	}
	if err := os.WriteFile(overlayFile, overlay, 0o600); err != nil {
		return err
	}
	if printed, err := exec.CommandContext(ctx, "go", "build", "-overlay", overlayFile, "-o", binary, "./cmd/plainview").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w: %s", err, printed)
	}
	return nil
}
