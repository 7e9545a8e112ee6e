package plainview_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestDocsLinkToWhatExists(t *testing.T) {
	var (
		code    = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
		link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
		heading = regexp.MustCompile(`(?m)^#+ (.*)`)
		sign    = regexp.MustCompile(`[^\w -]`)
	)
	top, _ := filepath.Glob("*.md")
	pages, _ := filepath.Glob("docs/*.md")
	readme, err := os.ReadFile("README.md")
	if err != nil || len(pages) == 0 {
		t.Fatal("no docs: ", err)
	}
	for _, page := range pages {
		if !strings.Contains(string(readme), "("+filepath.ToSlash(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range slices.Concat(top, pages) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(page), match[1]), match[2]
			if match[1] == "" {
				target = page
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			}
			linked, _ := os.ReadFile(target)
			if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(linked), -1), func(h []string) bool {
				return strings.ReplaceAll(sign.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			}) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}
