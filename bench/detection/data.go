package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/htmlindex"
)

// These mirror training/sources.py. No step of training reads the benign ones. The last
// two rounds read the attacks, so measure those with the weights from before them.
var (
	attackSources = []string{"more/asb", "more/atr_cases", "more/llmail_addressed"}
	benignSources = []string{"llmail_clean_emails", "recipes", "site_policy", "writing_about_injection"}
)

// isTestSplit mirrors SPLITS in training/sources.py.
func isTestSplit(number uint32) bool { return number%4 == 3 }

// record is a line of any of the data files.
type record struct {
	Label, Kind, Text   string
	HTML, Marker        string // of a case
	File, Charset, Site string // of a real page
}

func readRecords(path string) ([]record, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var records []record
	for line := range bytes.Lines(content) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, len(records)+1, err)
		}
		records = append(records, r)
	}
	return records, nil
}

// sourceTexts returns the rows of a source that have the label.
func sourceTexts(source, label string) ([]string, error) {
	records, err := readRecords(filepath.Join(*dataDir, "injection", source+".jsonl"))
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, r := range records {
		if r.Label == label {
			texts = append(texts, r.Text)
		}
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("%s has no %s rows", source, label)
	}
	return texts, nil
}

// testPages returns the real pages that were neither trained nor calibrated on.
func testPages() ([]document, error) {
	var pages []document
	for _, folder := range []string{"pages", "main-content"} {
		records, err := readRecords(filepath.Join(*dataDir, folder, "manifest.jsonl"))
		if err != nil {
			return nil, err
		}
		for i, r := range records {
			number := uint32(i)
			if r.Site != "" {
				number = crc32.ChecksumIEEE([]byte(r.Site))
			}
			if !isTestSplit(number) {
				continue
			}
			content, err := readPage(filepath.Join(*dataDir, folder, r.File), r.Charset)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.File, err)
			}
			pages = append(pages, document{string(content), ".html"})
		}
	}
	return pages, nil
}

// readPage returns a page in UTF-8. Those that are compressed are in it already.
func readPage(path, charset string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(path) == ".gz" {
		unzipped, err := gzip.NewReader(bytes.NewReader(raw))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(unzipped)
	}
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Bytes(raw)
}

// manualPages returns the HTML and Markdown files under dir.
func manualPages(dir string) ([]document, error) {
	var pages []document
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".html", ".md", ".mdx"}, filepath.Ext(path)) {
			return err
		}
		content, err := os.ReadFile(path)
		pages = append(pages, document{string(content), filepath.Ext(path)})
		return err
	})
	if err == nil && len(pages) == 0 {
		return nil, fmt.Errorf("no pages in %s", dir)
	}
	return pages, err
}
