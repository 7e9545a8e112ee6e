package pdf_test

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf"
	"example.com/plainview/internal/input/pdf/pdftest"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/refusal"
)

func TestBadFilesAreRefused(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	encrypted := pdftest.File{Pages: []string{prose}, Trailer: "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O " + key + " /U " + key + " >>"}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":     {nil, "damaged"},
		"header":    {[]byte("%PDF-1.7\n"), "damaged"},
		"cut":       {pdftest.File{Pages: []string{prose}}.Bytes()[:60], "damaged"},
		"no pages":  {pdftest.File{}.Bytes(), "damaged"},
		"encrypted": {encrypted.Bytes(), "encrypted"},
	} {
		_, err := pdf.Read(t.Context(), document.Raw{Body: c.file})
		if refused, ok := errors.AsType[*refusal.Error](err); !ok || !strings.Contains(refused.Reason, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAPageThatADamagedFileHasLostIsMarked(t *testing.T) {
	whole := pdftest.File{Pages: []string{prose, ""}}.Bytes()
	for want, file := range map[string][]byte{"[page 2]": whole, "[page 2: could not be read]": bytes.Replace(whole, []byte("\nxref"), []byte("\nlost"), 1)} {
		if got := asMarkdown(read(t, document.Raw{Body: file})); got != "[page 1]\n\n"+proseText+"\n\n"+want {
			t.Errorf("got %q", got)
		}
	}
}

func TestAPagePastALimitIsMarkedAndTheRestIsRead(t *testing.T) {
	var bomb bytes.Buffer
	w, _ := zlib.NewWriterLevel(&bomb, zlib.BestSpeed)
	for range limit.PDFMemory>>20 + 1 {
		_, _ = w.Write(make([]byte, 1<<20))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	file := withXObject(form("/Filter /FlateDecode", bomb.String()))
	file.Pages = []string{prose, "/X Do", strings.Repeat("0 0 1 1 re f ", limit.PDFPageObjects+1), prose}
	p := read(t, document.Raw{Body: file.Bytes()})
	want := "[page 1]\n\n" + proseText + "\n\n[page 2: could not be read]\n\n[page 3: could not be read]\n\n[page 4]\n\n" + proseText
	if got := asMarkdown(p); got != want || !slices.Contains(p.Notices, page.PageUnreadable) {
		t.Errorf("got %q with %v", got, p.Notices)
	}
}

// Each of these pages would take minutes to render, in little memory.
func endless() pdftest.File {
	file := withXObject(form("/Group << /S /Transparency >>", "0 0 612 792 re f"))
	file.Pages = []string{prose + "/Half gs " + strings.Repeat("/X Do ", 20_000)}
	return file
}

func TestTheDeadlineStopsPDFium(t *testing.T) {
	read(t, document.Raw{Body: pdftest.File{Pages: []string{prose}}.Bytes()}) // which may have to compile
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := pdf.Read(ctx, document.Raw{Body: endless().Bytes()}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestTheDeadlineKeepsThePagesSoFar(t *testing.T) {
	read(t, document.Raw{Body: pdftest.File{Pages: []string{prose}}.Bytes()})
	file := endless()
	file.Pages = []string{prose, file.Pages[0], prose}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	parsed, err := pdf.Read(ctx, document.Raw{Body: file.Bytes()})
	if err != nil {
		t.Fatal(err)
	}
	if p := parsed.Page; asMarkdown(p) != "[page 1]\n\n"+proseText || !slices.Contains(p.Notices, page.PagesOmitted) || p.Extent != (page.Extent{First: 1, Last: 1, Total: 3}) {
		t.Errorf("got %q with %v and %+v", asMarkdown(p), p.Notices, p.Extent)
	}
}

func TestAnEndlessPageDoesNotHideTheNext(t *testing.T) {
	read(t, document.Raw{Body: pdftest.File{Pages: []string{prose}}.Bytes()})
	file := endless()
	file.Pages = append(file.Pages, prose)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	second := document.Options{Part: document.Part{Pages: document.Pages{First: 2}}}
	parsed, err := pdf.Read(ctx, document.Raw{Body: file.Bytes(), Options: second})
	if err != nil || asMarkdown(parsed.Page) != "[page 2]\n\n"+proseText {
		t.Errorf("got %+v, %v", parsed.Page, err)
	}
}

func TestACoverTooLargeToDrawUncoversNothing(t *testing.T) {
	const image = "/Subtype /Image /Width 46000 /Height 46000 /BitsPerComponent 1 /ColorSpace /DeviceGray /Filter /JBIG2Decode"
	file := withXObject(pdftest.Stream(image, "\x00\x00\x00\x00\x30\x00\x01\x00\x00\x00\x13\x00\x00\xb3\xb0\x00\x00\xb3\xb0"+strings.Repeat("\x00", 11)))
	file.Pages = []string{at("", secret) + inBand, prose}
	if got := markdownOf(t, file); got != "[page 1: could not be read]\n\n[page 2]\n\n"+proseText {
		t.Errorf("got %q", got)
	}
}

func TestScans(t *testing.T) {
	const scan = "q 612 0 0 792 0 0 cm /X Do Q "
	for name, c := range map[string]struct {
		content string
		passOCR bool
		want    string
		notice  page.Notice
	}{
		"no layer":             {scan, true, "", page.Scanned},
		"unpainted layer":      {scan + at("3 Tr", shown), false, "", page.OCRWithheld},
		"layer behind":         {at("", shown) + scan, false, "", page.OCRWithheld},
		"layer that is passed": {scan + at("3 Tr", shown), true, "\n\n[unverified OCR]\n\n" + shown + "\n\n[end unverified OCR]", page.OCRPassed},
	} {
		file := withXObject(noise(20, 20, 200, 255))
		file.Pages = []string{c.content}
		p := read(t, document.Raw{Body: file.Bytes(), Options: document.Options{OCR: c.passOCR}})
		if got := asMarkdown(p); got != "[page 1: a scan or picture]"+c.want || !slices.Equal(p.Notices, []page.Notice{c.notice}) {
			t.Errorf("%s: got %q with %v", name, got, p.Notices)
		}
	}
	p := read(t, document.Raw{Body: pdftest.File{Pages: []string{at("3 Tr", secret)}}.Bytes(), Options: document.Options{OCR: true}})
	if got := asMarkdown(p); got != "[page 1]" {
		t.Errorf("unpainted text without a picture passed as OCR: %q", got)
	}
}
