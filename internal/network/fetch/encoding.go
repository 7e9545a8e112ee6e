package fetch

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"example.com/plainview/internal/base/limit"
)

const acceptEncodings = "gzip, deflate, br, zstd"

var decoders = map[string]func(io.Reader) (io.Reader, error){
	"gzip": gunzip, "x-gzip": gunzip, "deflate": inflate, "zstd": unzstd,
	"br": func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
}

// decompress undoes a response's Content-Encoding. As in browsers, a name that is
// no compression, such as "none" or "utf-8", means that there is none.
func decompress(resp *http.Response) (io.Reader, error) {
	names := strings.FieldsFunc(strings.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ",")), func(r rune) bool {
		return r == ',' || r == ' ' || r == '\t'
	})
	var body io.Reader = resp.Body
	if resp.ContentLength == 0 || resp.Body == http.NoBody || slices.ContainsFunc(names, func(name string) bool { return decoders[name] == nil }) {
		return body, nil
	}
	if len(names) > limit.Compressions {
		return nil, limit.Exceeded("compressions of one response", limit.Compressions)
	}
	for _, name := range slices.Backward(names) {
		var err error
		if body, err = decoders[name](body); err != nil {
			return nil, err
		}
	}
	return body, nil
}

// gunzip stops at the end of the first member, as browsers do.
func gunzip(r io.Reader) (io.Reader, error) {
	plain, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	plain.Multistream(false)
	return plain, nil
}

// inflate also takes the bare stream that some servers send without zlib's header (RFC 1950).
func inflate(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	header, err := buffered.Peek(2)
	if err != nil {
		return nil, err
	}
	if header[0]&0x0f == 8 && binary.BigEndian.Uint16(header)%31 == 0 {
		return zlib.NewReader(buffered)
	}
	return flate.NewReader(buffered), nil
}

// unzstd starts no goroutine, so it needs no closing. The window is the most that RFC 9659 allows.
func unzstd(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20))
}
