package fetch_test

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"example.com/plainview/internal/network/policy"
)

var compressors = map[string]func(io.Writer) io.WriteCloser{
	"zlib":  func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
	"flate": func(w io.Writer) io.WriteCloser { c, _ := flate.NewWriter(w, 5); return c },
	"br":    func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
	"zstd":  func(w io.Writer) io.WriteCloser { c, _ := zstd.NewWriter(w); return c },
}

func compressed(method, s string) string {
	var b bytes.Buffer
	w := compressors[method](&b)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return b.String()
}

func fetchEncoded(t *testing.T, encoding, body string) (string, error) {
	t.Helper()
	client, _ := offline(t, policy.Config{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Content-Encoding", encoding)
		_, _ = io.WriteString(w, body)
	})
	doc, err := get(t.Context(), client.NewSession(), "http://example.com/")
	if err != nil {
		return "", err
	}
	return string(doc.Body), nil
}

func TestEncodingsThatBrowsersForgive(t *testing.T) {
	const text = "High tide is at six."
	for _, c := range [][2]string{
		{"none", text}, {"UTF-8", text}, {"identity", text},
		{"GZIP", gzipped(text) + "\n<!-- cached -->"}, {"deflate", compressed("zlib", text)}, {"deflate", compressed("flate", text)},
		{"br", compressed("br", text)}, {"zstd", compressed("zstd", text)}, {"gzip, br", compressed("br", gzipped(text))},
	} {
		if got, err := fetchEncoded(t, c[0], c[1]); got != text {
			t.Errorf("%s: got %q, %v", c[0], got, err)
		}
	}
}

func TestNoEncodingGivesACutPageOrPassesTheLimit(t *testing.T) {
	for method, encoding := range map[string]string{"zlib": "deflate", "flate": "deflate", "br": "br", "zstd": "zstd"} {
		_, err := fetchEncoded(t, encoding, compressed(method, strings.Repeat("a", 100_001)))
		wantError(t, err, "100000 bytes")
		whole := compressed(method, strings.Repeat("High tide is at six, or at seven. ", 500))
		_, err = fetchEncoded(t, encoding, whole[:len(whole)-5])
		wantError(t, err, "broke off")
	}
}
