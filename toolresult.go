package plainview

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/toolresult"
	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/output/excerpt"
	"example.com/plainview/internal/output/fence"
	"example.com/plainview/internal/output/fence/marker"
	"example.com/plainview/internal/output/markdown"
)

// CleanToolResult scans what another tool returned, with no network. The Result's
// Text has the structure of content: JSON keeps its keys, types and numbers, and
// text its lines. HTML, mail and feeds within it become the Markdown of what a
// person would see. [Result.Fenced] names tool as the source.
//
// Findings are removed, but never block the result or cut it, since one hostile
// mail should not cost the whole mailbox. The errors are those of [Gate.Clean].
func (g *Gate) CleanToolResult(ctx context.Context, tool, content string) (*Result, error) {
	unblocking := *g
	unblocking.config.PageBlock = Unlimited
	return g.run(ctx, "", func(ctx context.Context, result *Result) error {
		result.File = tool
		if len(content) > g.config.MaxBytes {
			return limit.TooLarge(g.config.MaxBytes)
		}
		c := toolCleaner{gate: &unblocking, documents: map[toolresult.Text]toolDocument{}}
		text, err := c.clean(ctx, content)
		if err != nil {
			return err
		}
		c.whole.describe(result, g.config.Excerpts)
		result.Text, result.Removed, result.TotalChars = text, c.whole.verdict.Removed, utf8.RuneCountInString(text)
		result.report, result.envelope, result.body = c.whole.report(excerpt.Window{}), fence.NewForTool(tool, canary.New()), text
		return nil
	})
}

// CleanToolResult is [Gate.CleanToolResult] in this conversation.
func (c *Conversation) CleanToolResult(ctx context.Context, tool, content string) (*Result, error) {
	return c.gate.CleanToolResult(ctx, tool, content)
}

type toolCleaner struct {
	gate      *Gate
	prose     toolresult.Prose
	documents map[toolresult.Text]toolDocument
	// whole sums up the scans of the prose and of each document.
	whole *scanned
}

// toolDocument is a text in which a document follows some prose.
type toolDocument struct{ prose, markdown string }

func (c *toolCleaner) clean(ctx context.Context, content string) (string, error) {
	c.whole = &scanned{page: &c.prose.Page, contentType: "text/plain", sha256: digest([]byte(content)), fetchedAt: now()}
	var err error
	toolresult.Rewrite(content, func(t toolresult.Text) string {
		if err == nil {
			err = c.add(ctx, t)
		}
		return t.Value
	})
	if err != nil {
		return "", err
	}
	prose := &scanned{hiddenChars: c.prose.Page.HiddenChars()}
	if prose.verdict, err = c.gate.decide(ctx, &c.prose.Page, prose, c.gate.settingsFor(nil)); err != nil {
		return "", err
	}
	c.whole.add(prose)
	block := markdown.Verbatim(&c.prose.Page, prose.verdict.Removals)
	return toolresult.Rewrite(content, func(t toolresult.Text) string {
		if doc, ok := c.documents[t]; ok {
			return c.prose.Join(doc.prose, block) + doc.markdown
		}
		return c.prose.Join(t.Value, block)
	}), nil
}

// add notes a text's prose, and scans any document in it.
func (c *toolCleaner) add(ctx context.Context, t toolresult.Text) error {
	if _, known := c.documents[t]; known {
		return nil
	}
	doc, found := t.Document()
	if !found {
		return c.prose.Add(t.Value)
	}
	// A PDF does not survive as a string, and a hook has no time to load the reader.
	if strings.HasPrefix(doc.Source, "%PDF-") {
		c.documents[t] = toolDocument{doc.Before, marker.Removed("unreadable-document")}
		return nil
	}
	s, err := c.gate.scanSource(ctx, []byte(doc.Source), Source{Type: Type(doc.Format), Charset: "utf-8"})
	switch {
	case ctx.Err() != nil:
		return cmp.Or(err, ctx.Err())
	case err != nil: // its source is no fallback, since that shows what it hides
		c.documents[t] = toolDocument{doc.Before, marker.Removed("unreadable-document")}
	default:
		c.whole.add(s)
		c.documents[t] = toolDocument{doc.Before, markdown.Page(s.page, s.verdict.Removals, markdown.Options{}).Text}
	}
	return c.prose.Add(doc.Before)
}

// add counts what was found in a part of the same result.
func (s *scanned) add(part *scanned) {
	s.verdict.Findings = append(s.verdict.Findings, part.verdict.Findings...)
	s.verdict.Removed += part.verdict.Removed
	s.hiddenChars += part.hiddenChars
	s.noteGuardScore(part.guardScore)
	for _, n := range part.notices {
		s.notice(n)
	}
}
