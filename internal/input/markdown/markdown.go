// Package markdown reads Markdown and MDX. They become an HTML tree, since the
// HTML in them can hide text as any page does.
package markdown

import (
	"context"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/document"
)

// Read reads GitHub-flavoured Markdown, with TeX and MDX components. Its errors
// are those of ctx, and *limit.Error.
func Read(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	markup, err := toHTML(ctx, raw.Text)
	if err != nil {
		return document.Parsed{}, err
	}
	tree, err := dom.Parse(ctx, markup)
	return document.Parsed{Tree: tree}, err
}

// The priorities of goldmark's parsers and renderers, of which the lowest is tried first.
const (
	first           = 0
	beforeBuiltIn   = 50
	htmlBlockParser = 900
)

func toHTML(ctx context.Context, text string) (page string, err error) {
	m := &meter{Context: parser.NewContext(), request: ctx}
	defer func() {
		if m.err != nil {
			_ = recover() // the meter's, which has no other way to stop the parser
			page, err = "", m.err
		}
	}()
	m.count(strings.Count(text, "\n"))
	notes := int64(strings.Count(text, "[^")) // each is looked for among all the others
	m.step(notes * notes * stepsPerFootnotePair)

	source := []byte(fenceFrontMatter(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	var out strings.Builder
	out.WriteString("<!doctype html><body>")
	if err := newConverter(m, newTags(source)).Convert(source, &out, parser.WithContext(m)); err != nil {
		return "", err
	}
	return out.String(), ctx.Err()
}

func newConverter(m *meter, t *tags) goldmark.Markdown {
	blocks := parser.DefaultBlockParsers()
	for i, p := range blocks {
		if p.Priority == htmlBlockParser {
			blocks[i].Value = htmlBlocks{parser.NewHTMLBlockParser(), t}
		}
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blocks...),
			parser.WithBlockParsers(util.Prioritized(components{t, m}, beforeBuiltIn), util.Prioritized(texBlocks{m}, beforeBuiltIn)),
			parser.WithInlineParsers(parser.DefaultInlineParsers()...),
			parser.WithInlineParsers(util.Prioritized(m, first), util.Prioritized(inlineTeX{m}, beforeBuiltIn)),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
			parser.WithParagraphTransformers(util.Prioritized(m, first)),
		)),
		goldmark.WithExtensions(
			extension.Table, extension.Strikethrough, extension.TaskList, extension.NewFootnote(extension.WithFootnoteBacklinkHTML("")),
		),
		goldmark.WithRendererOptions(withRawHTML, renderer.WithNodeRenderers(util.Prioritized(&writer{tags: t}, beforeBuiltIn))),
	)
}

var frontMatter = lazy.Regexp(`\A---[ \t]*\n((?:#.*\n)*["']?[\w-]+["']?:.*\n(?:(?:["']?[\w.:-]+["']?:|[ \t#\]}]|- ).*\n|\n)*)---[ \t]*(?:\n|\z)`)

// fenceFrontMatter makes code of a YAML header, which GitHub shows and which
// would otherwise be taken for a heading.
func fenceFrontMatter(text string) string {
	const longest = 16 << 10
	match := frontMatter().FindStringSubmatch(text[:min(len(text), longest)])
	if match == nil || strings.Contains(match[1], "~~~") || mayHide(match[1]) {
		return text
	}
	return "~~~yaml\n" + match[1] + "~~~\n" + text[len(match[0]):]
}

var hidingMarkup = lazy.Regexp(`<[/!?]|<[a-zA-Z][\w-]*\s[^<>]*(?:=\s*["']|hidden|style|class)[^<>]*>|\]\(`)

// mayHide reports whether text has markup that would hide some of it from a
// viewer that does not know it for TeX or YAML. It is then not shown as written.
func mayHide(text string) bool {
	return strings.ContainsAny(text, "<]") && hidingMarkup().MatchString(text)
}
