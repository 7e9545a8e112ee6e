package conversation

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"

	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/monitor/provenance"
)

// valuesFile is a header, then the ledger's log. The header is a byte for the format,
// and random bytes that change whenever the file is written anew.
const (
	valuesFile  = "values.bin"
	headerBytes = 1 + 16
)

// storedValues is a ledger, and how much of it the file holds.
type storedValues struct {
	ledger *provenance.Ledger
	header []byte // nil if there is no such file yet
	size   int64
	end    provenance.Position
}

var errUnreadable = errors.New("the record of values cannot be read")

// readValues returns an empty ledger with any error. One that is expected must exist.
func (f *folder) readValues(expected bool) (*provenance.Ledger, error) {
	if f == nil {
		return &provenance.Ledger{}, nil
	}
	err := f.values.catchUp(f.file(valuesFile))
	if err == nil {
		return f.values.ledger, nil
	}
	f.values = storedValues{}
	if errors.Is(err, fs.ErrNotExist) && !expected {
		return &provenance.Ledger{}, nil
	}
	return &provenance.Ledger{}, errUnreadable
}

// catchUp reads only what was appended, unless the file was written anew.
func (v *storedValues) catchUp(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	header := make([]byte, headerBytes)
	if _, err := io.ReadFull(file, header); err != nil || header[0] != format {
		return errUnreadable
	}
	if !bytes.Equal(header, v.header) {
		*v = storedValues{ledger: &provenance.Ledger{}, header: header, size: headerBytes}
	}
	if info.Size() < v.size {
		return errUnreadable
	}
	log := make([]byte, info.Size()-v.size)
	if _, err := file.ReadAt(log, v.size); err != nil {
		return err
	}
	err = v.ledger.Replay(log)
	v.size, v.end = info.Size(), v.ledger.End()
	return err
}

func (f *folder) writeValues(l *provenance.Ledger) error {
	v := &f.values
	if l != v.ledger || !l.Extends(v.end) {
		header := make([]byte, headerBytes)
		_, _ = rand.Read(header) // it never fails
		header[0] = format
		data := l.AppendLog(bytes.Clone(header), provenance.Position{})
		*v = storedValues{l, header, int64(len(data)), l.End()}
		return statefile.Replace(f.file(valuesFile), data, statefile.FileMode)
	}
	file, err := os.OpenFile(f.file(valuesFile), os.O_WRONLY|os.O_APPEND, statefile.FileMode)
	if err != nil {
		return err
	}
	n, err := file.Write(l.AppendLog(nil, v.end))
	v.size, v.end = v.size+int64(n), l.End()
	return errors.Join(err, file.Close())
}
