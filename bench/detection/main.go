// Detection measures the attacks that the gate stops and the innocent pages that it touches, and prints a Markdown table.
//
//	go run ./bench/detection [-data DIR] [-manual DIR]... [-- FLAGS FOR THE GATE]
//
// Run it at the module's root. docs/detection.md describes the data and the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

var (
	binary     = flag.String("binary", "", "the plainview to measure; without it, this module's is built")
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
	if g.binary == "" {
		g.binary = filepath.Join(scratch, "plainview.exe")
		if printed, err := exec.CommandContext(ctx, "go", "build", "-o", g.binary, "./cmd/plainview").CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w: %s", err, printed)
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
