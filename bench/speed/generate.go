//go:build unix

package main

import (
	"archive/zip"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"example.com/plainview/internal/input/pdf/pdftest"
)

// words makes text that is the same in every run and seldom repeats, so that no cache flatters a figure.
type words struct{ *rand.Rand }

func newWords() words { return words{rand.New(rand.NewPCG(1, 2))} }

var (
	adjectives = strings.Fields("old new small large empty remote local shared nested default optional invalid weekly northern wooden quiet final second public slow")
	nouns      = strings.Fields("mill river harbour ferry table cache header parser window garden station report index bridge market folder session timer route ticket " +
		"valley engine column buffer library kettle orchard signal account channel")
	verbs        = strings.Fields("replaces follows holds reaches opens covers joins lists crosses keeps serves shows")
	prepositions = strings.Fields("near after before within beside under without during")
	changes      = strings.Fields("Fix Add Remove Update Support Avoid Allow Improve Document Use")
)

func (w words) of(list []string) string { return list[w.IntN(len(list))] }
func (w words) thing() string           { return w.of(adjectives) + " " + w.of(nouns) }
func (w words) slug() string            { return w.of(adjectives) + "-" + w.of(nouns) + "-" + w.of(nouns) }
func (w words) date() string {
	return fmt.Sprintf("20%02d-%02d-%02d", w.IntN(26), 1+w.IntN(12), 1+w.IntN(28))
}

func (w words) sentence() string {
	return fmt.Sprintf("The %s %s the %s %s the %s.", w.thing(), w.of(verbs), w.thing(), w.of(prepositions), w.of(nouns))
}

func (w words) paragraph() string { return w.sentence() + " " + w.sentence() + " " + w.sentence() }

// repeat joins numbered items until they have a size in bytes.
func repeat(size int, item func(i int) string) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		text.WriteString(item(i))
	}
	return text.String()
}

// times joins so many numbered items.
func times(count int, item func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(item(i))
	}
	return text.String()
}

func (w words) article(size int) string {
	return "<!doctype html><title>Archive</title><main>" + repeat(size, func(i int) string {
		return fmt.Sprintf("<section class=entry><h2>Entry %d</h2><p>%s <a href=https://a.example/%s>%s</a></p><ul><li><em>%s</em></li><li>%s</li></ul></section>\n",
			i, w.paragraph(), w.slug(), w.thing(), w.thing(), w.date())
	})
}

func (w words) text(size int) string {
	return repeat(size, func(int) string { return w.paragraph() + "\n\n" })
}

func (w words) record(i int, description string) string {
	return fmt.Sprintf(`{"id":%d,"key":"%016x","name":%q,"url":"https://api.example/items/%s","description":%q,"created":"%sT09:30:00Z",`+
		`"price":%d.%02d,"active":true,"tags":[%q,%q],"owner":{"id":%d,"login":"%s%d"}},`+"\n",
		i, w.Uint64(), w.thing(), w.slug(), description, w.date(), w.IntN(500), w.IntN(100), w.of(nouns), w.of(nouns), w.IntN(1e6), w.of(nouns), w.IntN(1000))
}

func (w words) json(size int) string {
	return "[" + repeat(size, func(i int) string { return w.record(i, w.sentence()) }) + "{}]"
}

func (w words) xml(size int) string {
	return `<?xml version="1.0"?><items>` + repeat(size, func(i int) string {
		return fmt.Sprintf("<item id=\"%d\"><name>%s</name><date>%s</date><note>%s</note></item>\n", i, w.thing(), w.date(), w.sentence())
	}) + "</items>"
}

func (w words) csv(size int) string {
	return "id,name,date,price,note\n" + repeat(size, func(i int) string {
		return fmt.Sprintf("%d,%s,%s,%d.50,%s\n", i, w.thing(), w.date(), w.IntN(500), w.sentence())
	})
}

func (w words) release(i int) string {
	return fmt.Sprintf("\n## %d.%d.0 (%s)\n\n", i/100, i%100, w.date()) + times(10, func(int) string {
		return fmt.Sprintf("- %s the %s %s the `%s_%s` %s ([#%d](https://code.example/pull/%[7]d))\n",
			w.of(changes), w.thing(), w.of(prepositions), w.of(nouns), w.of(nouns), w.of(nouns), w.IntN(90_000))
	})
}

func (w words) changelog(size int) string { return "# Changelog\n" + repeat(size, w.release) }

func (w words) feed(size int) string {
	return `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>` + repeat(size, func(int) string {
		return fmt.Sprintf("<item><title>%s</title><link>https://a.example/%s</link><description><![CDATA[<p>%s</p>]]></description></item>\n",
			w.thing(), w.slug(), w.paragraph())
	}) + "</channel></rss>"
}

func (w words) mail(size int) string {
	return "From: a@a.example\r\nTo: b@b.example\r\nSubject: Archive\r\nMIME-Version: 1.0\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + w.article(size)
}

// word takes the size of the XML, which is stored without compression.
func (w words) word(size int) string {
	const schemas = "http://schemas.openxmlformats.org/"
	body := repeat(size, func(int) string {
		return fmt.Sprintf(`<w:p><w:r><w:t xml:space="preserve">%s </w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>%s</w:t></w:r></w:p>`, w.paragraph(), w.thing())
	})
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types"/>`},
		{"_rels/.rels", `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="a" Type="` + schemas +
			`officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`},
		{"word/document.xml", `<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main"><w:body>` + body + `</w:body></w:document>`},
	} {
		// Writing to memory cannot fail.
		out, _ := archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: zip.Store})
		_, _ = io.WriteString(out, part[1])
	}
	_ = archive.Close()
	return file.String()
}

func (w words) pdf(size int) string {
	const lines, top, leading = 45, 730, 14
	var file pdftest.File
	for written := 0; written < size; {
		content := times(lines, func(i int) string { return pdftest.Text("/F0 11", 72, float64(top-leading*i), w.sentence()) })
		file.Pages, written = append(file.Pages, content), written+len(content)
	}
	return string(file.Bytes())
}
