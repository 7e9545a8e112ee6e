package input_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/plainview"
)

const mailHeader = "From: =?ISO-8859-1?Q?Ren=E9?= <r@a.example>\nTo: b@a.example,\n c@a.example\nX-Note: UNSEEN\nDate: Mon, 1 Jan 2024 10:00:00 +0000\n" +
	"Subject: =?UTF-8?B?UmVjaG51bmcgZsO8ciBNYWk=?=\nMIME-Version: 1.0\n"

const mboxLine = "From - Mon Jan  1 10:00:00 2024\n"

func multipart(subtype string, parts ...string) string {
	return "Content-Type: multipart/" + subtype + "; boundary=" + subtype + "\n\nUNSEEN preamble\n--" + subtype + "\n" +
		strings.Join(parts, "\n--"+subtype+"\n") + "\n--" + subtype + "--\nUNSEEN epilogue\n"
}

func attached(mediaType, name, content string) string {
	return "Content-Type: " + mediaType + "\nContent-Disposition: attachment; filename=" + name + "\nContent-Transfer-Encoding: base64\n\n" +
		base64.StdEncoding.EncodeToString([]byte(content))
}

var mailSample = mailHeader + multipart("mixed",
	multipart("alternative",
		"Content-Type: text/plain\n\nUNSEEN twin",
		multipart("related",
			"Content-Type: text/html; charset=windows-1252\nContent-Transfer-Encoding: quoted-printable\n\n"+
				`<title>UNSEEN</title><link rel=3Dstylesheet href=3Dcid:s><style>h1,p,ul{display:none}</style><div>Total: =8042. <a href=3D"https://b.example/o?i=`+"\n"+
				`d=3D7">Order</a></div><div style=3D"mso-hide:all">UNSEEN</div><div class=3Dx>UNSEEN</div><!--[if mso]>UNSEEN<![endif]--><div hidden>`,
			"Content-Type: text/css\nContent-ID: <s>\n\n.x{color:#fff}",
			"Content-Type: image/png; name=logo.png\nContent-ID: <logo>\n\nUNSEEN"),
		"Content-Type: text/x-amp-html\n\nUNSEEN"),
	"\nList footer: a_b <c>",
	attached("application/octet-stream", "fee list.docx", wordFile(wordSample)),
	"Content-Type: message/rfc822\n\nFrom: d@a.example\nSubject: Inner\n"+multipart("digest", attached("text/csv", "a.csv", "port,fee\nAyr,4\n")),
	attached("text/html", `""; filename*=iso-8859-1''p%E4ge.html`, "<p>Seen<p hidden>UNSEEN"),
	attached("application/zip", "a.zip", zipOf(map[string]string{"a": "b"})))

func TestMail(t *testing.T) {
	const want = "# Rechnung für Mai\n\nFrom: René \\<r@a.example>\nTo: b@a.example, c@a.example\nDate: Mon, 1 Jan 2024 10:00:00 +0000\n\n" +
		"Attachments, by section name:\n\n- attachment=1: fee list.docx (4 KB)\n- attachment=2: a mail: Inner (1 KB)\n- attachment=3: päge.html (1 KB)\n" +
		"- attachment=4: a.zip (1 KB)\n\n---\n\nTotal: €42. [Order](https://b.example/o?id=7)\n\n```\nList footer: a_b <c>\n```"
	for _, source := range []string{
		mailSample, "\ufeff" + strings.ReplaceAll(mailSample, "\n", "\r\n"), strings.ReplaceAll(mailSample, "\n", "\r"), mboxLine + mailSample,
		strings.ReplaceAll(mailSample, "\n", "\r\r\n"), fmt.Sprintf("%-10d\n%s<?xml?><plist/>", len(mailSample), mailSample),
		strings.Repeat("Received: from a.example by b.example\n", 200) + mailSample,
	} {
		for _, name := range []string{"a.eml", ""} {
			if got := textOf(t, name, source); got != want {
				t.Errorf("got:\n%s", got)
			}
		}
	}
	for path, contentType := range map[string]string{"/": "message/rfc822", "/a.eml": "text/plain", "/get": "application/octet-stream"} {
		if result, err := fetch(t, path, contentType, mailSample); err != nil || result.Text != want || result.Title != "Rechnung für Mai" {
			t.Errorf("%s gave %v:\n%s", contentType, err, result.Text)
		}
	}
}

func TestMailAsProgramsWriteIt(t *testing.T) {
	const plain = "Content-Type: text/plain; "
	for source, want := range map[string]string{
		"Subject: =?iso-8859-1?Q?=96_42_=80?=\n\n":                                          "# – 42 €",
		"Subject: =?cp932*ja?B?kL+LgY+R?=\n\n":                                              "# 請求書",
		"Subject: K\xf6ln\n" + plain + "charset=latin1\n\na":                                "# Köln\n",
		plain + "charset=us-ascii\n\nKöln":                                                  "\nKöln\n",
		plain + "charset=us-ascii\n\nK\xf6ln":                                               "\nKöln\n",
		plain + "format=flowed; delsp=yes\n\n> a.exam \n> ple  \n>> b\n From c \n-- \nd":    "\n> a.example \n>> b\nFrom c\n-- \nd\n",
		plain + "\nContent-Transfer-Encoding: quoted-printable\n\n1 = 1\x1a=2c=3D= \n2 \n=": "\n1 = 1,=2\n",
		"Content-Type: application/pkcs7-mime; name=smime.p7m\n\nUNSEEN":                    "[encrypted or signed content, not read]",
		multipart("encrypted", "Content-Type: application/pgp-encrypted\n\nUNSEEN"):         "[encrypted or signed content, not read]",
		fmt.Sprintf("%d\nSubject: a\n\nb\n<?xml?>UNSEEN", len("Subject: a\n\nb\n")):         "\nb\n",
	} {
		expect(t, textOf(t, "a.eml", source), want)
	}
}

