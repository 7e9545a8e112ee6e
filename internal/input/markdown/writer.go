package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"example.com/plainview/internal/base/lazy"
)

// withRawHTML keeps link targets as they are written. The tree is never run, and extraction vets them.
var withRawHTML = goldhtml.WithUnsafe()

// writer renders the nodes that goldmark's own renderer would not, or would lose.
// It writes to a strings.Builder, which cannot fail.
type writer struct {
	tags *tags
	// shown has, for each name, whether each start tag that is open was shown as text.
	shown map[string][]bool
	// foreign counts the open <svg> and <math>, in which any name is an element.
	foreign int
}

func (w *writer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for kind, render := range map[ast.NodeKind]func(source []byte, n ast.Node) string{
		ast.KindDocument:        w.survey,
		ast.KindRawHTML:         w.rawHTML,
		ast.KindHTMLBlock:       w.rawHTML,
		ast.KindFencedCodeBlock: fencedCode,
		kindComponent:           w.componentTag,
		kindTeXBlock:            func(source []byte, n ast.Node) string { return codeBlock(n.Lines().Value(source), "tex") },
	} {
		r.Register(kind, func(out util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			_, err := out.WriteString(render(source, n))
			return ast.WalkContinue, err
		})
	}
}

// markupOf returns the HTML that a node holds, if any, and its offset.
func markupOf(source []byte, n ast.Node) ([]byte, int) {
	switch n := n.(type) {
	case *ast.RawHTML:
		return n.Segments.Value(source), n.Segments.At(0).Start
	case *component:
		return n.tag.Value(source), n.tag.Start
	case *ast.HTMLBlock:
		markup := n.Lines().Value(source)
		if n.HasClosure() {
			markup = append(markup, n.ClosureLine.Value(source)...)
		}
		return markup, n.Lines().At(0).Start
	}
	return nil, 0
}

// survey finds the end tags and stylesheets again, now that those in code can be told apart.
func (w *writer) survey(source []byte, document ast.Node) string {
	clear(w.tags.lastEnd)
	w.shown = map[string][]bool{}
	hasLink := false
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor has no errors
		if markup, offset := markupOf(source, n); entering && markup != nil {
			for name, at := range newTags(markup).lastEnd {
				w.tags.lastEnd[name] = max(w.tags.lastEnd[name], offset+at)
			}
			hasLink = hasLink || bytes.Contains(markup, []byte("<link")) || bytes.Contains(bytes.ToLower(markup), []byte("stylesheet"))
		}
		return ast.WalkContinue, nil
	})
	w.tags.hasSheet = hasLink || w.tags.lastEnd["style"] > 0
	return ""
}

// rawHTML copies HTML, and escapes the tags in it that are not HTML.
func (w *writer) rawHTML(source []byte, n ast.Node) string {
	markup, offset := markupOf(source, n)
	var out strings.Builder
	tokens := html.NewTokenizer(bytes.NewReader(markup))
	for at := 0; at < len(markup); {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			out.Write(markup[at:]) // a tag that goes on in the next block
			break
		}
		token := markup[at : at+len(tokens.Raw())]
		opensBlock := n.Kind() == ast.KindHTMLBlock && len(bytes.TrimLeft(markup[:at], " \t")) == 0
		if w.isText(kind, token, offset+at, opensBlock) {
			out.WriteString(html.EscapeString(string(token)))
			tokens.NextIsNotRawText()
		} else {
			out.Write(token)
		}
		at += len(token)
	}
	return out.String()
}

// isText reports whether a token is a tag to show as it is written. An end tag goes as its start tag did.
func (w *writer) isText(kind html.TokenType, token []byte, offset int, opensBlock bool) bool {
	if kind != html.StartTagToken && kind != html.EndTagToken && kind != html.SelfClosingTagToken {
		return false
	}
	name, _ := nameAt(token)
	lower := strings.ToLower(name)
	isForeign := lower == "svg" || lower == "math"
	if open := w.shown[lower]; kind == html.EndTagToken && len(open) > 0 {
		if w.shown[lower] = open[:len(open)-1]; isForeign && !open[len(open)-1] {
			w.foreign--
		}
		return open[len(open)-1]
	}
	if name == "" || kind == html.EndTagToken {
		return name != "" && !isAmong(lower, standalone+swallowing+ordinary)
	}
	isHTML := w.foreign > 0 || opensBlock && (lower == "script" || lower == "style") || w.tags.isHTML(token, name, w.tags.lastEnd[lower] > offset)
	if kind == html.StartTagToken {
		if w.shown[lower] = append(w.shown[lower], !isHTML); isForeign && isHTML {
			w.foreign++
		}
	}
	return !isHTML
}

// componentTag shows a tag, unless the rest of the file has shown it to be HTML.
func (w *writer) componentTag(source []byte, n ast.Node) string {
	tag, offset := markupOf(source, n)
	kind := html.StartTagToken
	if tag[1] == '/' {
		kind = html.EndTagToken
	} else if tag[len(tag)-2] == '/' {
		kind = html.SelfClosingTagToken
	}
	if !w.isText(kind, tag, offset, false) {
		return string(tag) + "\n"
	}
	if bytes.Count(tag, []byte("\n")) > 0 && bytes.ContainsAny(tag, "{`") {
		return codeBlock(tag, "jsx")
	}
	return "<p><code>" + html.EscapeString(string(tag)) + "</code></p>\n"
}

// fencedCode also writes the title that documentation sites draw above code.
func fencedCode(source []byte, n ast.Node) string {
	block := n.(*ast.FencedCodeBlock)
	language, title := "", ""
	if block.Info != nil {
		info := string(block.Info.Segment.Value(source))
		language, title = info[:strings.IndexAny(info+" ", " {,:")], titleIn(info, n.Parent().Kind() == kindComponent)
	}
	if title != "" {
		title = "<p><code>" + html.EscapeString(title) + "</code></p>\n"
	}
	return title + codeBlock(block.Lines().Value(source), language)
}

var titleSetting = lazy.Regexp(`\b(?:title|file|filename)=(?:"([^"]*)"|'([^']*)'|([^\s"'{]+))|(?:^|\s)\[([^\]]*)\]`)

// titleIn returns the title in a fence's info string. Not every viewer shows it,
// so only a label or a file's name passes: it has no room for a sentence.
func titleIn(info string, inComponent bool) string {
	const mostWords, mostBytes = 3, 80
	_, meta, _ := strings.Cut(info, " ")
	title := ""
	if match := titleSetting().FindStringSubmatch(meta); match != nil {
		title = strings.Join(match[1:], "")
	}
	if title == "" && inComponent && !strings.ContainsAny(meta, "={") {
		title = meta
	}
	if len(title) > mostBytes || len(strings.Fields(title)) > mostWords {
		return ""
	}
	return strings.TrimSpace(title)
}

func codeBlock(code []byte, language string) string {
	return `<pre><code class="language-` + html.EscapeString(language) + `">` + html.EscapeString(string(code)) + "</code></pre>\n"
}
