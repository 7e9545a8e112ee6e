// Package convert turns Markdown and feeds into HTML, so that they go through
// the same tests of sight as any page.
package convert

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"example.com/plainview/internal/base/limit"
)

const opening = "<!doctype html><body>"

// Markdown returns the HTML for GitHub-flavoured Markdown, with the HTML that is
// embedded in it left as it is. Its errors are those of ctx, and *limit.Error.
func Markdown(ctx context.Context, text string) (page string, err error) {
	m := &meter{Context: parser.NewContext(), request: ctx}
	defer func() {
		if m.err != nil {
			_ = recover() // the meter's, which has no other way to stop the parser
			page, err = "", m.err
		}
	}()
	m.count(strings.Count(text, "\n"))
	notes := int64(strings.Count(text, "[^")) // each is looked for among all the others
	m.step(notes * notes * 8)

	const first = 0
	converter := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.NewFootnote(extension.WithFootnoteBacklinkHTML(""))),
		goldmark.WithParserOptions(
			parser.WithInlineParsers(util.Prioritized(m, first)),
			parser.WithParagraphTransformers(util.Prioritized(m, first)),
		),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
	var out strings.Builder
	out.WriteString(opening)
	source := fenceFrontMatter(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	if err := converter.Convert([]byte(source), &out, parser.WithContext(m)); err != nil {
		return "", err
	}
	return escapeMentions(out.String()), ctx.Err()
}

// escapeMentions keeps a tag that prose names and nothing closes, as in "use a
// <script> tag", from swallowing the rest. GitHub shows it as text too.
func escapeMentions(page string) string {
	tags := swallowingTags().FindAllStringSubmatchIndex(page, limit.MarkdownParts)
	nameOf := func(tag []int) string { return strings.ToLower(page[tag[2]:tag[3]]) }
	lastEnd := map[string]int{}
	for _, tag := range tags {
		if page[tag[0]+1] == '/' {
			lastEnd[nameOf(tag)] = tag[0]
		}
	}
	var out strings.Builder
	copied := 0
	for _, tag := range tags {
		start := tag[0]
		startsBlock := start == len(opening) || page[start-1] == '\n'
		if start > lastEnd[nameOf(tag)] && !startsBlock && len(tags) < limit.MarkdownParts {
			out.WriteString(page[copied:start] + "&lt;")
			copied = start + 1
		}
	}
	return out.String() + page[copied:]
}

var swallowingTags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`</?(?i:(script|style|title|textarea|iframe|template|noscript|noembed|noframes|xmp|plaintext))[\s/>]`)
})

var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A---[ \t]*\n([\w-]+:.*\n(?:(?:[\w-]+:|[ \t#]|- ).*\n|\n)*)---[ \t]*(?:\n|\z)`)
})

// fenceFrontMatter makes code of a YAML header, which GitHub shows and which
// would otherwise be taken for a heading.
func fenceFrontMatter(text string) string {
	const longest = 4096
	match := frontMatter().FindStringSubmatch(text[:min(len(text), longest)])
	if match == nil || strings.Contains(match[1], "~~~") || strings.Contains(match[1], "<") {
		return text
	}
	return "~~~yaml\n" + match[1] + "~~~\n" + text[len(match[0]):]
}
