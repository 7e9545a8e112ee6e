// Package pdftest writes small PDFs for tests.
package pdftest

import (
	"bytes"
	"fmt"
	"strings"
)

// StandardFonts are the text fonts that every viewer has. A page knows them as /F0 to /F11.
var StandardFonts = []string{
	"Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique",
	"Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic",
	"Courier", "Courier-Bold", "Courier-Oblique", "Courier-BoldOblique",
}

// File is a PDF in PDF's own syntax. Its pages are of Letter size.
type File struct {
	// Pages are the content streams.
	Pages []string
	// Fonts, Resources, Page, Catalog and Trailer are entries to add to those dictionaries.
	Fonts, Resources, Page, Catalog, Trailer string
	// Objects are numbered from 10. The pages follow them, two objects each.
	Objects []string
}

// Stream returns a stream object with some entries in its dictionary.
func Stream(entries, content string) string {
	return fmt.Sprintf("<< %s /Length %d >>\nstream\n%s\nendstream", entries, len(content), content)
}

// Text returns the operators that show text, with the font's name and size as in "/F0 12".
func Text(font string, x, y float64, text string) string {
	escaped := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(text)
	return fmt.Sprintf("BT %s Tf %g %g Td (%s) Tj ET\n", font, x, y, escaped)
}

// Bytes returns the file.
func (f File) Bytes() []byte {
	const firstOwn = 10
	objects := append(make([]string, firstOwn-1), f.Objects...)
	var kids, fonts strings.Builder
	for _, content := range f.Pages {
		page := len(objects) + 1
		fmt.Fprintf(&kids, "%d 0 R ", page)
		objects = append(objects, fmt.Sprintf("<< /Type /Page /Parent 2 0 R /Contents %d 0 R %s >>", page+1, f.Page), Stream("", content))
	}
	for i, name := range StandardFonts {
		fmt.Fprintf(&fonts, "/F%d << /Type /Font /Subtype /Type1 /BaseFont /%s /Encoding /WinAnsiEncoding >> ", i, name)
	}
	objects[0] = "<< /Type /Catalog /Pages 2 0 R " + f.Catalog + " >>"
	objects[1] = fmt.Sprintf("<< /Type /Pages /Count %d /Kids [%s] /MediaBox [0 0 612 792] /Resources 3 0 R >>", len(f.Pages), &kids)
	objects[2] = fmt.Sprintf("<< /Font << %s %s >> %s >>", &fonts, f.Fonts, f.Resources)

	var out, table bytes.Buffer
	out.WriteString("%PDF-1.7\n")
	for i, object := range objects {
		if object == "" {
			object = "null"
		}
		fmt.Fprintf(&table, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(&out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	const end = "xref\n0 %d\n0000000000 65535 f \n%strailer\n<< /Size %[1]d /Root 1 0 R %[3]s >>\nstartxref\n%d\n%%%%EOF\n"
	fmt.Fprintf(&out, end, len(objects)+1, &table, f.Trailer, out.Len())
	return out.Bytes()
}
