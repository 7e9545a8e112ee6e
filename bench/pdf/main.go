// Command pdf measures how well and how fast a built plainview reads PDFs, beside
// pymupdf4llm. docs/pdf.md names the data.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// peerProgram prints what plainview's --json would, and the number of pages. It runs
// once before its clock starts, so that loading its model does not count.
const peerProgram = `
import contextlib, json, sys, time
with contextlib.redirect_stdout(sys.stderr):
    import pymupdf, pymupdf4llm
    pymupdf4llm.to_markdown(sys.argv[1], pages=[0])
for name in sys.argv[1:]:
    started = time.process_time()
    with contextlib.redirect_stdout(sys.stderr):
        text = pymupdf4llm.to_markdown(name)
    print(json.dumps({"text": text, "seconds": time.process_time() - started, "pages": len(pymupdf.open(name))}))
`

// reading is what a tool made of one file.
type reading struct {
	Text    string
	Seconds float64
	Pages   int
}

func main() {
	binary := flag.String("binary", "bin/plainview", "the built plainview")
	python := flag.String("python", "python3", "an interpreter that has pymupdf4llm")
	icdar := flag.String("icdar", "", "a `folder` of ICDAR 2013's PDFs, each with its NAME-str.xml")
	olmocr := flag.String("olmocr", "", "a `folder` of olmOCR-Bench's PDFs, with tests.jsonl")
	flag.Parse()
	if err := run(*binary, *python, *icdar, *olmocr); err != nil {
		fmt.Fprintln(os.Stderr, "pdf:", err)
		os.Exit(1)
	}
}

func run(binary, python, icdar, olmocr string) error {
	tables, _ := filepath.Glob(filepath.Join(icdar, "*.pdf")) // a bad pattern finds none
	columns, _ := filepath.Glob(filepath.Join(olmocr, "*.pdf"))
	if icdar == "" || olmocr == "" || len(tables) == 0 || len(columns) == 0 {
		return errors.New("-icdar and -olmocr must name folders of PDFs")
	}
	files := append(tables[:len(tables):len(tables)], columns...)
	clean := []string{binary, "clean", "--json", "--max-chars=0", "--timeout=10m"}
	if _, _, err := readAll(clean, files[:1]); err != nil { // which may have to compile
		return err
	}
	ours, ourTime, err := readAll(clean, files)
	if err != nil {
		return err
	}
	theirs, _, err := readAll([]string{python, "-c", peerProgram}, files)
	if err != nil {
		return err
	}
	pages, theirSeconds := 0, 0.0
	for _, r := range theirs {
		pages, theirSeconds = pages+r.Pages, theirSeconds+r.Seconds
	}
	fmt.Printf("%d files, %d pages\n\n| | Cell text | Table F1 | Reading order | CPU ms a page |\n|---|--:|--:|--:|--:|\n", len(files), pages)
	for _, tool := range []struct {
		name     string
		readings []reading
		seconds  float64
	}{{"plainview", ours, ourTime.Seconds()}, {"pymupdf4llm", theirs, theirSeconds}} {
		cellText, f1, err := scoreTables(tables, tool.readings)
		if err != nil {
			return err
		}
		passed, all, err := scoreOrder(olmocr, columns, tool.readings[len(tables):])
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.3f | %.3f | %d of %d | %.0f |\n", tool.name, cellText, f1, passed, all, 1000*tool.seconds/float64(pages))
	}
	return nil
}

// readAll runs a tool over files, and returns its CPU time.
func readAll(command, files []string) ([]reading, time.Duration, error) {
	cmd := exec.Command(command[0], append(command[1:len(command):len(command)], files...)...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w: %s", command[0], err, &complaints)
	}
	readings, decoder := make([]reading, len(files)), json.NewDecoder(bytes.NewReader(output))
	for i := range readings {
		if err := decoder.Decode(&readings[i]); err != nil {
			return nil, 0, fmt.Errorf("%s, for %s: %w", command[0], files[i], err)
		}
	}
	return readings, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}
