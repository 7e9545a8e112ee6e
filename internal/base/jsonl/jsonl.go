// Package jsonl reads streams that hold one JSON message on each line.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"example.com/plainview/internal/base/limit"
)

// ReadLine returns the next line that is not blank, or io.EOF. Of a line over
// maxBytes it returns the start, with a *limit.Error, and skips the rest.
func ReadLine(in *bufio.Reader, maxBytes int) ([]byte, error) {
	var parts [][]byte
	size := 0
	for {
		part, more, err := in.ReadLine()
		if err != nil && (size == 0 || !errors.Is(err, io.EOF)) {
			return nil, err
		}
		if size += len(part); size <= maxBytes || parts == nil {
			parts = append(parts, bytes.Clone(part))
		}
		if more {
			continue
		}
		if size > maxBytes {
			return parts[0], limit.Exceeded("bytes in one request", maxBytes)
		}
		// Some shells begin a pipe with a byte-order mark.
		if line := bytes.TrimSpace(bytes.TrimPrefix(bytes.Join(parts, nil), []byte("\ufeff"))); len(line) > 0 {
			return line, nil
		}
		parts, size = nil, 0
	}
}
