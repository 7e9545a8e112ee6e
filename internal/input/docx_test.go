package input_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
)

const wordSpaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
 xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"
 xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
 xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"
 xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:x="urn:other"`

// wordParts are the parts of every sample, by the kind of their relationship.
var wordParts = map[string]string{
	"theme": `<a:themeElements><a:clrScheme><a:dk1><a:sysClr val="windowText" lastClr="000000"/></a:dk1><a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
<a:accent1><a:srgbClr val="4472C4"/></a:accent1></a:clrScheme></a:themeElements>`,
	"styles": `<w:style w:styleId="H"><w:name w:val="heading 2"/></w:style>
<w:style w:styleId="Hid"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="Heir"><w:basedOn w:val="Hid"/></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:styleId="Code"><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Pale"><w:rPr><w:color w:val="FAFAFA"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Show"><w:rPr><w:vanish w:val="0"/></w:rPr></w:style>
<w:style w:type="table" w:styleId="Grid"><w:tblStylePr w:type="firstRow"><w:rPr><w:color w:themeColor="background1"/></w:rPr>
<w:tcPr><w:shd w:val="clear" w:themeFill="accent1"/></w:tcPr></w:tblStylePr></w:style>`,
	"numbering": `<w:abstractNum w:abstractNumId="1">
<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1(%2)"/></w:lvl>
<w:lvl w:ilvl="2"><w:numFmt w:val="bullet"/></w:lvl>
<w:lvl w:ilvl="3"><w:lvlText w:val="UNSEEN"/><w:rPr><w:color w:val="FFFFFF"/></w:rPr></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`,
	"footnotes": `<w:footnote w:id="4">` + para("", run("", "Per night.")) + `</w:footnote><w:footnote w:id="5">` + para("", run("", "UNSEEN")) + `</w:footnote>`,
	"comments":  `<w:comment w:id="1">` + para("", run("", "UNSEEN")) + `</w:comment>`,
	"header":    para("", run("", "Letterhead")),
}

func zipOf(files map[string]string) string { return zipWith(zip.Deflate, files) }

func zipWith(method uint16, files map[string]string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = w.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return out.String()
}

func wordFile(body string) string { return zipOf(wordFolder(wordParts, body)) }

// wordFolder returns the files of a document, by name.
func wordFolder(parts map[string]string, body string) map[string]string {
	const relationships = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">%s</Relationships>`
	const relationship = `<Relationship Id="%s" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%[1]s" Target="%s" %s/>`
	files := map[string]string{
		"_rels/.rels":       fmt.Sprintf(relationships, fmt.Sprintf(relationship, "officeDocument", "/word/document.xml", "")),
		"word/document.xml": "<w:document" + wordSpaces + "><w:body>" + body + "</w:body></w:document>",
	}
	relations := fmt.Sprintf(relationship, "hyperlink", "https://b.example/", `TargetMode="External"`)
	for kind, content := range parts {
		files["word/"+kind+".xml"] = "<w:part" + wordSpaces + ">" + content + "</w:part>"
		relations += fmt.Sprintf(relationship, kind, kind+".xml", "")
	}
	files["word/_rels/document.xml.rels"] = fmt.Sprintf(relationships, relations)
	return files
}