func TestAttachments(t *testing.T) {
	gate, url := serve(t, "message/rfc822", mailSample)
	for _, c := range []struct{ fragment, section, want string }{
		{"#attachment=1", "", "Letterhead\n\n## Fees"},
		{"", "attachment=1&Fees", "## Fees"},
		{"#attachment=1", "Fees", "## Fees"},
		{"", "Rechnung", "# Rechnung"},
		{"", "attachment=2", "# Inner"},
		{"#attachment=2", "attachment=1", "```csv\nport,fee"},
		{"#attachment=2&attachment=1&L2", "", "```csv\nAyr,4\n```"},
		{"", "attachment=3", "Seen"},
		{"", "attachment=4", "blocked: not a text document"},
		{"", "attachment=5", "there is no attachment 5: the mail has 4"},
		{"", "attachment=3&attachment=1", "that attachment is not a mail"},
	} {
		result, err := gate.Read(t.Context(), url+"/"+c.fragment, plainview.Query{Section: c.section})
		got := result.Text
		if err != nil {
			got = err.Error()
		}
		if expect(t, got); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	explanation, err := gate.ExplainContent(t.Context(), []byte(mailSample), plainview.Source{Query: plainview.Query{Section: "attachment=3"}})
	if err != nil || len(explanation.Passages) != 1 || explanation.Passages[0].Text != "UNSEEN" {
		t.Errorf("the explanation is %+v, %v", explanation.Passages, err)
	}
}

func TestUnseenPartsOfAMailAreEvidence(t *testing.T) {
	for _, body := range []string{
		multipart("alternative", "\n"+injection, "Content-Type: text/html\n\nSeen"),
		strings.Replace(multipart("mixed", "\nSeen"), "UNSEEN preamble", injection, 1),
	} {
		if _, err := clean(t, "a.eml", mailHeader+body); !errors.As(err, new(*plainview.BlockedError)) {
			t.Errorf("%s gave %v", body, err)
		}
	}
}

func TestNothingThatAMailLinksIsLoaded(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("%s was requested", r.URL)
		}
		page := `<meta http-equiv=refresh content="0;url=/refresh"><link rel=stylesheet href=/sheet><style>@import "/import";</style>` +
			`<p>Seen<p style="color:#fff;background:url(/picture)">a`
		w.Header().Set("Content-Type", "message/rfc822")
		_, _ = w.Write([]byte(mailHeader + multipart("mixed", "Content-Type: text/html\n\n"+page, attached("text/html", "a.html", page))))
	}))
	defer server.Close()
	gate := newGate(t, plainview.Config{AllowPrivate: []string{server.Listener.Addr().String()}})
	for _, fragment := range []string{"", "#attachment=1"} {
		result, err := gate.Fetch(t.Context(), server.URL+"/"+fragment)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, result.Text, "Seen")
	}
}

func TestSavedPage(t *testing.T) {
	archive := "From: <Saved by Blink>\nSubject: UNSEEN\nMIME-Version: 1.0\n" + multipart("related",
		"Content-Type: text/html\nContent-Location: https://b.example/x/\n\n<title>Tides</title><link rel=stylesheet href=s.css><a href=y>Seen</a><p>UNSEEN",
		"Content-Type: text/css\nContent-Location: https://b.example/x/s.css\n\np{display:none}")
	for _, name := range []string{"a.mhtml", "a.html", ""} {
		if got := textOf(t, name, archive); got != "# Tides\n\n[Seen](https://b.example/x/y)" {
			t.Errorf("%q: got %q", name, got)
		}
	}
}

func TestSavedPageWithImportsAndShadowTrees(t *testing.T) {
	sheet := func(address, css string) string {
		return "Content-Type: text/css\nContent-Location: " + address + "\n\n" + css
	}
	result, err := clean(t, "a.mhtml", "From: <Saved by Blink>\nMIME-Version: 1.0\n"+multipart("related",
		"Content-Type: text/html\nContent-Location: https://b.example/\n\n<link rel=stylesheet href=cid:a><p class=ü>UNSEEN<p>Seen"+
			"<div><template shadowmode=open>Shadow</template>UNSEEN</div>",
		sheet("cid:a", `@import url("css/b.css"); @import "print.css" print;`),
		sheet("https://b.example/css/b.css", `@import url(c.css);`),
		sheet("https://b.example/css/c.css", ".ü{color:#fff}"),
		sheet("https://b.example/print.css", "p{display:none}")))
	if err != nil || result.Text != "Seen\n\nShadow" || len(result.Notices) > 0 {
		t.Errorf("got %q, %v, %v", result.Text, result.Notices, err)
	}
}

func TestFaultyMailIsRefused(t *testing.T) {
	nested := "\nUNSEEN"
	for i := range 40 {
		nested = multipart("mixed"+strings.Repeat("x", i), nested)
	}
	for want, source := range map[string]string{
		"nested parts":    mailHeader + nested,
		"parts of a mail": mailHeader + multipart("mixed", make([]string, 2000)...),
		"damaged":         mailHeader + "Content-Type: multipart/mixed; boundary=b\n\n<p hidden>UNSEEN",
		"several mails":   strings.Repeat(mboxLine+mailSample+"\n", 2),
		"no header":       "<p hidden>UNSEEN",
	} {
		result, err := clean(t, "a.eml", source)
		if err == nil {
			t.Fatalf("%s: got %q", want, result.Text)
		}
		expect(t, err.Error(), want)
	}
}
