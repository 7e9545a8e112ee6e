//go:build unix

// Command speed measures plainview beside other converters, in one run and in
// CPU time. It is a module of its own so that users don't download the peers.
//
//	npm install --no-package-lock && go run . -pages FOLDER
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/input/dom"
)

func main() {
	folder := flag.String("pages", "", "a folder of saved .html pages")
	rounds := flag.Int("rounds", 3, "times to convert each page; the quickest round counts")
	only := flag.String("only", "", "measure only the converters whose names hold one of these comma-separated words")
	tables := flag.String("tables", "libraries,commands,startup,large,scaling,hostile", "the tables to print; the first two need -pages")
	profile := flag.String("cpuprofile", "", "write a profile of the conversions to this file")
	flag.Parse()
	log.SetFlags(0)

	var pages []page
	if strings.Contains(*tables, "libraries") || strings.Contains(*tables, "commands") {
		var err error
		if pages, err = readPages(*folder); err != nil || len(pages) == 0 {
			log.Fatalf("no pages in -pages %q: %v", *folder, err)
		}
	}
	// With one thread, the collector's work is charged to whoever caused it.
	runtime.GOMAXPROCS(1)
	if strings.Contains(*tables, "libraries") {
		if err := throughput(pages, *rounds, strings.Split(*only, ","), *profile); err != nil {
			log.Fatal(err)
		}
	}
	if *tables != "libraries" {
		if err := processes(pages, *rounds, *tables); err != nil {
			log.Fatal(err)
		}
	}
}

// processes prints the tables that measure built commands.
func processes(pages []page, rounds int, tables string) error {
	dir, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	w := workshop(dir)
	if err := w.build(); err != nil {
		return err
	}
	for _, table := range []struct {
		name  string
		print func() error
	}{
		{"commands", func() error { return w.commands(pages, rounds) }},
		{"startup", func() error { return w.startup(rounds) }},
		{"large", func() error { return w.large(rounds) }},
		{"scaling", func() error { return w.scaling(rounds) }},
		{"hostile", w.hostile},
	} {
		if strings.Contains(tables, table.name) {
			fmt.Println()
			if err := table.print(); err != nil {
				return err
			}
		}
	}
	return nil
}

type page struct {
	name string
	html []byte // as UTF-8, since not every peer decodes
}

func readPages(folder string) (pages []page, err error) {
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".html" {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		charset := ""
		if utf8.Valid(data) {
			charset = "utf-8" // a page that was converted when it was saved still declares its old encoding
		}
		html, _, err := dom.Decode(data, charset, true)
		pages = append(pages, page{filepath.Base(path), []byte(html)})
		return err
	})
	return pages, err
}
