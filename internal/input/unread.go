package input

import (
	"bytes"
	"net/http"
	"strings"

	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/model/refusal"
)

// unreadKind says what a file is that has no reader, and what to do. It is "" for an unknown one.
func unreadKind(head []byte) string {
	switch sniffed := http.DetectContentType(head); {
	case bytes.HasPrefix(head, []byte(`{\rtf`)):
		return "this is an RTF file, which is not read: save it as .docx or PDF"
	case bytes.Contains(head, []byte("mimetypeapplication/epub+zip")):
		return "this is an EPUB book, which is not read: unzip it, and read its XHTML files"
	case sniffed == "application/postscript":
		return "this is PostScript, which is not read: convert it to PDF"
	case sniffed == "application/zip", sniffed == "application/x-gzip", sniffed == "application/x-rar-compressed":
		return "this is an archive or a compressed file, which is not read: unpack it"
	case strings.HasPrefix(sniffed, "image/"):
		return "this is a picture, which is not read: plainview does no OCR"
	}
	return ""
}

// mislabelled returns the refusal for what is called a PDF or a Word file, and is plainly something else.
func mislabelled(head []byte) error {
	hint := unreadKind(head)
	switch {
	case bytes.Contains(head, []byte("%PDF-")), bytes.Contains(head, []byte("PK\x03\x04")):
		return nil
	case len(head) == 0:
		hint = "the file is empty"
	case mediatype.StartsLikeHTML(head):
		hint = "this is HTML, such as a sign-in or error page that came in the document's place; clean --type html reads it"
	case bytes.HasPrefix(head, []byte("version https://git-lfs.")):
		hint = "this is a Git LFS pointer: fetch the file that it stands for"
	case hint == "":
		return nil
	}
	return &refusal.Error{Reason: "not the document that its name or type says", Hint: hint}
}
