package markdown

import (
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/fence/marker"
)

var pageNotes = [...]string{page.PageRead: "", page.PageScanned: "a scan or picture", page.PageFailed: "could not be read"}

// pageStart writes the marker before a page of a PDF.
func (w *writer) pageStart(mark *page.Mark) {
	w.nesting.interrupt()
	start := w.separate(false)
	w.out = append(w.out, marker.Page(mark.Number, pageNotes[mark.State])...)
	w.page = mark.Number
	w.record(Block{Start: start, StartsPage: true})
}
