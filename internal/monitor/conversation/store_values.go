package conversation

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"

	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/monitor/provenance"
)

// The ledger's texts are most of it, and every result adds one. So they have a file
// of their own, to which each is appended: its source, then its filter, each after
// its length as a varint.
const valuesFile, textsFile = "values.gob", "texts.bin"

type storedValues struct {
	Version int
	Ledger  provenance.Ledger // without its texts
}

var errUnreadable = errors.New("the record of values cannot be read")

// readValues returns an empty ledger with any error. One that is expected must exist.
func (f *folder) readValues(expected bool) (*provenance.Ledger, error) {
	if f == nil {
		return &provenance.Ledger{}, nil
	}
	data, err := f.read(valuesFile)
	if errors.Is(err, fs.ErrNotExist) && !expected {
		return &provenance.Ledger{}, nil
	}
	var stored storedValues
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil || stored.Version != format {
		return &provenance.Ledger{}, errUnreadable
	}
	if data, err = os.ReadFile(f.file(textsFile)); err == nil {
		stored.Ledger.Texts, err = decodeTexts(data)
	}
	if err != nil {
		return &provenance.Ledger{}, errUnreadable
	}
	f.storedTexts = len(stored.Ledger.Texts)
	return &stored.Ledger, nil
}

func (f *folder) writeValues(l provenance.Ledger) error {
	if err := f.writeTexts(l); err != nil {
		return err
	}
	l.Texts = nil
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(storedValues{format, l}); err != nil {
		return err
	}
	return f.replace(valuesFile, data.Bytes())
}

func (f *folder) writeTexts(l provenance.Ledger) error {
	if f.storedTexts == 0 || l.Overflowed { // then the oldest may have gone
		return statefile.Replace(f.file(textsFile), encodeTexts(l.Texts), statefile.FileMode)
	}
	file, err := os.OpenFile(f.file(textsFile), os.O_WRONLY|os.O_APPEND, statefile.FileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(encodeTexts(l.Texts[f.storedTexts:]))
	return errors.Join(err, file.Close())
}

func encodeTexts(texts []provenance.Text) (data []byte) {
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text.Source))), text.Source...)
		data = append(binary.AppendUvarint(data, uint64(len(text.Filter))), text.Filter...)
	}
	return data
}

// decodeTexts returns texts whose filters are parts of data.
func decodeTexts(data []byte) (texts []provenance.Text, err error) {
	for len(data) > 0 {
		var parts [2][]byte
		for i := range parts {
			size, n := binary.Uvarint(data)
			if n <= 0 || size > uint64(len(data)-n) {
				return nil, errUnreadable
			}
			parts[i], data = data[n:n+int(size)], data[n+int(size):]
		}
		texts = append(texts, provenance.Text{Source: string(parts[0]), Filter: parts[1]})
	}
	return texts, nil
}
