package input_test

import (
	"strings"
	"testing"
)

func TestMarkupInXMLGoesThroughSight(t *testing.T) {
	const xhtml, svg = ` xmlns="http://www.w3.org/1999/xhtml"`, ` xmlns="http://www.w3.org/2000/svg"`
	for _, c := range []struct{ contentType, source string }{
		{"application/xml", `<!-- <a> --><html` + xhtml + `><body><p>Seen</p><p hidden="">UNSEEN</p></body></html>`},
		{"text/xml", `<svg` + svg + `><text y="20">Seen</text><text y="40" opacity="0">UNSEEN</text><desc>UNSEEN</desc></svg>`},
		{"image/svg+xml", `<svg` + svg + `><style>:root>.a{display:none}</style><text y="20">Seen</text><text y="40" class="a">UNSEEN</text></svg>`},
		{"application/xml", `<doc><p` + xhtml + `>Seen <b style="display:none">UNSEEN</b></p></doc>`},
		{"application/xml", `<doc><style` + xhtml + `>a,b[c]{display:none}</style><b>Seen</b><a style="display:block">UNSEEN</a><b c="">UNSEEN</b></doc>`},
		{"application/xml", `<?xml-stylesheet type="text/css" href="data:text/css,a{display:none}"?><doc>Seen<a>UNSEEN</a></doc>`},
	} {
		result, err := fetch(t, "/", c.contentType, c.source)
		if err != nil || result.Text != "Seen" {
			t.Errorf("%s gave %q, %v", c.source, result.Text, err)
		}
	}
	for _, source := range []string{`<html` + xhtml + `><p hidden>UNSEEN</html>`, `<svg` + svg + `><desc>UNSEEN</svg>`} {
		if result, err := clean(t, "a.xml", source); err == nil || strings.Contains(result.Text+err.Error(), "UNSEEN") {
			t.Errorf("%s gave %q, %v", source, result.Text, err)
		}
	}
}

func TestOtherXMLIsData(t *testing.T) {
	for _, source := range []string{
		`<?xml-stylesheet type="text/xsl" href="a.xsl"?><urlset xmlns:h="http://www.w3.org/1999/xhtml"><url><h:link rel="alternate" href="/de"/></url></urlset>`,
		"<project>\n\t<!-- pinned -->\n\t<version>1.0</version>\n</project>",
		"<rdf:RDF><rdf:Description/></rdf:RDF>",
		"<a><b>cut sho",
	} {
		if got := unfenced(t, textOf(t, "a.xml", source)); got != source+"\n" {
			t.Errorf("%s became %s", source, got)
		}
	}
}

const (
	rssFeed = `Warning: a server's own words
<?xml version="1.0"?><rss xmlns:a="http://www.w3.org/2005/Atom" xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel>
<title>Q &amp; A</title><a:link rel="self" href="/UNSEEN"/><a:link rel="next" href="?page=2"/><link>https://b.example/</link>
<image><title>UNSEEN</title></image><!-- UNSEEN -->
<item><title>a &lt; b & c` + "\v" + `</title><guid>https://b.example/1</guid><pubDate>Mon</pubDate><dc:creator>Ann</dc:creator><dc:creator>Bo</dc:creator>
<category>Tides</category><itunes:duration>41:07</itunes:duration><enclosure url="/1.mp3" type="audio/mpeg"/>
<description>UNSEEN</description><c:encoded><![CDATA[<p>One &lt;i&gt;</p><p hidden>UNSEEN</p></td></table><div hidden><!-- UNSEEN]]></c:encoded></item>
<item><title>Two</title><description>Bare<br>markup <span style="display:none">UNSEEN</span></description></item>
<item><title>Three</title><description>&lt;body hidden&gt;UNSEEN</description></item>
<item><title>Four</title><description>Cut sho`

	atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/" xml:base="https://b.example/log/">
<title>Log</title><os:totalResults>812</os:totalResults>
<entry xml:base="2024/"><title>One</title><link rel="edit" href="/UNSEEN"/><link href="1"/><link rel="related" type="application/pdf" href="1.pdf"/>
<published>2020</published><updated>2024</updated><author><name>Ann</name><uri>UNSEEN</uri></author><author><name>Bo</name></author>
<content type="xhtml"><h:div xmlns:h="http://www.w3.org/1999/xhtml"><h:span hidden=""/><h:a href="more">More</h:a>
<h:pre><![CDATA[<Host *:80>]]></h:pre><h:style>p>b{display:none}</h:style><h:p><h:b>UNSEEN</h:b></h:p></h:div></content></entry>
<entry><title type="html">&lt;i&gt;Two&lt;/i&gt;</title><summary>&lt;b&gt;typed</summary>
<media:group><media:description>Line 1
Line 2</media:description></media:group></entry></feed>`

	jsonFeed = `{"version": "https://jsonfeed.org/version/1.1", "title": "Log", "next_url": "https://b.example/2", "_extra": "UNSEEN", "items": [
{"id": 1, "url": "https://b.example/1", "title": "One", "tags": 5, "authors": [{"name": "Ann"}], "content_text": "UNSEEN",
 "content_html": "<p>Seen<p hidden>UNSEEN", "attachments": [{"url": "https://b.example/1.mp4", "mime_type": "video/mp4"}]},
{"content_text": "a <b> c"}]}`
)

func TestFeeds(t *testing.T) {
	expect(t, textOf(t, "a.rss", rssFeed),
		"# [Q & A](https://b.example/)", "[Next page](https://a.example/dir/?page=2)", "## [a < b & c](https://b.example/1)",
		"Mon · Ann, Bo · Tags: Tides · Duration: 41:07", `One \<i>`, "[Audio](https://a.example/1.mp3)", "## Two\n\nBare\nmarkup", "## Three", "Cut sho")
	expect(t, textOf(t, "", atomFeed),
		"Total results: 812", "## [One](https://b.example/log/2024/1)", "2020 (updated 2024) · Ann, Bo", "[More](https://b.example/log/2024/more)",
		"```\n<Host *:80>\n```", "[PDF](https://b.example/log/2024/1.pdf)", "## *Two*", `\<b>typed`, "Line 1\nLine 2")
	expect(t, textOf(t, "a.json", jsonFeed),
		"# Log", "[Next page](https://b.example/2)", "## [One](https://b.example/1)\n\nAnn\n\nSeen", "[Video](https://b.example/1.mp4)", `a \<b> c`)
	if result, err := clean(t, "a.json", jsonFeed[:len(jsonFeed)-1]); err == nil {
		t.Errorf("a broken JSON Feed gave %q", result.Text)
	}
}

func TestMarkdownLosesNothing(t *testing.T) {
	expect(t, textOf(t, "a.mdx", "Returns a Promise<object>.\n\n- [x] Moor\n- [ ] Pay\n\n<Tab title=\"npm\">\n    ```sh file='a.sh'\n    npm i\n    ```\n</Tab>\n\n"+
		"$\\{x\\}$ <span hidden>UNSEEN</span><!-- UNSEEN -->\n\n[//]: # (UNSEEN)\n\n```js UNSEEN\nb\n```"),
		`Promise\<object>.`, "- ☑ Moor\n- ☐ Pay", "`<Tab title=\"npm\">`\n\n`a.sh`\n\n```sh\nnpm i\n```", "`$\\{x\\}$`")
}
