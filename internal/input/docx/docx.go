// Package docx reads a Word file as Word shows it, with changes accepted. It
// becomes an HTML tree, in which the text that Word would not show is styled to
// be hidden for the same reason. Element names are those of ECMA-376, part 1.
package docx

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/input/htmltree"
	"example.com/plainview/internal/model/document"
)

const (
	zipSignature = "PK\x03\x04"
	// compoundSignature starts the files of Office 97, and encrypted ones of any version.
	compoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// topNames are the files and folders at the top of an office document.
var topNames = []string{"[Content_Types].xml", "[trash]", "_rels", "docMetadata", "docProps", "customUI", "customXml", "word", "xl", "ppt"}

// Recognises knows an office document by the name of its first part. Which kind
// it is shows only in the whole file, so [Read] refuses the others by name.
func Recognises(head document.Raw) bool {
	const nameLengthAt, nameAt = 26, 30
	body := head.Body
	if !bytes.HasPrefix(body, []byte(zipSignature)) || len(body) < nameAt {
		return bytes.HasPrefix(body, []byte(compoundSignature))
	}
	name := body[nameAt:min(len(body), nameAt+int(binary.LittleEndian.Uint16(body[nameLengthAt:])))]
	folder, _, _ := strings.Cut(string(name), "/")
	return slices.Contains(topNames, folder) || bytes.Contains(body, []byte("mimetypeapplication/vnd.oasis.opendocument"))
}

// Read is the [document.ReadFunc] for Word files.
func Read(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	files, err := openArchive(ctx, raw.Body)
	if err != nil {
		return document.Parsed{}, err
	}
	main := files.mainPart()
	body := main.root.child("w:body")
	if body == nil {
		return document.Parsed{}, files.notWord()
	}
	w := newWriter(files, main)
	w.document(main, body)
	return document.Parsed{Tree: w.Root, Offline: true}, w.err()
}

// writer builds the tree. Its first error is kept in files.
type writer struct {
	*htmltree.Builder
	files     *archive
	settings  *node
	theme     theme
	styles    *styles
	numbering *numbering
	// left, width and height are those of the page and its margin, in points.
	left, width, height float64

	notes map[string]*notes // by the element that refers to one
	cited []citation
}

func newWriter(files *archive, main *part) *writer {
	w := &writer{Builder: htmltree.New(""), files: files, settings: files.related(main, "settings").root}
	w.theme = newTheme(files.related(main, "theme").root, w.settings.child("w:clrSchemeMapping"))
	w.styles = newStyles(files.related(main, "styles").root)
	w.numbering = newNumbering(files.related(main, "numbering").root, w.styles)
	w.notes = map[string]*notes{
		"w:footnoteReference": newNotes(files.related(main, "footnotes")), "w:endnoteReference": newNotes(files.related(main, "endnotes")),
	}
	return w
}

// hasFailed reports an earlier error, the end of the request, or a tree that is too large.
func (w *writer) hasFailed() bool { return w.err() != nil }

func (w *writer) err() error { return cmp.Or(w.files.err, w.Err(w.files.ctx)) }

func (w *writer) document(main *part, body *node) {
	sections := slices.Collect(body.descendants("w:sectPr"))
	w.measurePage(sections)
	at := place{parent: w.Body, part: main, background: white}
	if w.settings.child("w:displayBackgroundShape").isOn() {
		at.background = w.theme.pageColor(main.root.child("w:background"))
	}
	w.margins(sections, "w:headerReference", at)
	w.blocks(body, at)
	w.citedNotes(at)
	w.margins(sections, "w:footerReference", at)

	at.withheld = notDisplayed
	for _, kind := range slices.Sorted(maps.Keys(w.notes)) {
		w.uncitedNotes(w.notes[kind], at)
	}
	at.part = w.files.related(main, "comments")
	for comment := range at.part.root.all("w:comment") {
		w.blocks(comment, at)
	}
}

// measurePage takes the largest of each measure, so that no section's text counts as off the page.
func (w *writer) measurePage(sections []*node) {
	w.left, w.width, w.height = 72, 612, 792 // US Letter
	for _, section := range sections {
		w.left = max(w.left, section.child("w:pgMar").twips("w:left"))
		w.width = max(w.width, section.child("w:pgSz").twips("w:w"))
		w.height = max(w.height, section.child("w:pgSz").twips("w:h"))
	}
	const largestPage = 22 * 72 // that Word accepts
	w.left, w.width, w.height = min(w.left, largestPage), min(w.width, largestPage), min(w.height, largestPage)
}

// margins writes each header or footer once.
func (w *writer) margins(sections []*node, kind string, at place) {
	main, written, said := at.part, map[string]bool{}, map[string]bool{}
	for _, section := range sections {
		isShown := map[string]bool{
			"": true, "default": true, "first": section.child("w:titlePg").isOn(), "even": w.settings.child("w:evenAndOddHeaders").isOn(),
		}
		for reference := range section.all(kind) {
			target := main.relations[reference.attribute("r:id")].target
			if written[target] || !isShown[reference.attribute("w:type")] {
				continue
			}
			written[target] = true
			at.part, at.parent = w.files.part(target), w.Add(w.Body, atom.Div)
			w.blocks(at.part.root, at)
			text := shownText(at.parent)
			if said[text] || text != "" && !strings.ContainsFunc(text, unicode.IsLetter) {
				w.Body.RemoveChild(at.parent) // that of another section again, or only a page number
			}
			said[text] = text != ""
		}
	}
}

// shownText leaves out what is withheld, which is all that is in a <span>.
func shownText(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode && d.Parent.DataAtom != atom.Span {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}