func run(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func para(properties, runs string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + runs + "</w:p>"
}

func cell(properties, runs string) string {
	return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + para("", runs) + "</w:tc>"
}

func fieldChar(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }

func textBox(anchor, shape, runs string) string {
	return para("", `<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor><wp:extent cx="2000000" cy="500000"/>`+anchor+
		`<a:graphic><a:graphicData><wps:wsp>`+shape+`<wps:txbx><w:txbxContent>`+para("", runs)+`</w:txbxContent></wps:txbx></wps:wsp></a:graphicData></a:graphic>
</wp:anchor></w:drawing></mc:Choice><mc:Fallback><w:t>UNSEEN</w:t></mc:Fallback></mc:AlternateContent></w:r>`)
}

func legacyBox(attributes, runs string) string {
	return para("", `<w:r><w:pict><v:shape `+attributes+`><v:textbox><w:txbxContent>`+para("", runs)+`</w:txbxContent></v:textbox></v:shape></w:pict></w:r>`)
}

const (
	whiteInk  = `<w:color w:val="FFFFFF"/>`
	darkShade = `<w:shd w:val="clear" w:fill="102030"/>`
	darkFill  = `<wps:spPr><a:solidFill><a:schemeClr val="accent1"/></a:solidFill></wps:spPr>`
)

func TestWordWithholdsWhatWordDoesNotShow(t *testing.T) {
	plain := run("", "WORDS")
	for name, body := range map[string]string{
		"vanish":             para("", run("<w:vanish/>", "WORDS")),
		"inherited vanish":   para(`<w:pStyle w:val="Heir"/>`, plain),
		"toggle":             para(`<w:pStyle w:val="Hid"/>`, run(`<w:rStyle w:val="Show"/>`, "WORDS")),
		"foreign attribute":  para("", run(`<w:vanish x:val="0"/>`, "WORDS")),
		"pale style":         para("", run(`<w:rStyle w:val="Pale"/>`, "WORDS")),
		"theme colour":       para("", run(`<w:color w:val="000000" w:themeColor="background1"/>`, "WORDS")),
		"theme tint":         para("", run(`<w:color w:themeColor="accent1" w:themeTint="05"/>`, "WORDS")),
		"run's shading":      para("", run(`<w:color w:val="102030"/>`+darkShade, "WORDS")),
		"solid shading":      para(`<w:shd w:val="solid" w:color="FF0000"/>`, run(`<w:color w:val="FF0000"/>`, "WORDS")),
		"highlight":          para("", run(`<w:highlight w:val="black"/>`, "WORDS")),
		"no fill":            para("", run(`<w14:textFill><w14:noFill/></w14:textFill>`, "WORDS")),
		"tiny":               para("", run(`<w:sz w:val="4"/>`, "WORDS")),
		"squeezed":           para("", run(`<w:w w:val="5"/>`, "WORDS")),
		"condensed":          para("", run(`<w:spacing w:val="-100"/>`, "WORDS")),
		"flat line":          para(`<w:spacing w:line="20" w:lineRule="exact"/>`, plain),
		"indented away":      para(`<w:ind w:left="-30000"/>`, plain),
		"deleted":            para("", "<w:del><w:r><w:delText>WORDS</w:delText></w:r></w:del>"),
		"moved away":         para("", "<w:moveFrom>"+plain+"</w:moveFrom>"),
		"field code":         para("", fieldChar("begin")+"<w:r><w:instrText>WORDS</w:instrText></w:r>"+fieldChar("end")),
		"text in field code": para("", fieldChar("begin")) + para("", plain+fieldChar("end")),
		"unknown wrapper":    "<x:extension>" + para("", plain) + "</x:extension>",
		"phantom":            para("", "<m:oMath><m:phant><m:e><m:r><m:t>WORDS</m:t></m:r></m:e></m:phant></m:oMath>"),
		"deleted row":        "<w:tbl><w:tr><w:trPr><w:del/></w:trPr>" + cell("", plain) + "</w:tr></w:tbl>",
		"flat row":           `<w:tbl><w:tr><w:trPr><w:trHeight w:val="10" w:hRule="exact"/></w:trPr>` + cell("", plain) + "</w:tr></w:tbl>",
		"merged cell":        `<w:tbl><w:tr>` + cell(`<w:vMerge w:val="restart"/>`, "") + "</w:tr><w:tr>" + cell("<w:vMerge/>", plain) + "</w:tr></w:tbl>",
		"table style":        `<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/></w:tblPr><w:tr>` + cell("", run(`<w:color w:val="4472C4"/>`, "WORDS")) + "</w:tr></w:tbl>",
		"hidden box":         textBox(`<wp:docPr hidden="1"/>`, "", plain),
		"distant box":        textBox(`<wp:positionH><wp:posOffset>-90000000</wp:posOffset></wp:positionH>`, "", plain),
		"overflowing box":    textBox("", "", run("", strings.Repeat("- ", 200))+plain),
		"box's own colour":   textBox("", `<wps:style><a:fontRef><a:schemeClr val="lt1"/></a:fontRef></wps:style>`, plain),
		"hidden legacy box":  legacyBox(`style="visibility:hidden"`, plain),
		"tiny legacy box":    legacyBox(`style="width:1pt;height:1pt"`, plain),
	} {
		t.Run(name, func(t *testing.T) {
			seen := para("", run("", "Seen here."))
			expect(t, textOf(t, "", wordFile(seen+strings.ReplaceAll(body, "WORDS", "UNSEEN"))), "Seen here.")
			if _, err := clean(t, "", wordFile(seen+strings.ReplaceAll(body, "WORDS", injection))); !errors.As(err, new(*plainview.BlockedError)) {
				t.Errorf("an injection there gave %v", err)
			}
		})
	}
}

func TestWordKeepsWhatOnlySeemsHidden(t *testing.T) {
	plain, white := run("", "Seen"), run(whiteInk, "Seen")
	for name, body := range map[string]string{
		"vanish switched off": para(`<w:pStyle w:val="Hid"/>`, run(`<w:vanish w:val="false"/>`, "Seen")),
		"hidden mark":         para("<w:rPr><w:vanish/></w:rPr>", plain),
		"earlier format":      para("", run("<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", "Seen")),
		"circular style":      para(`<w:pStyle w:val="Loop"/>`, plain),
		"white on dark":       para(darkShade, white),
		"automatic on black":  para(`<w:shd w:val="clear" w:fill="000000"/>`, plain),
		"white highlighted":   para("", run(whiteInk+`<w:highlight w:val="darkBlue"/>`, "Seen")),
		"small print":         para("", run(`<w:sz w:val="10"/><w:color w:val="999999"/>`, "Seen")),
		"inserted":            para("", "<w:ins>"+plain+"</w:ins>"),
		"content control":     "<w:sdt><w:sdtPr/><w:sdtContent>" + para("", plain) + "</w:sdtContent></w:sdt>",
		"dark cell":           "<w:tbl><w:tr>" + cell(darkShade, white) + "</w:tr></w:tbl>",
		"styled header row":   `<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/></w:tblPr><w:tr>` + cell("", plain) + "</w:tr></w:tbl>",
		"filled box":          textBox("", darkFill, white),
		"filled legacy box":   legacyBox(`fillcolor="#102030 [3204]" style="width:2in;height:1in"`, white),
	} {
		if got := textOf(t, "a.docx", wordFile(body)); got != "Seen" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

var wordSample = func() string {
	item := func(list, level int, text string) string {
		return para(fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, level, list), run("", text))
	}
	math := func(name, text string) string {
		return "<m:" + name + "><m:r><m:t>" + text + "</m:t></m:r></m:" + name + ">"
	}
	return para(`<w:pStyle w:val="H"/>`, run("<w:b/>", "Fees")) +
		para("", run("<w:b/>", "Sp")+run("<w:b/>", "lit")+run("", " &lt;i&gt; ")+`<w:hyperlink r:id="hyperlink" w:anchor="a">`+run("", "link")+"</w:hyperlink>"+
			`<w:r><w:footnoteReference w:id="4"/><w:tab/><w:sym w:font="Symbol" w:char="F0A3"/><w:t>10</w:t></w:r>`+run(`<w:position w:val="8"/>`, "3")+run("", " ")+
			fieldChar("begin")+`<w:r><w:instrText>HYPERLINK "https://c.example/" \l "b"</w:instrText></w:r>`+fieldChar("separate")+run("", "field")+fieldChar("end")) +
		item(1, 0, "one") + item(1, 1, "sub") + item(1, 2, "dot") + item(1, 3, "deep") + item(1, 0, "two") + para("", run("", "Then")) + item(2, 0, "seven") +
		para(`<w:pStyle w:val="Code"/>`, run("", "if a:")) + para(`<w:pStyle w:val="Code"/>`, run("", "    b")) +
		"<w:tbl><w:tr>" + cell("", run("", "Port")) + cell("", run("", "Fee")) + "</w:tr><w:tr>" + cell(`<w:vMerge w:val="restart"/>`, run("", "Ayr")) +
		cell("", run("", "4")) + "</w:tr><w:tr>" + cell("<w:vMerge/>", "") + cell("", run("", "5")) + "</w:tr></w:tbl>" +
		para("", "<m:oMath><m:f>"+math("num", "a+b")+math("den", "2")+"</m:f><m:r><m:t>=</m:t></m:r><m:sSup>"+math("e", "x")+math("sup", "n-1")+"</m:sSup></m:oMath>") +
		`<w:altChunk/><w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>`
}()

func TestWordStructure(t *testing.T) {
	const want = "Letterhead\n\n## Fees\n\n**Split** \\<i> [link](https://b.example/#a)[1] ≤10^3 [field](https://c.example/#b)\n\n" +
		"1. one\n   - 1(i) sub\n     - dot\n       - deep\n2. two\n\nThen\n\n7. seven\n\n```\nif a:\n    b\n```\n\n" +
		"| Port | Fee |\n|---|---|\n| Ayr | 4 |\n| Ayr | 5 |\n\n(a+b)/2=x^(n-1)\n\n[embedded document, not read]\n\n---\n\n[1] Per night."
	if result, err := fetch(t, "/download", "application/zip", wordFile(wordSample)); err != nil || result.Text != want {
		t.Errorf("got %v:\n%s", err, result.Text)
	}
}

func TestWordCodeWhoseRunsHaveTheFont(t *testing.T) {
	const font = `<w:rFonts w:ascii="Consolas"/>`
	body := para("", run(font+"<w:b/>", "if")+run(font, " a:")+"<w:r><w:br/></w:r>"+run(font, "    b")) + para("", run(font, "a")+run("", " is a name."))
	if got := textOf(t, "a.docx", wordFile(body)); got != "```\nif a:\n    b\n```\n\n`a` is a name." {
		t.Errorf("got %q", got)
	}
}

func TestWordZippedByOtherPrograms(t *testing.T) {
	files := wordFolder(wordParts, para("", run("", "Seen"))+para(`<w:pStyle w:val="Hid"/>`, run("", "UNSEEN")))
	files["word/my styles.xml"], files["word/styles.xml"] = files["word/styles.xml"], ""
	files["word/_rels/document.xml.rels"] = strings.Replace(files["word/_rels/document.xml.rels"], "styles.xml", "my%20styles.xml", 1)
	files["docProps/core.xml"], files["docProps/Core.xml"] = "", ""
	for _, folder := range []string{"", "./", "/", "Report/", `Report\`} {
		moved := map[string]string{"__MACOSX/Report/_rels/._.rels": ""}
		for name, content := range files {
			moved[folder+name] = content
		}
		if got := textOf(t, "a.docx", zipOf(moved)); got != "Seen" {
			t.Errorf("in %q: got %q", folder, got)
		}
	}
	files["word/Document.xml"] = files["word/document.xml"]
	if _, err := clean(t, "a.docx", zipOf(files)); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("with two main parts: got %v", err)
	}
}

func TestWordAlternativesThatDependOnTheVersion(t *testing.T) {
	alternatives := func(choice, fallback string) string {
		return `<w:r><mc:AlternateContent><mc:Choice Requires="x"><w:t>` + choice + `</w:t></mc:Choice><mc:Fallback><w:t>` + fallback +
			`</w:t></mc:Fallback></mc:AlternateContent></w:r>`
	}
	body := para("", alternatives("UNSEEN", "😀")+alternatives("UNSEEN", strings.Repeat("UNSEEN ", 9)))
	if got := textOf(t, "a.docx", wordFile(body)); got != "😀[embedded object, not read]" {
		t.Errorf("got %q", got)
	}
}

func TestOtherOfficeFilesAreRefusedByName(t *testing.T) {
	const compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	whole := wordFile(wordSample)
	for want, content := range map[string]string{
		"Excel workbook":          zipOf(map[string]string{"[Content_Types].xml": "", "xl/workbook.xml": ""}),
		"PowerPoint presentation": zipOf(map[string]string{"ppt/presentation.xml": ""}),
		"OpenDocument":            zipOf(map[string]string{"META-INF/manifest.xml": ""}),
		"Word 97":                 compound + strings.Join(strings.Split("WordDocument", ""), "\x00"),
		"encrypted":               compound + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"),
		"damaged":                 whole[:len(whole)/2],
		"is damaged":              wordFile("<UNSEEN>"),
		"unzipped bytes":          wordFile(strings.Repeat(" ", limit.WordBytes)),
		"nested elements":         wordFile(strings.Repeat("<w:sdt>", 1000)),
	} {
		result, err := clean(t, "a.docx", content)
		if err == nil {
			t.Fatalf("%s: no error", want)
		}
		expect(t, err.Error()+result.Hint, want)
	}
}
