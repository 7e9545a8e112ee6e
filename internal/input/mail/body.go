package mail

import (
	"context"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/input/text"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
)

// reader turns the parts of a message into those of a document.
type reader struct {
	*message
	document.Parsed
	nodes      int
	lossy      bool
	sheets     map[*entity]string // decoded once, however often they are linked
	sheetBytes int                // that were embedded
}

func (e *entity) text() (text string, lossy bool, err error) {
	content := e.content()
	if len(content) > limit.TextBytes {
		return "", false, limit.Exceeded("bytes of text", limit.TextBytes)
	}
	return dom.Decode(content, e.charset(content), e.mediaType == "text/html")
}

func (r *reader) show(ctx context.Context, e *entity) error {
	source, lossy, err := e.text()
	if err != nil || strings.TrimSpace(source) == "" {
		return err
	}
	r.lossy = r.lossy || lossy
	var part document.Parsed
	if e.mediaType == "text/html" {
		part, err = r.html(ctx, source, e.header.text("content-location"))
	} else {
		source = strings.ReplaceAll(source, "\r\n", "\n") // which is how mail travels, and not how its author wrote it
		if strings.EqualFold(e.header.parameter("content-type", "format"), "flowed") {
			source = unflow(source, strings.EqualFold(e.header.parameter("content-type", "delsp"), "yes"))
		}
		part, err = text.Read(ctx, document.Raw{Text: strings.Trim(source, "\n")})
	}
	r.Parts = append(r.Parts, part)
	return err
}

// html reads a part that was saved from an address, or from none.
func (r *reader) html(ctx context.Context, source, address string) (document.Parsed, error) {
	tree, err := dom.Parse(ctx, source)
	if err != nil {
		return document.Parsed{}, err
	}
	base, err := url.Parse(address)
	if err != nil {
		base = &url.URL{}
	}
	var head *html.Node
	for n := range tree.Descendants() {
		if r.nodes++; n.DataAtom == atom.Head && head == nil {
			head = n
		} else if n.DataAtom == atom.Link && n.Namespace == "" {
			r.embedSheet(n, base)
		} else if n.DataAtom == atom.Template && r.isSavedPage() {
			restoreShadowRoot(n)
		}
	}
	if r.nodes > limit.Nodes {
		return document.Parsed{}, limit.Exceeded("nodes", limit.Nodes)
	}
	if base.IsAbs() {
		head.AppendChild(&html.Node{Type: html.ElementNode, Data: "base", DataAtom: atom.Base, Attr: []html.Attribute{{Key: "href", Val: address}}})
	}
	if !r.isSavedPage() { // a client shows no title, and only the first one passes
		head.InsertBefore(&html.Node{Type: html.ElementNode, Data: "title", DataAtom: atom.Title}, head.FirstChild)
	}
	return document.Parsed{Tree: tree, Offline: true, Mail: !r.isSavedPage()}, nil
}

// restoreShadowRoot gives HTML's name to the attribute that Chromium saves a shadow tree with.
func restoreShadowRoot(template *html.Node) {
	for i, a := range template.Attr {
		if a.Key == "shadowmode" {
			template.Attr[i].Key = "shadowrootmode"
		}
	}
}

// withhold ends the document with the text that no client shows, as evidence.
func (r *reader) withhold() {
	p := &page.Page{}
	for _, e := range r.unseen {
		source, _, _ := e.text() // what cannot be decoded says nothing
		shown, spelled := invisible.Strip(source, 0)
		if passage := strings.TrimSpace(shown + "\n" + spelled); passage != "" {
			p.Withheld = append(p.Withheld, page.Passage{Text: passage, Cause: page.Cause{Reason: page.OtherMailPart}})
		}
	}
	if r.lossy {
		p.Notices = []page.Notice{page.UndecodableBytes}
	}
	r.Parts = append(r.Parts, document.Parsed{Page: p})
}
